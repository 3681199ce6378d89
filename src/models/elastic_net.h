#pragma once

#include <vector>

#include "core/runtime.h"
#include "linalg/matrix.h"

namespace briskpca {

// The b that minimises b' (S + ridge I) b / 2 - c' b + threshold |b|_1, for S = F F'.
//
// The solution is piecewise linear in c and the threshold. It is followed from one problem to the
// next, so that a small change in c costs few steps.
class ElasticNet {
 public:
  // F must outlive this. A solution with over `most_active` nonzero entries is a failure.
  ElasticNet(Runtime& runtime, const Matrix& f, double ridge, Index most_active);

  const Vector& solve_for_threshold(const Vector& c, double threshold);

  // Lowers the threshold as far as it can go with `count` nonzero entries.
  const Vector& solve_for_count(const Vector& c, Index count);

  // Keeps the variables, signs and threshold of the last solution.
  const Vector& solve_on_support(const Vector& c);

 private:
  // The first change of the active set on the way to a goal.
  struct Knot {
    double fraction = 1;
    Index variable = -1;
    double sign = 0;  // Zero when the variable leaves.
  };

  Index size() const { return static_cast<Index>(active_.size()); }

  // The active entries of the solution, if the active set stayed as it is.
  Vector active_solution(const Vector& c, double threshold) const;
  // x = L^-1 x for the Cholesky factor L.
  void substitute(Vector& x) const;

  // Moves in a line to the goal. It stops short when a variable that leaves brings the size down to
  // `fewest`, or one that is about to enter would take it past `most`.
  void follow(const Vector& c, double threshold, Index fewest, Index most);
  Knot step_toward(const Vector& c, double threshold);
  void enter(Index variable, double sign);
  void leave(Index variable);

  Runtime& runtime_;
  const Matrix& f_;
  double ridge_;
  Index most_active_;

  Vector b_;
  Vector correlations_;  // c - S b, which is within the threshold wherever b is inactive.
  double threshold_ = 0;
  Vector signs_;  // Zero where inactive.
  std::vector<Index> active_;
  Matrix columns_;   // Those of S for the active variables.
  Matrix cholesky_;  // The lower factor of S + ridge I on them.
};

}  // namespace briskpca
