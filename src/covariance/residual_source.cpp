#include "covariance/residual_source.h"

#include <array>
#include <utility>

#include "core/failure.h"
#include "covariance/regression.h"

namespace briskpca {
namespace {

// Covariates are read this many at a time, in runs of this many rows.
constexpr Index kCovariateGroup = 4;
constexpr Index kCovariateRun = 512;

// Factors share a lookup while it stays within this many entries.
constexpr Index kMostLookedUp = 65536;

}  // namespace

ResidualSource::ResidualSource(SharedSource base, SharedSource covariates, Effects effects)
    : Source(base->rows(), base->cols()),
      base_(std::move(base)),
      covariates_(std::move(covariates)) {
  const Index q = covariates_->cols();
  if (effects.slopes.rows() != q || effects.slopes.cols() != cols() || effects.centers.size() != q)
    throw Failure("damaged_fit");
  rank_ = (effects.slopes.array() != 0).rowwise().any().count();
  for (const Factor& factor : covariates_->factors()) {
    const Range own = factor.columns;
    const auto slopes = effects.slopes.middleRows(own.begin, own.size);
    const Eigen::RowVectorXd average =
        effects.centers.segment(own.begin, own.size).transpose().lazyProduct(slopes);
    add_factor(factor, (-slopes).rowwise() + average);
  }
  numbers_ = number_columns(*covariates_);
  centers_.resize(static_cast<Index>(numbers_.size()));
  steps_.resize(centers_.size(), cols());
  for (Index k = 0; k < centers_.size(); ++k) {
    centers_(k) = effects.centers(numbers_[k]);
    steps_.row(k) = -effects.slopes.row(numbers_[k]);
  }
}

void ResidualSource::add_factor(const Factor& factor, const Matrix& steps) {
  const Index count = steps.rows();
  const Index most = std::min(kMostLookedUp, rows());
  if (lookups_.empty() || lookups_.back().steps.size() * count > most)
    lookups_.push_back({std::vector<int>(rows(), 1), Matrix::Zero(2, cols())});
  Lookup& lookup = lookups_.back();
  const Index before = lookup.steps.rows() - 1;
  Matrix crossed(1 + before * count, cols());
  crossed.row(0).setConstant(kNaN);
  for (Index c = 0; c < count; ++c) {
    crossed.middleRows(1 + c * before, before) =
        lookup.steps.bottomRows(before).rowwise() + steps.row(c);
  }
  lookup.steps = std::move(crossed);
  for (Index i = 0; i < rows(); ++i) {
    int& code = lookup.codes[i];
    const Index category = factor.category(i);
    code = code == 0 || category == count ? 0 : code + static_cast<int>(category * before);
  }
}

const double* ResidualSource::read(Index column, const Sample& sample, Range members,
                                   double* scratch) const {
  const double* x = base_->read(column, sample, members, scratch);
  for (const Lookup& lookup : lookups_) {
    const double* steps = lookup.steps.col(column).data();
    const int* codes = lookup.codes.data();
    const auto add = [&](const auto& row_of) {
#pragma GCC unroll 8
      for (Index i = 0; i < members.size; ++i)
        scratch[i] = x[i] + steps[codes[row_of(members.begin + i)]];
    };
    if (const int* rows = sample.rows(); rows != nullptr) {
      add([rows](Index i) { return rows[i]; });
    } else {
      add([](Index i) { return i; });
    }
    x = scratch;
  }
  if (x != scratch) std::copy_n(x, members.size, scratch);

  std::array<std::array<double, kCovariateRun>, kCovariateGroup> room;  // NOLINT: filled by read()
  std::array<const double*, kCovariateGroup> z{};
  for (const Range run : Blocks(members, kCovariateRun, 8)) {
    for (const Range group : Blocks(centers_.size(), kCovariateGroup, kCovariateGroup)) {
      for (Index k = 0; k < group.size; ++k)
        z[k] = covariates_->read(numbers_[group.begin + k], sample, run, room[k].data());
      simd().thin_product({z.data(), z.data(), &centers_(group.begin), run.size, group.size},
                          {&steps_(group.begin, column), group.size, 1, 1, 1},
                          {scratch + (run.begin - members.begin), 0, Update::kAdd, Part::kAll});
    }
  }
  return scratch;
}

std::unique_ptr<Source> ResidualSource::refitted(Runtime& runtime, const Spec& spec) const {
  return std::make_unique<ResidualSource>(base_, covariates_,
                                          regress(runtime, base_, covariates_, spec).effects);
}

}  // namespace briskpca
