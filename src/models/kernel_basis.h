#pragma once

#include <array>
#include <cstdint>

#include "linalg/operator.h"

namespace briskpca {

// A kernel of rows that have already been multiplied by the root of gamma.
struct KernelFunction {
  enum class Kind : std::uint8_t {
    kRbf,         // exp(-|x - y|^2)
    kPolynomial,  // (x'y + offset)^degree
    kSigmoid,     // tanh(x'y + offset)
    kLinear,      // x'y
  };
  static constexpr std::array<const char*, 4> kNames = {"rbf", "polynomial", "sigmoid", "linear"};

  Kind kind = Kind::kRbf;
  int degree = 1;
  double offset = 0;

  bool semidefinite() const { return kind != Kind::kSigmoid && offset >= 0; }

  // Turns arguments, -|x - y|^2 or x'y + offset, into values.
  void apply(double* arguments, Index n) const;
};

// The rows with which the kernel compares others.
class KernelBasis {
 public:
  KernelBasis(KernelFunction function, Operand rows);

  Index size() const { return right_.cols(); }
  const KernelFunction& function() const { return function_; }

  // Rows z of A as [z, 1, |z|^2], so that every argument of the kernel is one inner product.
  Map extend(const Operator& a, Range rows, Buffer& buffer) const;

  // The kernel between extended rows and some members of the basis.
  void evaluate(Operand extended, Range members, View out) const;

  // The sum of k(z, z) over the rows of A.
  double trace(Runtime& runtime, const Operator& a) const;

  // out = (K - 1 means') coefficients, for the kernel K between the rows of A and the basis. A row
  // that is not finite gives NaN.
  void score(Runtime& runtime, const Operator& a, const Vector& means, Operand coefficients,
             View out) const;

 private:
  KernelFunction function_;
  Matrix right_;  // One column per member.
  bool by_differences_ = false;
};

}  // namespace briskpca
