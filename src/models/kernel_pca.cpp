#include "models/kernel_pca.h"

#include <cmath>
#include <utility>

#include "core/failure.h"
#include "data/rows.h"
#include "linalg/product.h"
#include "models/kernel_spectrum.h"
#include "solvers/route.h"

namespace briskpca {
namespace {

// The landmarks' own matrix is inverted on its eigenvalues above this share of the largest.
constexpr double kLeastLandmarkShare = 1e-11;

// Threads fill stretches of this many columns, so that they do not fault on the same pages.
constexpr Index kStretch = 192;

// K - 1 means', for the kernel between the rows of A and the basis.
class CenteredKernel final : public Operator {
 public:
  CenteredKernel(const Operator& a, const KernelBasis& basis, const Vector& means)
      : Operator(a.rows(), basis.size()), a_(a), basis_(basis), means_(means) {}

  Operand panel(Range rows, Range cols, Buffer& buffer) const override {
    Buffer row_buffer;
    Map tile = scratch_matrix(buffer, rows.size, cols.size);
    basis_.evaluate(operand(basis_.extend(a_, rows, row_buffer)), cols, tile);
    tile.rowwise() -= means_.segment(cols.begin, cols.size).transpose();
    return operand(tile);
  }

 private:
  const Operator& a_;
  const KernelBasis& basis_;
  const Vector& means_;
};

// A kernel matrix, with what one look at each column tells.
struct KernelMatrix {
  explicit KernelMatrix(Index n) : values(large_matrix(n, n)), means(n), peaks(n) {}

  void summarize_column(Index j) {
    const Extent extent = simd().extent(values.col(j).data(), values.rows(), 0, nullptr);
    means(j) = extent.sum / static_cast<double>(values.rows());
    peaks(j) = std::max(extent.high, -extent.low);
  }

  Matrix values;
  Vector means;
  Vector peaks;  // The largest magnitudes.
};

KernelMatrix form_kernel_matrix(Runtime& runtime, const Operator& a, const KernelBasis& basis) {
  const Index n = a.rows();
  runtime.begin_stage("Forming the kernel matrix", n);
  Buffer buffer;
  const Map extended = basis.extend(a, {0, n}, buffer);
  KernelMatrix k(n);
  const Blocks stretches(n, kStretch, 8);
  runtime.for_each(stretches.count(), volume(n, n, a.cols() + 32), [&](Index s) {
    for (const Range cols : Blocks(stretches[s], a.cols() <= 32 ? 8 : 64, 8)) {
      basis.evaluate(operand(extended), cols, k.values.middleCols(cols.begin, cols.size));
      for (Index j = cols.begin; j < cols.end(); ++j) k.summarize_column(j);
      runtime.advance(cols.size);
    }
  });
  if (!k.means.allFinite()) throw Failure("kernel_overflow");
  return k;
}

void require_symmetric(Runtime& runtime, const KernelMatrix& k) {
  constexpr double kAsymmetry = 1e-8;
  const Index n = k.values.cols();
  std::vector<Index> first_differing(n, -1);
  const Blocks groups(n, 16, 8);
  runtime.for_each(groups.count(), volume(n, n, 8), [&](Index g) {
    const Range cols = groups[g];
    const Range rows{cols.begin, n - cols.begin};
    Matrix mirror(rows.size, cols.size);
    copy(operand(k.values).block(cols, rows).transposed(), mirror);
    for (Index j = cols.begin; j < cols.end(); ++j) {
      const auto differences = k.values.col(j).tail(rows.size) - mirror.col(j - cols.begin);
      if (differences.lpNorm<Eigen::Infinity>() <= kAsymmetry * k.peaks(j)) continue;
      for (Index i = n - 1; i > j; --i) {
        const double difference = std::abs(k.values(i, j) - mirror(i - rows.begin, j - cols.begin));
        if (difference > kAsymmetry * std::max(k.peaks(i), k.peaks(j))) first_differing[j] = i;
      }
    }
  });
  for (Index j = 0; j < n; ++j) {
    if (first_differing[j] >= 0) throw Failure("asymmetric", {j}, {first_differing[j]});
  }
}

KernelComponents decompose_kernel(Runtime& runtime, KernelMatrix k, NegativePart wanted,
                                  Index rank) {
  const Index n = k.values.rows();
  const double size = k.peaks.sum();
  if (!(size > 0)) throw Failure("flat_kernel");
  if (!std::isfinite(size)) throw Failure("kernel_overflow");

  // H K H = K - 1 h' - h 1' for h = means - mean(means) / 2. In units of `size`, squares are safe.
  const Vector h = k.means.array() - k.means.mean() / 2;
  const Blocks groups(n, 64);
  runtime.for_each(groups.count(), volume(n, n, 8), [&](Index g) {
    for (Index j = groups[g].begin; j < groups[g].end(); ++j) {
      k.values.col(j) = (k.values.col(j).array() - (h.array() + h(j))) * (1 / size);
    }
  });

  const Request request{std::min(rank, n - 1), k.values.trace()};
  const KernelSpectrum spectrum = kernel_spectrum(runtime, std::move(k.values), request, wanted);
  const Eigenpairs& pairs = spectrum.leading;
  const Index kept = (pairs.values.head(pairs.vectors.cols()).array() > kLeastKernelShare).count();
  if (kept == 0) throw Failure("flat_kernel");

  // A new row scores u' H (k - means) / sqrt(value), so H goes into the coefficients.
  const Vector values = pairs.values.head(kept) * size;
  Matrix coefficients =
      pairs.vectors.leftCols(kept) * values.cwiseSqrt().cwiseInverse().asDiagonal();
  coefficients.rowwise() -= coefficients.colwise().mean().eval();
  return {std::move(coefficients),
          std::move(k.means),
          values,
          (request.total - spectrum.negative_sum) * size,
          spectrum.negative_sum * size,
          spectrum.lowest * size};
}

// T with T' W T = I, for the kernel matrix W of the landmarks. A row's features are T' k.
Matrix feature_map(Runtime& runtime, const KernelBasis& basis, Operand landmarks) {
  KernelMatrix w = form_kernel_matrix(runtime, MatrixOperator(landmarks), basis);
  const double size = w.peaks.sum();
  if (!(size > 0)) throw Failure("flat_kernel");
  const Eigenpairs pairs = symmetric_eigen(runtime, w.values / size, [](const Vector& values) {
    return (values.array() > kLeastLandmarkShare * values(0)).count();
  });
  const Vector roots = (pairs.values.head(pairs.vectors.cols()) * size).cwiseSqrt();
  return pairs.vectors * roots.cwiseInverse().asDiagonal();
}

}  // namespace

double median_distance(Runtime& runtime, const Operator& a) {
  constexpr Index kSampledRows = 400;
  const Matrix points = draw_rows(runtime, a, kSampledRows).transpose();
  std::vector<double> squares;
  runtime.for_each(points.cols(), 0, [&](Index i) {
    for (Index j = 0; j < i; ++j) {
      const double square = (points.col(i) - points.col(j)).squaredNorm();
      if (square > 0) squares.push_back(square);
    }
  });
  if (squares.empty()) throw Failure("no_distances");
  const auto middle = squares.begin() + static_cast<Index>(squares.size() / 2);
  std::nth_element(squares.begin(), middle, squares.end());
  const double below =
      squares.size() % 2 == 1 ? *middle : *std::max_element(squares.begin(), middle);
  return (std::sqrt(below) + std::sqrt(*middle)) / 2;
}

KernelComponents exact_kernel_pca(Runtime& runtime, const Operator& a, const KernelBasis& basis,
                                  Index rank) {
  const auto wanted = basis.function().semidefinite() ? NegativePart::kNone : NegativePart::kLowest;
  return decompose_kernel(runtime, form_kernel_matrix(runtime, a, basis), wanted, rank);
}

KernelComponents nystrom_pca(Runtime& runtime, const Operator& a, const KernelBasis& basis,
                             Operand landmarks, Index rank) {
  const auto n = static_cast<double>(a.rows());
  const Matrix to_features = feature_map(runtime, basis, landmarks);
  Vector means(basis.size());
  const Vector zeros = Vector::Zero(basis.size());
  const Vector shares = Vector::Constant(a.rows(), 1 / n);
  runtime.begin_stage("Centring the kernel", a.rows() * basis.size());
  CenteredKernel(a, basis, zeros).transpose_times(runtime, operand(shares), means);
  runtime.begin_stage("Forming the covariance matrix", a.rows() * basis.size());
  const Matrix gram = CenteredKernel(a, basis, means).gram(runtime);
  const double size = basis.trace(runtime, a);
  if (!gram.allFinite() || !std::isfinite(size)) throw Failure("kernel_overflow");

  Matrix features = product(runtime, to_features.transpose(), product(runtime, gram, to_features));
  features /= size;
  const Request request{std::min(rank, features.cols()), features.trace()};
  if (request.total <= kLeastKernelShare) throw Failure("flat_kernel");
  const Eigenpairs pairs = solve(runtime, Solver::kAuto, std::move(features), request).pairs;
  const Matrix coefficients = product(runtime, to_features, pairs.vectors);
  const Vector values = pairs.values * size;

  // A value is c' gram c, so it holds the rounding of `gram` magnified by |c|^2.
  const auto resolved = [&](Index j) {
    const double rounding = kEpsilon * gram.trace() * coefficients.col(j).squaredNorm();
    return values(j) > std::max(kLeastKernelShare * size, 100 * rounding);
  };
  Index kept = 0;
  while (kept < coefficients.cols() && resolved(kept)) ++kept;
  if (kept == 0) throw Failure("flat_kernel");

  // The total is that of the whole feature space, not only of the part that the landmarks span.
  const double total = size - n * product(runtime, to_features.transpose(), means).squaredNorm();
  return {coefficients.leftCols(kept), std::move(means), values.head(kept), total};
}

KernelComponents precomputed_kernel_pca(Runtime& runtime, const Source& gram, Index rank) {
  const Index n = gram.cols();
  const Sample all(n);
  KernelMatrix k(n);
  const Blocks stretches(n, kStretch, 8);
  runtime.for_each(stretches.count(), volume(n, n, 8), [&](Index s) {
    for (Index j = stretches[s].begin; j < stretches[s].end(); ++j) {
      k.values.col(j) = Vector::Map(gram.read(j, all, {0, n}, k.values.col(j).data()), n);
      k.summarize_column(j);
    }
  });
  refuse_columns("kernel_not_finite", n, [&](Index j) { return !std::isfinite(k.means(j)); });
  require_symmetric(runtime, k);
  return decompose_kernel(runtime, std::move(k), NegativePart::kWhole, rank);
}

}  // namespace briskpca
