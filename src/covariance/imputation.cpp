#include "covariance/imputation.h"

#include <cmath>
#include <string_view>
#include <utility>

#include "core/failure.h"
#include "covariance/incomplete_rows.h"
#include "data/chosen_columns.h"
#include "data/dense_source.h"
#include "data/observed.h"
#include "data/rows.h"
#include "linalg/product.h"
#include "pca/moment_pca.h"

namespace briskpca {
namespace {

constexpr int kMostEmIterations = 5000;

// Collinear columns leave no noise. This much, in variances of the columns, keeps half the digits
// of an inverse, and a direction with less counts as having none.
constexpr double kLeastNoise = 1e-8;

// An unrestricted matrix needs every pair of columns in this many rows per column. With fewer, the
// likelihood tends to rise without limit toward a singular matrix.
constexpr double kRowsPerColumn = 3;

constexpr Index kMostChosenRank = 50;

// A column whose range is within this share of its mean differs only by rounding.
constexpr double kRoundingRange = 16 * kEpsilon;

// 1 where another source has a value, and 0 elsewhere.
class Presence final : public Source {
 public:
  explicit Presence(const Source& base) : Source(base.rows(), base.cols()), base_(base) {}

  const double* read(Index column, const Sample& sample, Range members,
                     double* scratch) const override {
    const double* x = base_.read(column, sample, members, scratch);
    if (x != scratch) std::copy_n(x, members.size, scratch);
    simd().zero_missing(scratch, members.size, true);
    return scratch;
  }

 private:
  const Source& base_;
};

class StoredRows final : public Source {
 public:
  explicit StoredRows(Matrix values)
      : Source(values.rows(), values.cols()),
        values_(std::move(values)),
        dense_(rows(), columns_of(operand(values_))) {}

  const double* read(Index column, const Sample& sample, Range members,
                     double* scratch) const override {
    return dense_.read(column, sample, members, scratch);
  }

 private:
  Matrix values_;
  DenseSource dense_;
};

// No column has less than the share `least_observed` of the weight.
bool supports_any_matrix(Runtime& runtime, const Source& source, const Sample& sample, double size,
                         double least_observed) {
  const double needed = kRowsPerColumn * static_cast<double>(source.cols());
  if (size < needed) return false;
  if (size * (2 * least_observed - 1) >= needed) return true;
  const Standardization as_given{Vector::Zero(source.cols()), Vector::Ones(source.cols())};
  const Matrix pairs = Presence(source).standardized(sample, as_given)->gram(runtime);
  return size * pairs.minCoeff() >= needed * sample.weight({0, sample.size()});
}

// How many components of the correlations, with missing values at their means, are above average
// and exceed the largest that noise would give (Marchenko and Pastur's edge). The noise is the
// variance that remains, and also the missing share of the rest, which the means scatter.
Index rank_above_noise(Runtime& runtime, const Source& source, const Sample& sample,
                       const Vector& means, Preprocessing options, double size) {
  FilledSource filled(runtime, source, means);
  const double missing =
      static_cast<double>(filled.values().size()) / volume(source.rows(), source.cols());
  options.center = options.scale = {true, {}};
  const Prepared prepared = standardize(sample, filled.summarize(runtime, sample), options);
  const Index order = std::min(source.cols(), static_cast<Index>(size) - 1);
  const Index most = std::clamp<Index>(ceil_div(order, 3), 1, kMostChosenRank);
  const Vector values = leading_pairs(runtime, filled, prepared, most).values;
  const double total = prepared.column_squares.sum();
  const double average = total / static_cast<double>(source.cols());
  double rest = total;
  Index rank = 0;
  for (; rank < std::min(most, values.size()); rest -= values(rank++)) {
    const auto p = static_cast<double>(source.cols() - rank);
    const double n = size - 1 - static_cast<double>(rank);
    const double noise = (1 - missing) * rest / p + missing * average;
    if (!(values(rank) > std::max(noise * std::pow(1 + std::sqrt(p / n), 2), average))) break;
  }
  return std::max<Index>(rank, 1);
}

// Fewer rows than columns have no more components than rows, whatever their missing values are. So
// the filled rows keep their directions, and are stretched to the variance that is expected: each
// of the first `rank` components by what its columns lack, and the others by one common factor.
Matrix stretched_rows(Runtime& runtime, const Source& filled, const Prepared& expected,
                      Index rank) {
  const Sample& sample = expected.sample;
  const auto& [center, factor] = expected.normalized;
  Prepared actual = expected;
  const std::vector<ColumnSummary> summaries = filled.summarize(runtime, sample);
  for (Index j = 0; j < filled.cols(); ++j)
    actual.column_squares(j) = std::pow(summaries[j].spread_about(center(j)) * factor(j), 2);
  const Eigenpairs pairs = leading_pairs(runtime, filled, actual, rank);
  const Index k = std::min(pairs.vectors.cols(), resolved_count(pairs.values));
  const auto vectors = pairs.vectors.leftCols(k);
  const auto values = pairs.values.head(k).array();

  const Vector lacking = (expected.column_squares - actual.column_squares).cwiseMax(0.0);
  const Vector gains = vectors.cwiseAbs2().transpose().lazyProduct(lacking);
  const double rest = std::max(actual.column_squares.sum() - values.sum(), kLeastNoise * values(0));
  const double common = std::sqrt(1 + std::max(lacking.sum() - gains.sum(), 0.0) / rest);
  const Vector extra = (1 + gains.array() / values).sqrt() - common;

  const Sample all(filled.rows());
  Matrix rows = all_rows(runtime, *filled.standardized(all, expected.normalized));
  const Matrix scores = product(runtime, rows, vectors) * extra.asDiagonal();
  rows *= common;
  multiply(runtime, scores, vectors.transpose(), rows, Update::kAdd);
  for (Index j = 0; j < rows.cols(); ++j) rows.col(j) = rows.col(j).array() / factor(j) + center(j);
  return rows;
}

}  // namespace

Imputation::Imputation(Runtime& runtime, const Source& source, Prepared observed,
                       Preprocessing options, std::optional<Index> rank)
    : source_(source), observed_(std::move(observed)), options_(std::move(options)) {
  find_columns();
  if (rank) {
    maximize(runtime, *rank);
    return;
  }
  const ChosenColumns varying(source_, varying_);
  const Sample& sample = observed_.sample;
  const double size = observed_.count * (options_.frequency_weights ? 1 : sample.efficiency()) -
                      static_cast<double>(source_.covariate_rank());
  double least = kInfinity;
  for (const Index j : varying_) least = std::min(least, observed_.summaries[j].weight);
  if (supports_any_matrix(runtime, varying, sample, size,
                          least / sample.weight({0, sample.size()}))) {
    try {
      maximize(runtime, varying.cols());
      return;
    } catch (const Failure& failure) {
      if (std::string_view(failure.what()) != "em_unsettled") throw;
    }
  }
  maximize(runtime, rank_above_noise(runtime, varying, sample, columns_.center, options_, size));
}

Imputation::Imputation(Runtime& runtime, const Imputation& earlier, Prepared observed,
                       Preprocessing options)
    : source_(earlier.source_), observed_(std::move(observed)), options_(std::move(options)) {
  find_columns();
  const NormalModel& model = earlier.fit_.model;
  maximize(runtime, model.rank, varying_ == earlier.varying_ ? &model : nullptr);
}

void Imputation::find_columns() {
  const std::vector<ColumnSummary>& summaries = observed_.summaries;
  means_.resize(source_.cols());
  for (Index j = 0; j < source_.cols(); ++j) {
    const ColumnSummary& column = summaries[j];
    means_(j) = column.mean();
    if (column.high - column.low > kRoundingRange * std::abs(means_(j))) varying_.push_back(j);
  }
  if (varying_.size() < 2 || observed_.sample.size() < 3) throw Failure("too_small_to_impute");
  const auto count = static_cast<Index>(varying_.size());
  columns_ = {Vector(count), Vector(count)};
  for (Index v = 0; v < count; ++v) {
    const ColumnSummary& column = summaries[varying_[v]];
    columns_.center(v) = column.mean();
    columns_.factor(v) = std::sqrt(column.weight) / column.spread;
  }
}

void Imputation::maximize(Runtime& runtime, Index rank, const NormalModel* start) {
  const ChosenColumns varying(source_, varying_);
  rank = std::min({rank, varying.cols() - 1, observed_.sample.size() - 2});
  fit_ = maximize_likelihood(runtime, varying, observed_.sample, columns_,
                             {rank, kMostEmIterations, kLeastNoise, start});
}

// A constant column has no loadings, so it is filled with its one value.
Imputer Imputation::imputer() const {
  const NormalModel& model = fit_.model;
  Imputer imputer{{means_, Vector::Ones(source_.cols())},
                  Matrix::Zero(source_.cols(), model.rank),
                  model.shrinkage()};
  for (Index v = 0; v < model.mean.size(); ++v) {
    const Index j = varying_[v];
    imputer.columns.center(j) += model.mean(v) / columns_.factor(v);
    imputer.columns.factor(j) = columns_.factor(v);
    imputer.vectors.row(j) = model.pairs.vectors.row(v).head(model.rank);
  }
  return imputer;
}

Matrix Imputation::expected_covariance(Runtime& runtime) const {
  if (fit_.covariance.size() == 0) {
    IncompleteRows rows(runtime, ChosenColumns(source_, varying_), observed_.sample, columns_);
    return covariance_of(rows.expect(runtime, fit_.model).moments);
  }
  Matrix covariance = fit_.covariance;
  const auto& [values, vectors] = fit_.model.pairs;
  for (Index j = vectors.cols() - 1; j >= 0 && values(j) < kLeastNoise; --j)
    covariance -= values(j) * vectors.col(j).lazyProduct(vectors.col(j).transpose());
  return covariance;
}

Estimate Imputation::estimate(Runtime& runtime) const {
  if (!has_partial_rows(observed_)) return {observed_, &source_};
  const Index p = source_.cols();
  const Sample& sample = observed_.sample;
  const bool wide = observed_.count < static_cast<double>(p);
  const Matrix covariance = wide ? Matrix() : expected_covariance(runtime);
  const Vector sds = (wide ? fit_.variances : Vector(covariance.diagonal())).cwiseSqrt();

  const double weight = sample.weight({0, sample.size()});
  Moments moments{0, weight, means_, Vector::Zero(p), Vector::Zero(p), {}};
  for (Index v = 0; v < sds.size(); ++v) {
    moments.remainder(varying_[v]) = fit_.model.mean(v) / columns_.factor(v);
    moments.spread(varying_[v]) = sds(v) / columns_.factor(v) * std::sqrt(weight);
  }
  std::vector<ColumnSummary> summaries(p);
  for (Index j = 0; j < p; ++j) summaries[j] = moments.column(j);
  Estimate result{standardize(sample, summaries, options_)};
  result.prepared.audit = observed_.audit;
  result.prepared.summaries = observed_.summaries;

  if (wide) {
    result.imputed = std::make_unique<StoredRows>(stretched_rows(
        runtime, *fill_missing(runtime, source_, imputer()), result.prepared, fit_.model.rank));
    result.rows = result.imputed.get();
  } else {
    moments.correlation.setZero(p, p);
    for (Index v = 0; v < sds.size(); ++v) {
      for (Index u = 0; u < sds.size(); ++u)
        moments.correlation(varying_[u], varying_[v]) = covariance(u, v) / (sds(u) * sds(v));
    }
    result.stored = moment_gram(moments, result.prepared);
  }
  return result;
}

}  // namespace briskpca
