#include "covariance/normal.h"

#include <array>
#include <utility>

namespace briskpca {
namespace {

// The 10-point Gauss-Legendre rule on [-1, 1]: its positive nodes and their weights.
constexpr std::array<std::pair<double, double>, 5> kLegendre = {
    {{0.1488743389816312, 0.2955242247147529},
     {0.4333953941292472, 0.2692667193099963},
     {0.6794095682990244, 0.2190863625159820},
     {0.8650633666889845, 0.1494513491505806},
     {0.9739065285171717, 0.0666713443086881}}};

// Calls visit(r, weight) for the nodes of an integral over the angle acos(r), r >= 0.
template <class Visit>
void visit_angles(double from, double to, const Visit& visit) {
  const double middle = (from + to) / 2;
  const double half = (to - from) / 2;
  for (const auto& [node, weight] : kLegendre) {
    visit(std::cos(middle - half * node), half * weight);
    visit(std::cos(middle + half * node), half * weight);
  }
}

// The density at (h, k) times sqrt(1 - r^2). Since the density is the derivative of the
// distribution function in r, this is its derivative in asin(r).
double angular_density(double h, double k, double r) {
  if (std::isinf(h) || std::isinf(k)) return 0;
  return std::exp((h * k * r - (h * h + k * k) / 2) / ((1 - r) * (1 + r))) / (4 * kHalfPi);
}

Matrix corner_differences(const Matrix& corners) {
  const Index rows = corners.rows() - 1;
  const Index cols = corners.cols() - 1;
  return corners.bottomRightCorner(rows, cols) - corners.topRightCorner(rows, cols) -
         corners.bottomLeftCorner(rows, cols) + corners.topLeftCorner(rows, cols);
}

}  // namespace

double normal_cut(double below, double above) {
  if (below > above) return -normal_cut(above, below);
  const double tail = std::max(below / (below + above), 1e-300);
  // Newton's method on the concave log of the distribution function ascends to the root.
  double x = -std::sqrt(-2 * std::log(tail));
  for (double step = 1; step > 1e-9;) {
    const double reached = normal_below(x);
    step = std::log(tail / reached) * reached / normal_density(x);
    x += step;
  }
  return x;
}

Rectangles normal_rectangles(const Vector& row_cuts, const Vector& col_cuts, double rho) {
  const auto add_densities = [&](double r, double weight, Matrix& corners) {
    for (Index j = 1; j + 1 < col_cuts.size(); ++j) {
      for (Index i = 1; i + 1 < row_cuts.size(); ++i)
        corners(i, j) += weight * angular_density(row_cuts(i), col_cuts(j), r);
    }
  };
  Matrix below = row_cuts.unaryExpr(&normal_below) * col_cuts.unaryExpr(&normal_below).transpose();
  // The integrand steepens towards |r| = 1, so each panel covers half the remaining angle.
  const double sign = std::copysign(1.0, rho);
  const double last = std::acos(std::abs(rho));
  for (double angle = kHalfPi; angle > last;) {
    const double next = std::max(angle / 2, last);
    visit_angles(next, angle,
                 [&](double r, double weight) { add_densities(sign * r, sign * weight, below); });
    angle = next;
  }
  Matrix density = Matrix::Zero(below.rows(), below.cols());
  add_densities(rho, 1 / std::sin(last), density);
  return {corner_differences(below), corner_differences(density)};
}

double remote_rectangle(const Vector& row_cuts, const Vector& col_cuts, Index i, Index j,
                        double rho) {
  const double a = row_cuts(i);
  const double b = row_cuts(i + 1);
  const double c = rho < 0 ? -col_cuts(j + 1) : col_cuts(j);
  const double d = rho < 0 ? -col_cuts(j) : col_cuts(j + 1);
  // Integrate back from r = 1, where the probability is that of the overlap of the two intervals.
  double sum = std::max(normal_between(std::max(a, c), std::min(b, d)), 0.0);
  for (double angle = std::acos(std::abs(rho)); angle > 1e-7;) {
    const double before = sum;
    visit_angles(0.95 * angle, angle, [&](double r, double weight) {
      sum -= weight * (angular_density(b, d, r) - angular_density(a, d, r) -
                       angular_density(b, c, r) + angular_density(a, c, r));
    });
    if (std::abs(sum - before) <= kEpsilon * sum) break;
    angle *= 0.95;
  }
  return sum;
}

}  // namespace briskpca
