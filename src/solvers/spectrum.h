// What every solver is asked, and what it answers. Solvers find eigenpairs of A'A for an operator
// A with at least as many rows as columns, or of a symmetric matrix given outright.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "linalg/operator.h"
#include "linalg/symmetric_eigen.h"

namespace briskpca {

enum class Solver : std::uint8_t { kAuto, kPower, kSvd, kEigen, kLanczos, kRandomized };
constexpr std::array<const char*, 6> kSolverNames = {"auto",  "power",   "svd",
                                                     "eigen", "lanczos", "randomized"};

constexpr bool is_iterative(Solver solver) {
  return solver == Solver::kPower || solver == Solver::kLanczos || solver == Solver::kRandomized;
}

// Rounding in A'A is about eps times its largest eigenvalue. An eigenvalue this many times smaller
// (a singular value 500 times smaller) still gives an SD with a relative error below 1e-10.
constexpr double kResolvedSpread = 2.5e5;

// An eigenvalue below this share of the largest is the square of the data's own rounding errors.
constexpr double kNullShare = 64 * kEpsilon * kEpsilon;

struct Request {
  Index limit;        // The most components to keep.
  double total;       // The sum of all eigenvalues.
  double cutoff = 1;  // Stop at this share of the total; 1 sets no limit.
  double tol = -1;    // Stop before an SD of at most `tol` times the first; negative for never.
  bool last_is_null = false;  // As when A' is centred.

  bool open_ended() const { return cutoff < 1 || tol >= 0; }

  // How many components to keep, if these leading eigenvalues are enough to tell.
  std::optional<Index> settled_count(const Eigen::Ref<const Vector>& leading) const {
    // Lets a share that equals the cutoff in exact arithmetic reach it.
    constexpr double kSlack = 1e-12;
    double sum = 0;
    for (Index k = 0; k < leading.size(); ++k) {
      if (k > 0 && tol >= 0 && leading(k) <= tol * tol * leading(0)) return k;
      sum += leading(k);
      if (k + 1 == limit || (cutoff < 1 && sum >= (cutoff - kSlack) * total)) return k + 1;
    }
    return std::nullopt;
  }
};

struct Spectrum {
  // The vectors of the kept components. `values` goes on as far as it is known to full accuracy.
  Eigenpairs pairs;
  Solver solver = Solver::kEigen;
  // For iterative solvers, per kept component: products with A'A, and |A'A v - value v| / value.
  std::vector<int> iterations = {};
  std::vector<double> residuals = {};

  Index kept() const { return pairs.vectors.cols(); }
};

// How many of the leading values are within kResolvedSpread of the first.
inline Index resolved_count(const Eigen::Ref<const Vector>& values) {
  return (values.array() * kResolvedSpread >= values(0)).count();
}

}  // namespace briskpca
