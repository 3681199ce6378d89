#include "pca/pca.h"

#include <cmath>
#include <utility>

#include "linalg/orthonormalize.h"
#include "solvers/route.h"

namespace briskpca {
namespace {

// Wider than the error of any solver, so that all of them choose the same sign.
constexpr double kSignTolerance = 1e-6;

// Loadings V = A' U / sigma from the left vectors of wide data.
void loadings_from_left_vectors(Runtime& runtime, const Operator& a, const Spectrum& spectrum,
                                Map loadings) {
  const auto values = spectrum.pairs.values.head(spectrum.kept()).array();
  const Vector factors = (values > kNullShare * values(0)).select(values.rsqrt(), 0.0);
  const Matrix scaled = spectrum.pairs.vectors * factors.asDiagonal();
  runtime.begin_stage("Computing the loadings", a.rows() * a.cols());
  a.transpose_times(runtime, operand(scaled), loadings);
  // The division magnifies errors in small components, and leaves null ones undefined.
  Generator generator(1);
  orthonormalize(runtime, generator, loadings,
                 spectrum.iterations.empty() ? resolved_count(values.matrix()) : 0);
}

// `noise` is the SD, relative to the first, that the solver's rounding can produce. The data add
// their own: each value is rounded relative to its magnitude, not to its distance from the centre.
std::optional<Index> numerical_rank(const Components& fit, const Prepared& prepared, double noise) {
  const Vector& values = fit.spectrum.pairs.values;
  const Vector magnitudes =
      prepared.normalized.center.cwiseQuotient(prepared.scale).cwiseAbs() / prepared.unit;
  Index rank = values.size();
  for (; rank > 1; --rank) {
    double floor = noise * std::sqrt(values(0));
    if (rank <= fit.loadings.cols())
      floor += 2 * kEpsilon * fit.loadings.col(rank - 1).cwiseAbs().dot(magnitudes);
    if (std::sqrt(values(rank - 1)) > floor) break;
  }
  if (rank == values.size() && rank < fit.order) return std::nullopt;
  return rank;
}

Components finish(Runtime& runtime, Spectrum spectrum, const Map& loadings,
                  const Prepared& prepared, Index order, double noise) {
  Components fit{std::move(spectrum), loadings, Vector(loadings.cols()), {}, order};
  const Index p = loadings.rows();
  const Vector origin = prepared.normalized.center.cwiseQuotient(prepared.scale);
  const Blocks groups(loadings.cols(), 8);
  runtime.for_each(groups.count(), volume(p, loadings.cols(), 8), [&](Index g) {
    for (Index j = groups[g].begin; j < groups[g].end(); ++j) {
      double* column = fit.loadings.col(j).data();
      fit.spectrum.pairs.vectors.col(j) *= orient(column, p);
      fit.intercept(j) = 0.0 - simd().dot(origin.data(), column, p);
    }
  });
  fit.rank = numerical_rank(fit, prepared, noise);
  return fit;
}

}  // namespace

Request make_request(const Prepared& prepared, const Truncation& truncation, Index order) {
  return {std::min(truncation.rank, order), prepared.column_squares.sum(), truncation.cutoff,
          truncation.tol};
}

double orient(double* column, Index size) {
  const Extent extent = simd().extent(column, size, 0, nullptr);
  const double largest = std::max(extent.high, -extent.low);
  double deciding = extent.sum;
  if (std::abs(extent.sum) <= kSignTolerance * largest) {
    deciding = *std::find_if(column, column + size, [&](double x) {
      return std::abs(x) >= (1 - kSignTolerance) * largest;
    });
  }
  if (deciding >= 0) return 1;
  simd().standardize(column, size, 0, -1, nullptr, column);
  return -1;
}

Components decompose(Runtime& runtime, const Source& source, const Prepared& prepared,
                     const Truncation& truncation, const Allocate& allocate) {
  const std::unique_ptr<Operator> a = source.standardized(prepared.sample, prepared.normalized);
  const bool wide = a->rows() < a->cols();
  const Index order = std::min(a->rows(), a->cols());
  Request request = make_request(prepared, truncation, order);
  request.last_is_null = prepared.centered && a->rows() <= a->cols();

  const Transposed transposed(*a);
  const Operator& tall = wide ? static_cast<const Operator&>(transposed) : *a;
  Spectrum spectrum = solve(runtime, truncation.solver, tall, request);
  Map loadings = allocate(a->cols(), spectrum.kept());
  if (wide) {
    loadings_from_left_vectors(runtime, *a, spectrum, loadings);
  } else {
    loadings = spectrum.pairs.vectors;
  }
  const double noise = kEpsilon * std::max(64.0, std::sqrt(static_cast<double>(tall.rows())));
  return finish(runtime, std::move(spectrum), loadings, prepared, order, noise);
}

Eigenpairs leading_pairs(Runtime& runtime, const Source& source, const Prepared& prepared,
                         Index count) {
  Eigenpairs pairs;
  const Allocate allocate = allocate_in(pairs.vectors);
  pairs.values =
      decompose(runtime, source, prepared, {Solver::kAuto, count}, allocate).spectrum.pairs.values;
  return pairs;
}

Components decompose_covariance(Runtime& runtime, Matrix covariance, const Prepared& prepared,
                                const Truncation& truncation, const Allocate& allocate) {
  const Request request = make_request(prepared, truncation, covariance.rows());
  return covariance_components(runtime,
                               solve(runtime, truncation.solver, std::move(covariance), request),
                               prepared, allocate);
}

Components covariance_components(Runtime& runtime, Spectrum spectrum, const Prepared& prepared,
                                 const Allocate& allocate) {
  const Index p = spectrum.pairs.vectors.rows();
  spectrum.pairs.values = spectrum.pairs.values.cwiseMax(0.0);
  Map loadings = allocate(p, spectrum.kept());
  loadings = spectrum.pairs.vectors;
  const double noise = std::sqrt(kEpsilon * static_cast<double>(std::max<Index>(p, 32)));
  return finish(runtime, std::move(spectrum), loadings, prepared, p, noise);
}

}  // namespace briskpca
