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

}  // namespace

ResidualSource::ResidualSource(std::shared_ptr<const Source> base, Covariates covariates,
                               Effects effects)
    : Source(base->rows(), base->cols()),
      base_(std::move(base)),
      covariates_(std::move(covariates)) {
  const Index q = covariates_.columns->cols();
  if (effects.slopes.rows() != q || effects.slopes.cols() != cols() || effects.centers.size() != q)
    throw Failure("damaged_fit");
  std::vector<std::uint8_t> looked_up(q);
  for (const auto& [codes, own] : covariates_.factors) {
    std::fill_n(looked_up.begin() + own.begin, own.size, 1);
    const auto slopes = effects.slopes.middleRows(own.begin, own.size);
    const Eigen::RowVectorXd average =
        effects.centers.segment(own.begin, own.size).transpose().lazyProduct(slopes);
    Matrix& lookup = lookups_.emplace_back(own.size + 1, cols());
    lookup.row(0).setConstant(kNaN);
    lookup.bottomRows(own.size) = (-slopes).rowwise() + average;
  }
  numbers_ = which(q, [&](Index k) { return looked_up[k] == 0; });
  centers_.resize(static_cast<Index>(numbers_.size()));
  steps_.resize(centers_.size(), cols());
  for (Index k = 0; k < centers_.size(); ++k) {
    centers_(k) = effects.centers(numbers_[k]);
    steps_.row(k) = -effects.slopes.row(numbers_[k]);
  }
}

const double* ResidualSource::read(Index column, const Sample& sample, Range members,
                                   double* scratch) const {
  const double* x = base_->read(column, sample, members, scratch);
  for (std::size_t f = 0; f < lookups_.size(); ++f, x = scratch) {
    const double* lookup = lookups_[f].col(column).data();
    const int* codes = covariates_.factors[f].codes;
    const auto add = [&](const auto& row_of) {
#pragma GCC unroll 8
      for (Index i = 0; i < members.size; ++i)
        scratch[i] = x[i] + lookup[std::max(codes[row_of(members.begin + i)], 0)];
    };
    if (const int* rows = sample.rows(); rows != nullptr) {
      add([rows](Index i) { return rows[i]; });
    } else {
      add([](Index i) { return i; });
    }
  }
  if (x != scratch) std::copy_n(x, members.size, scratch);

  std::array<std::array<double, kCovariateRun>, kCovariateGroup> room;  // NOLINT: filled by read()
  std::array<const double*, kCovariateGroup> z{};
  for (const Range run : Blocks(members, kCovariateRun, 8)) {
    for (const Range group : Blocks(centers_.size(), kCovariateGroup, kCovariateGroup)) {
      for (Index k = 0; k < group.size; ++k)
        z[k] = covariates().read(numbers_[group.begin + k], sample, run, room[k].data());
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
