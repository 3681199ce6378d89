#include "covariance/pairwise.h"

#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <utility>

#include "core/failure.h"
#include "covariance/pairwise_sums.h"
#include "data/observed.h"

namespace briskpca {
namespace {

// A pair's variance below this share of its mean square is rounding error.
constexpr double kLeastVariance = 1e-12;

// What is left of a total after the rows with missing values come off has lost at most five bits,
// down to this share.
constexpr double kLeastRemainder = 1.0 / 32;

bool remainders_are_accurate(const PairSums& sums, Index p, Index j, bool correlate) {
  const auto holds = [&](PairTerm term, Index i) {
    return sums.over_pair(term, i, j) >= kLeastRemainder * sums.total(term, i);
  };
  for (Index i = 0; i < p; ++i) {
    if (!holds(PairTerm::kWeight, i) || (correlate && !holds(PairTerm::kSquare, i))) return false;
  }
  return true;
}

PairSums sum_pairs(Runtime& runtime, const Source& source, const Prepared& prepared,
                   const Audit& audit, bool correlate) {
  const Index p = source.cols();
  const Index terms = prepared.sample.weighted() ? 4 : (correlate ? 3 : 2);
  std::vector<std::uint8_t> lists_missing(p);
  for (Index j = 0; j < p; ++j) lists_missing[j] = 2 * audit.missing[j] <= source.rows() ? 1 : 0;
  {
    PairSums sums(runtime, source, prepared, terms, lists_missing);
    const std::vector<Index> cancelling = which(p, [&](Index j) {
      return lists_missing[j] != 0 && !remainders_are_accurate(sums, p, j, correlate);
    });
    if (cancelling.empty()) return sums;
    for (const Index j : cancelling) lists_missing[j] = 0;
  }
  return {runtime, source, prepared, terms, lists_missing};
}

// The rows that two standardised columns share.
struct Pair {
  double rows;
  double weight;
  double cross;  // About their own means.
};

// `variation(i, j)` is the sum of squares of column i in the pair, and one whose rounding it has.
template <class PairAt, class Variation>
PairwiseCovariance combine_pairs(const Prepared& prepared, const Preprocessing& options,
                                 const PairAt& pair_at, const Variation& variation) {
  const Index p = prepared.scale.size();
  PairwiseCovariance result{Matrix(p, p), kInfinity};
  for (Index j = 0; j < p; ++j) {
    for (Index i = j; i < p; ++i) {
      const auto [rows, weight, cross] = pair_at(i, j);
      const double count = options.count(prepared.sample, weight, rows);
      if (rows < 2 || count <= 1) throw Failure("no_overlap", {j, i});
      result.smallest_count = std::min(result.smallest_count, count);
      const auto squares = [&](Index a, Index b) {
        const auto [centered, whole] = variation(a, b);
        if (centered <= kLeastVariance * whole) throw Failure("no_overlap", {j, i});
        return centered;
      };
      result.matrix(i, j) =
          options.scale.estimated
              ? cross / std::sqrt(squares(i, j) * squares(j, i))
              : cross * prepared.denominator / options.denominator(prepared.sample, weight, rows);
    }
  }
  mirror_lower(result.matrix);
  return result;
}

}  // namespace

PairwiseCovariance pairwise_covariance(Runtime& runtime, const Source& source,
                                       const Prepared& prepared, const Preprocessing& options) {
  if (!prepared.audit) throw std::logic_error("Pairwise sums need an audit of the missing values.");
  const PairSums sums =
      sum_pairs(runtime, source, prepared, *prepared.audit, options.scale.estimated);
  const auto pair_at = [&](Index i, Index j) {
    const double weight = sums.over_pair(PairTerm::kWeight, i, j);
    return Pair{prepared.sample.weighted() ? sums.over_pair(PairTerm::kRow, i, j) : weight, weight,
                sums.cross(i, j) - sums.over_pair(PairTerm::kValue, i, j) *
                                       sums.over_pair(PairTerm::kValue, j, i) / weight};
  };
  return combine_pairs(prepared, options, pair_at, [&](Index i, Index j) {
    const double squares = sums.over_pair(PairTerm::kSquare, i, j);
    const double sum = sums.over_pair(PairTerm::kValue, i, j);
    return std::pair{squares - sum * sum / sums.over_pair(PairTerm::kWeight, i, j), squares};
  });
}

Prepared prepare_pairs(const PairMoments& pairs, const Preprocessing& options) {
  const Index p = pairs.rows.cols();
  std::vector<ColumnSummary> summaries(p);
  std::vector<Index> counts(p);
  for (Index j = 0; j < p; ++j) {
    summaries[j] = summary_of_moments(pairs.mean(j, j), 0, pairs.weight(j, j),
                                      std::sqrt(std::max(pairs.squares(j, j), 0.0)));
    counts[j] = static_cast<Index>(pairs.rows(j, j));
  }
  return standardize_observed(Sample(0), std::move(summaries), counts, options,
                              pairs.weight.maxCoeff(), pairs.rows.maxCoeff());
}

PairwiseCovariance pairwise_covariance(const PairMoments& pairs, const Prepared& prepared,
                                       const Preprocessing& options) {
  const Vector& factor = prepared.normalized.factor;
  const auto pair_at = [&](Index i, Index j) {
    return Pair{pairs.rows(i, j), pairs.weight(i, j), pairs.cross(i, j) * factor(i) * factor(j)};
  };
  return combine_pairs(prepared, options, pair_at, [&](Index i, Index j) {
    return std::pair{pairs.squares(i, j) * factor(i) * factor(i),
                     pairs.squares(i, i) * factor(i) * factor(i)};
  });
}

PairMoments pair_moments(Runtime& runtime, const Source& source, const Sample& sample,
                         const Audit& audit) {
  const Index p = source.cols();
  const Matrix zero = Matrix::Zero(p, p);
  PairMoments moments{zero, zero, zero, zero, zero};
  if (sample.size() == 0) return moments;
  Vector centers(p);
  const std::vector<ColumnSummary> summaries = summarize_observed(runtime, source, sample);
  for (Index j = 0; j < p; ++j) centers(j) = summaries[j].mean();
  const Prepared centred{sample, {}, {centers, Vector::Ones(p)}, {}, 1, 0, 0, true, {}};
  const PairSums sums = sum_pairs(runtime, source, centred, audit, true);
  const double unit = sample.largest_weight();
  for (Index j = 0; j < p; ++j) {
    for (Index i = 0; i < p; ++i) {
      const double weight = sums.over_pair(PairTerm::kWeight, i, j);
      moments.rows(i, j) = sample.weighted() ? sums.over_pair(PairTerm::kRow, i, j) : weight;
      if (moments.rows(i, j) == 0) continue;
      const double shift = sums.over_pair(PairTerm::kValue, i, j) / weight;
      const auto about_means = [&](double products, Index a, Index b) {
        return unit * (products - shift * sums.over_pair(PairTerm::kValue, a, b));
      };
      moments.weight(i, j) = unit * weight;
      moments.mean(i, j) = centers(i) + shift;
      moments.squares(i, j) = about_means(sums.over_pair(PairTerm::kSquare, i, j), i, j);
      moments.cross(i, j) = about_means(sums.cross(std::max(i, j), std::min(i, j)), j, i);
    }
  }
  return moments;
}

}  // namespace briskpca
