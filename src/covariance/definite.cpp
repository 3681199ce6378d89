#include "covariance/definite.h"

#include <utility>

#include "linalg/eigenvalues.h"
#include "linalg/product.h"
#include "linalg/symmetric_eigen.h"

namespace briskpca {
namespace {

// How far rounding can move an eigenvalue of a matrix of this order and norm.
double eigenvalue_rounding(Index order, double norm) {
  return 16 * kEpsilon * static_cast<double>(order) * norm;
}

Index negative_count(const Vector& values) {
  return (values.array() < -eigenvalue_rounding(values.size(), values.cwiseAbs().maxCoeff()))
      .count();
}

}  // namespace

Vector remove_negative_part(Runtime& runtime, Matrix& s) {
  // No diagonal entry exceeds the norm, so this quick test is the stricter of the two.
  if (is_semidefinite(runtime, s, eigenvalue_rounding(s.rows(), s.diagonal().maxCoeff())))
    return {};
  const Eigenpairs flipped =
      symmetric_eigen(runtime, -s, [](const Vector& values) { return negative_count(-values); });
  const Vector sizes = flipped.values.head(flipped.vectors.cols());
  if (sizes.size() > 0) {
    multiply(runtime, Matrix(flipped.vectors * sizes.asDiagonal()), flipped.vectors.transpose(), s,
             Update::kAdd);
    mirror_lower(s);
  }
  return -sizes;
}

PositivePart decompose_positive_part(Runtime& runtime, Matrix s, Prepared& prepared,
                                     Truncation truncation, const Allocate& allocate) {
  const Index p = s.rows();
  if (is_iterative(truncation.solver)) {
    const Vector negative = remove_negative_part(runtime, s);
    prepared.column_squares = s.diagonal();
    truncation.rank = std::min(truncation.rank, p - negative.size());
    return {decompose_covariance(runtime, std::move(s), prepared, truncation, allocate), negative};
  }

  // The positive part has the eigenvectors of S, so one decomposition serves for both parts.
  const auto kept = [&](const Vector& values) {
    const Request request = make_request(prepared, truncation, p - negative_count(values));
    return request.settled_count(values).value_or(request.limit);
  };
  runtime.begin_stage("Finding the components");
  Eigenpairs pairs = symmetric_eigen(runtime, std::move(s), [&](const Vector& values) {
    return negative_count(values) > 0 ? p : kept(values);
  });
  const Vector negative = pairs.values.tail(negative_count(pairs.values)).reverse();
  for (Index j = 0; j < negative.size(); ++j)
    prepared.column_squares -= negative(j) * pairs.vectors.col(p - 1 - j).cwiseAbs2();
  pairs.vectors.conservativeResize(p, kept(pairs.values));
  return {covariance_components(runtime, {std::move(pairs)}, prepared, allocate), negative};
}

Repair repair_covariance(Runtime& runtime, Matrix& s) {
  const auto unit_diagonal = [](const Matrix& m) -> Matrix {
    const Vector factors = (m.diagonal().array() > 0).select(m.diagonal().array().rsqrt(), 0.0);
    return factors.asDiagonal() * m * factors.asDiagonal();
  };
  const Matrix before = unit_diagonal(s);
  Matrix after = before;
  Repair repair{remove_negative_part(runtime, after)};
  if (repair.negative_eigenvalues.size() == 0) return repair;
  after = unit_diagonal(after);
  repair.largest_change = (after - before).cwiseAbs().maxCoeff();
  const Vector sds = s.diagonal().cwiseSqrt();
  s = sds.asDiagonal() * after * sds.asDiagonal();
  return repair;
}

}  // namespace briskpca
