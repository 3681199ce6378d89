#include "models/elastic_net.h"

#include <cmath>

#include "core/failure.h"
#include "linalg/panel_product.h"

namespace briskpca {
namespace {

constexpr Index kMostKnots = 100000;

// A correlation that passes the threshold by less than this share of the largest c is rounding.
constexpr double kPullSlack = 1e-13;

}  // namespace

ElasticNet::ElasticNet(Runtime& runtime, const Matrix& f, double ridge, Index most_active)
    : runtime_(runtime),
      f_(f),
      ridge_(ridge),
      most_active_(most_active),
      b_(Vector::Zero(f.rows())),
      correlations_(b_),
      signs_(b_) {}

const Vector& ElasticNet::solve_for_threshold(const Vector& c, double threshold) {
  // With c = 0, the start b = 0 is the solution for any threshold.
  threshold_ = threshold;
  follow(c, threshold, -1, f_.rows());
  return b_;
}

const Vector& ElasticNet::solve_for_count(const Vector& c, Index count) {
  const double highest = c.cwiseAbs().maxCoeff();
  if (active_.empty()) threshold_ = highest;
  follow(c, threshold_, -1, f_.rows());
  if (size() > count) {
    follow(c, highest, count, f_.rows());
  } else {
    follow(c, 0, -1, count);
  }
  return b_;
}

const Vector& ElasticNet::solve_on_support(const Vector& c) {
  const Vector x = active_solution(c, threshold_);
  for (Index i = 0; i < size(); ++i) b_(active_[i]) = x(i);
  return b_;
}

void ElasticNet::follow(const Vector& c, double threshold, Index fewest, Index most) {
  for (Index step = 0; step < kMostKnots; ++step) {
    const Knot knot = step_toward(c, threshold);
    if (knot.variable < 0) return;
    if (knot.sign == 0) {
      leave(knot.variable);
      if (size() == fewest) return;
    } else {
      if (size() == most) return;
      enter(knot.variable, knot.sign);
    }
    runtime_.checkpoint();
  }
  throw Failure("sparse_unsettled");
}

void ElasticNet::substitute(Vector& x) const {
  const Index s = size();
  for (Index i = 0; i < s; ++i) {
    x(i) /= cholesky_(i, i);
    x.tail(s - i - 1) -= x(i) * cholesky_.col(i).segment(i + 1, s - i - 1);
  }
}

Vector ElasticNet::active_solution(const Vector& c, double threshold) const {
  const Index s = size();
  Vector x(s);
  for (Index i = 0; i < s; ++i) x(i) = c(active_[i]) - threshold * signs_(active_[i]);
  substitute(x);
  for (Index i = s - 1; i >= 0; --i) {
    x(i) -= cholesky_.col(i).segment(i + 1, s - i - 1).dot(x.tail(s - i - 1));
    x(i) /= cholesky_(i, i);
  }
  return x;
}

ElasticNet::Knot ElasticNet::step_toward(const Vector& c, double threshold) {
  const Index s = size();
  const Vector goal = active_solution(c, threshold);
  Vector correlations = c;
  if (s > 0)
    multiply_panels(operand(columns_.leftCols(s)), operand(goal), correlations, Update::kSubtract);

  Knot first;
  // A margin that goes from `now` to a negative `then` crosses zero on the way.
  const auto consider = [&](double now, double then, Index variable, double sign) {
    const double fraction = now > 0 ? now / (now - then) : 0;
    if (fraction < first.fraction) first = {fraction, variable, sign};
  };
  for (Index i = 0; i < s; ++i) {
    const Index j = active_[i];
    if (signs_(j) * goal(i) < 0) consider(signs_(j) * b_(j), signs_(j) * goal(i), j, 0);
  }
  const double bound = threshold + kPullSlack * c.cwiseAbs().maxCoeff();
  for (Index j = 0; j < c.size(); ++j) {
    if (std::abs(correlations(j)) <= bound || signs_(j) != 0) continue;
    const double sign = std::copysign(1.0, correlations(j));
    consider(threshold_ - sign * correlations_(j), threshold - sign * correlations(j), j, sign);
  }

  for (Index i = 0; i < s; ++i) b_(active_[i]) += first.fraction * (goal(i) - b_(active_[i]));
  correlations_ += first.fraction * (correlations - correlations_);
  threshold_ += first.fraction * (threshold - threshold_);
  return first;
}

void ElasticNet::enter(Index variable, double sign) {
  const Index s = size();
  if (s == most_active_) throw Failure("too_large");
  if (s == columns_.cols()) {
    const Index room = std::min({2 * s + 8, most_active_, f_.rows()});
    columns_.conservativeResize(f_.rows(), room);
    cholesky_.conservativeResizeLike(Matrix::Zero(room, room));
  }
  const Vector weights = f_.row(variable);
  multiply_panels(operand(f_), operand(weights), columns_.col(s));

  Vector row = columns_.row(variable).head(s);
  substitute(row);
  cholesky_.row(s).head(s) = row;
  cholesky_(s, s) = std::sqrt(std::max(columns_(variable, s) - row.squaredNorm(), 0.0) + ridge_);
  active_.push_back(variable);
  signs_(variable) = sign;
}

void ElasticNet::leave(Index variable) {
  const Index gone = std::find(active_.begin(), active_.end(), variable) - active_.begin();
  active_.erase(active_.begin() + gone);
  b_(variable) = signs_(variable) = 0;
  const Index s = size();
  for (Index j = 0; j <= s; ++j) {
    double* column = cholesky_.col(j).data();
    std::copy(column + gone + 1, column + s + 1, column + gone);
  }
  // Without that row the factor has one entry above each later diagonal, which rotations remove.
  for (Index i = gone; i < s; ++i) {
    columns_.col(i) = columns_.col(i + 1);
    const double length = std::hypot(cholesky_(i, i), cholesky_(i, i + 1));
    simd().rotate(&cholesky_(i, i), &cholesky_(i, i + 1), s - i, cholesky_(i, i) / length,
                  -cholesky_(i, i + 1) / length);
  }
}

}  // namespace briskpca
