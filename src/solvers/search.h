// One run of an iterative method: the next few eigenpairs beyond those already found.
#pragma once

#include <cmath>
#include <functional>

#include "solvers/spectrum.h"

namespace briskpca {

// A symmetric matrix S, known by its products.
struct SymmetricMap {
  Index size;
  double cost;  // Of a product with eight vectors, in multiply-adds.
  // Whether S is applied as A'(A V). Rounding then shrinks with the vectors' own singular values.
  bool factored;
  std::function<void(Operand, View)> apply;
};

double stored_product_cost(Index order);
double factored_product_cost(const Operator& a);

SymmetricMap stored_map(Runtime& runtime, const Matrix& s);
SymmetricMap factored_map(Runtime& runtime, const Operator& a);

struct Search;

// Given the products so far, the Ritz values and their residuals, whether a run should give up.
using AbortRule = std::function<bool(const Search&, int, const Vector&, const Vector&)>;

struct Search {
  Runtime& runtime;
  Generator& generator;
  const SymmetricMap& map;
  const Eigenpairs& found;  // The search stays orthogonal to these.
  Index wanted;
  // A pair is accepted when |S v - value v| <= tolerance * value.
  double tolerance;
  AbortRule should_abort = {};

  // The largest eigenvalue of S, for a run whose own largest is `top`.
  double largest(double top) const { return found.values.size() > 0 ? found.values(0) : top; }

  // The residual that rounding alone causes.
  double noise(double top) const {
    const double norm = std::abs(largest(top));
    if (!map.factored) return 16 * kEpsilon * norm;
    return 16 * (kEpsilon * std::sqrt(norm * std::abs(top)) + kNullShare * norm);
  }

  // How many of these estimates are wanted and far enough above the noise for this run to get
  // right. Smaller ones are left to a later run, once the larger have been deflated.
  Index reachable(const Vector& values) const;

  // Whether the first `count` Ritz pairs have converged.
  bool converged(const Vector& values, const Vector& residuals, Index count) const;
};

// The leading pairs that a run is sure of: at least one, unless it gave up.
struct SearchResult {
  Eigenpairs pairs;
  Vector residuals;
  int iterations = 0;
};

using Method = SearchResult (*)(const Search&);

}  // namespace briskpca
