#include "covariance/incomplete_rows.h"

#include <cmath>
#include <tuple>

#include "core/failure.h"
#include "covariance/posteriors.h"
#include "data/rows.h"
#include "linalg/panel_product.h"
#include "linalg/slices.h"

namespace briskpca {
namespace {

constexpr Index kRowsInCache = 240;

struct MissingPattern {
  Index count = 0;
  std::uint64_t hash = 0;
  Index member = 0;

  bool operator<(const MissingPattern& other) const {
    return std::tie(count, hash, member) < std::tie(other.count, other.hash, other.member);
  }
};

// Those of the incomplete members, with equal ones together.
std::vector<MissingPattern> sorted_patterns(Runtime& runtime, const Source& source,
                                            const Sample& sample) {
  std::vector<MissingPattern> patterns(sample.size());
  const Blocks chunks(sample.size(), kChunk);
  runtime.for_each(chunks.count(), volume(sample.size(), source.cols(), 8), [&](Index c) {
    const Range chunk = chunks[c];
    std::vector<double> scratch(chunk.size);
    std::vector<int> positions(chunk.size);
    Generator generator;
    for (Index j = 0; j < source.cols(); ++j) {
      const std::uint64_t key = generator.bits();
      const int count = simd().list_positions(source.read(j, sample, chunk, scratch.data()),
                                              static_cast<int>(chunk.size), true, positions.data());
      for (int g = 0; g < count; ++g) {
        const Index i = chunk.begin + positions[g];
        patterns[i] = {patterns[i].count + 1, patterns[i].hash ^ key, i};
      }
    }
  });
  const auto complete = [](const MissingPattern& pattern) { return pattern.count == 0; };
  patterns.erase(std::remove_if(patterns.begin(), patterns.end(), complete), patterns.end());
  std::sort(patterns.begin(), patterns.end());
  return patterns;
}

// sums += the lower triangle of the products of the columns of `rows`.
void add_products(Operand rows, View sums) {
  if (rows.cols > 0) multiply_panels(rows, rows.transposed(), sums, Update::kAdd, Part::kLower);
}

}  // namespace

IncompleteRows::IncompleteRows(Runtime& runtime, const Source& source, const Sample& sample,
                               const Standardization& columns)
    : p_(source.cols()), weight_(sample.weight({0, sample.size()})), starts_(1) {
  std::vector<Index> places(sample.size(), -1);
  for (const MissingPattern& pattern : sorted_patterns(runtime, source, sample)) {
    places[pattern.member] = static_cast<Index>(starts_.size()) - 1;
    starts_.push_back(starts_.back() + pattern.count);
  }
  const Index height = round_up(p_ + 1, simd().lanes);
  rows_ = large_matrix(height, static_cast<Index>(starts_.size()) - 1);
  missing_.resize(starts_.back());
  complete_.resize(height, height);

  const std::unique_ptr<Operator> a = source.standardized(sample, columns);
  const Blocks slices = cut_slices(sample.size(), kRowsInCache, complete_.size(), 8);
  PartialSums sums(complete_, slices.count());
  runtime.for_each(slices.count(), volume(sample.size(), p_, p_ + 16), [&](Index s) {
    sums[s].setZero();
    Matrix panel(kRowsInCache, p_);
    Matrix block = Matrix::Zero(height, kRowsInCache);
    std::vector<int> positions(height);
    for (const Range rows : Blocks(slices[s], kRowsInCache, 8)) {
      copy_rows(*a, rows, panel.topRows(rows.size));
      copy(operand(panel.topRows(rows.size)).transposed(), block.topLeftCorner(p_, rows.size));
      Index complete = 0;
      for (Index i = 0; i < rows.size; ++i) {
        double* row = block.col(i).data();
        row[p_] = sample.weighted() ? *sample.roots(rows.begin + i) : 1;
        const Index place = places[rows.begin + i];
        if (place < 0) {
          block.col(complete++) = block.col(i);
          continue;
        }
        const int count = simd().list_positions(row, static_cast<int>(p_), true, positions.data());
        std::copy_n(positions.data(), count, &missing_[starts_[place]]);
        simd().zero_missing(row, height, false);
        rows_.col(place) = block.col(i);
      }
      add_products(operand(block.leftCols(complete)), sums[s]);
      runtime.checkpoint();
    }
  });
  sums.add_up(runtime);
}

// Adds the expected products of some rows to `sums`. Returns the weighted sum of their log
// determinants, less what as many complete rows would have, and of a constant per missing value.
template <class Posterior>
double IncompleteRows::absorb(Runtime& runtime, Posterior posterior, Range slice, View sums) {
  double deviance = 0;
  for (const Range rows : Blocks(slice, kRowsInCache)) {
    for (Index i = rows.begin; i < rows.end();) {
      const int* missing = &missing_[starts_[i]];
      const Index count = starts_[i + 1] - starts_[i];
      const double log_determinant = posterior.condition(missing, count);
      double weight = 0;
      do {
        posterior.fill(missing, count, rows_.col(i).data());
        weight += rows_(p_, i) * rows_(p_, i);
      } while (++i < rows.end() && starts_[i + 1] - starts_[i] == count &&
               std::equal(missing, missing + count, &missing_[starts_[i]]));
      for (Index b = 0; b < count; ++b) {
        double* column = sums.col(missing[b]).data();
        for (Index a = b; a < count; ++a) column[missing[a]] += weight * posterior.covariance(a, b);
      }
      deviance -= weight * (log_determinant + static_cast<double>(count) * (1 + kLogTwoPi));
    }
    add_products(operand(rows_.middleCols(rows.begin, rows.size)), sums);
    runtime.checkpoint();
  }
  return deviance;
}

template <class Posterior>
double IncompleteRows::absorb_all(Runtime& runtime, const Posterior& posterior, Matrix& moments) {
  const Blocks slices = cut_slices(rows_.cols(), kRowsInCache, moments.size(), 16);
  PartialSums sums(moments, slices.count());
  Vector deviances = Vector::Zero(slices.count());
  runtime.for_each(slices.count(), volume(rows_.cols(), p_, p_ + 100), [&](Index s) {
    if (s > 0) sums[s].setZero();
    deviances(s) = absorb(runtime, posterior, slices[s], sums[s]);
  });
  sums.add_up(runtime);
  return deviances.sum();
}

// With K the inverse of the model's covariance matrix, a row that lacks m values has the deviance
// of a complete row, (x - mean)' K (x - mean) + log det(2 pi K^-1), averaged over those values,
// less m + log det(2 pi C) for their covariance matrix C. So it follows from the expected moments.
Expectation IncompleteRows::expect(Runtime& runtime, const NormalModel& model) {
  Matrix moments = complete_;
  const double incomplete =
      model.pairs.vectors.cols() == p_
          ? absorb_all(runtime, PrecisionPosterior(runtime, model, rows_.rows()), moments)
          : absorb_all(runtime, LatentPosterior(model, rows_.rows()), moments);
  moments = moments.topLeftCorner(p_ + 1, p_ + 1).eval();
  mirror_lower(moments);
  moments /= weight_;

  const Vector mean = moments.col(p_).head(p_);
  const Vector shift = mean - model.mean;
  const Matrix squares = moments.topLeftCorner(p_, p_) - mean.lazyProduct(mean.transpose()) +
                         shift.lazyProduct(shift.transpose());
  const auto vectors = model.pairs.vectors.leftCols(model.rank);
  const Vector along = product(runtime, squares, vectors).cwiseProduct(vectors).colwise().sum();
  const auto values = model.pairs.values.head(model.rank).array().max(model.noise);
  const double complete = (squares.trace() - along.sum()) / model.noise +
                          (along.array() / values + (values / model.noise).log()).sum() +
                          static_cast<double>(p_) * (kLogTwoPi + std::log(model.noise));
  const double deviance = weight_ * complete + incomplete;
  if (!std::isfinite(deviance)) throw Failure("no_noise");
  const double rounding =
      64 * kEpsilon * weight_ * (squares.trace() / model.noise + std::abs(complete));
  return {std::move(moments), -deviance / 2, rounding};
}

}  // namespace briskpca
