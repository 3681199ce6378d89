#include "pca/moment_pca.h"

#include <utility>

#include "core/failure.h"
#include "linalg/product.h"

namespace briskpca {
namespace {

// An eigenvalue below this share of the largest may be nothing but the matrix's rounding errors.
constexpr double kHiddenShare = 1e-12;

// A matrix B with B'B = A'A. It has the components of A, so every solver can take it for the data.
class GramRoot final : public Source {
 public:
  explicit GramRoot(Matrix root) : Source(root.rows(), root.cols()), root_(std::move(root)) {}

  const double* read(Index column, const Sample& /*sample*/, Range members,
                     double* /*scratch*/) const override {
    return root_.col(column).data() + members.begin;
  }
  std::unique_ptr<Operator> standardized(const Sample& /*sample*/,
                                         const Standardization& /*columns*/) const override {
    return std::make_unique<MatrixOperator>(operand(root_));
  }

 private:
  Matrix root_;
};

// G = D C D, where C has a unit diagonal and C = Q L Q', gives B = L^1/2 Q' D. Rounding then
// disturbs C, not G, so columns in very different units cost no accuracy.
struct ScaledRoot {
  Matrix root;
  Vector lengths;  // The diagonal of D.
  Vector values;   // The diagonal of L.
};

// `rows` is how many rows G was summed over, which bounds its rank.
ScaledRoot scaled_root(Runtime& runtime, const Matrix& gram, double rows) {
  const auto order = static_cast<Index>(std::min(rows, static_cast<double>(gram.cols())));
  const Vector lengths = gram.diagonal().cwiseMax(0.0).cwiseSqrt();
  const Vector inverse = (lengths.array() > 0).select(lengths.cwiseInverse(), 0.0);
  const Eigenpairs pairs =
      symmetric_eigen(runtime, inverse.asDiagonal() * gram * inverse.asDiagonal());
  const Vector roots = pairs.values.head(order).cwiseMax(0.0).cwiseSqrt();
  return {roots.asDiagonal() * pairs.vectors.leftCols(order).transpose() * lengths.asDiagonal(),
          lengths, pairs.values};
}

Components decompose_root(Runtime& runtime, const GramRoot& root, Prepared prepared,
                          const Truncation& truncation, const Allocate& allocate) {
  prepared.centered = false;  // True of A, but not of B.
  return decompose(runtime, root, prepared, truncation, allocate);
}

// An error of eps |C| in C moves the eigenvalue of the vector v by eps |C| |D v|^2. All components
// after the first `rank` are zero by construction.
Index accurate_count(const Components& fit, const ScaledRoot& scaled, Index rank) {
  const Vector& values = fit.spectrum.pairs.values;
  const double norm = scaled.values(0);
  // A component that rounding hides could belong before any that is as small.
  const double least = scaled.values(rank - 1) < kHiddenShare * norm ? kHiddenShare * values(0) : 0;
  Index count = resolved_count(values);
  for (; count < std::min(fit.spectrum.kept(), rank); ++count) {
    const double exposure =
        norm * fit.loadings.col(count).cwiseProduct(scaled.lengths).squaredNorm();
    if (values(count) * kResolvedSpread < exposure || values(count) < least) break;
  }
  return count >= rank ? fit.order : count;
}

}  // namespace

Prepared prepare_moments(const Moments& moments, const Preprocessing& options) {
  std::vector<ColumnSummary> summaries(moments.cols());
  for (Index j = 0; j < moments.cols(); ++j) summaries[j] = moments.column(j);
  return standardize(Sample(0), summaries, options, moments.weight, moments.rows);
}

Matrix moment_gram(const Moments& moments, const Prepared& prepared) {
  const auto& [center, factor] = prepared.normalized;
  const Vector lengths = moments.spread.cwiseProduct(factor);
  const Vector shift =
      (moments.mean - center + moments.remainder).cwiseProduct(factor) * std::sqrt(moments.weight);
  Matrix gram = lengths.asDiagonal() * moments.correlation * lengths.asDiagonal();
  gram.noalias() += shift * shift.transpose();
  return gram;
}

MomentFit decompose_moments(Runtime& runtime, const Moments& moments, const Prepared& prepared,
                            Truncation truncation, const Allocate& allocate) {
  ScaledRoot scaled = scaled_root(runtime, moment_gram(moments, prepared), moments.rows);
  const Index order = scaled.root.rows();
  // Centring n rows leaves n - 1 components, and a constant column adds none.
  const auto varying = static_cast<double>((scaled.lengths.array() > 0).count());
  const auto rank =
      static_cast<Index>(std::min(varying, moments.rows - (prepared.centered ? 1 : 0)));
  if (rank < 1) throw Failure("too_few_rows");
  scaled.root.bottomRows(order - rank).setZero();
  const GramRoot root(std::move(scaled.root));

  Components fit = decompose_root(runtime, root, prepared, truncation, allocate);
  const Index accurate = accurate_count(fit, scaled, rank);
  Index wanted = fit.spectrum.kept();
  // So small a `tol` stops at a component that may itself be misjudged.
  if (truncation.tol >= 0 && truncation.tol < std::sqrt(kHiddenShare) && truncation.cutoff == 1)
    wanted = std::min({wanted + 1, order, truncation.rank});

  const auto trimmed = [&](Components kept) {
    Vector& values = kept.spectrum.pairs.values;
    if (accurate < values.size()) {
      values.conservativeResize(accurate);
      if (kept.rank >= accurate) kept.rank.reset();
    }
    return MomentFit{std::move(kept), wanted > accurate ? wanted : 0};
  };
  if (accurate >= fit.spectrum.kept()) return trimmed(std::move(fit));
  truncation.rank = accurate;
  return trimmed(decompose_root(runtime, root, prepared, truncation, allocate));
}

Matrix rotated_gram(Runtime& runtime, const Source& source, const Sample& sample,
                    Standardization columns, Operand basis) {
  Matrix gram = Matrix::Zero(basis.cols, basis.cols);
  if (sample.size() == 0) return gram;
  columns.factor *= std::sqrt(sample.largest_weight());
  Matrix image(basis.rows, basis.cols);
  source.standardized(sample, columns)->normal_times(runtime, basis, image, &gram);
  return gram;
}

Components decompose_rotated(Runtime& runtime, const Matrix& gram, const Matrix& basis, double rows,
                             const Prepared& prepared, const Truncation& truncation,
                             const Allocate& allocate) {
  const GramRoot root(product(runtime, scaled_root(runtime, gram, rows).root, basis.transpose()));
  return decompose_root(runtime, root, prepared, truncation, allocate);
}

}  // namespace briskpca
