#include "resampling/random_signs.h"

#include <array>

namespace briskpca {
namespace {

constexpr Index kByte = 8;
using SignRun = Eigen::Array<double, kByte, 1>;

// The signs that each byte stands for, from its lowest bit.
constexpr auto kSignRuns = [] {
  std::array<std::array<double, kByte>, 256> runs{};
  for (unsigned byte = 0; byte < runs.size(); ++byte) {
    for (unsigned bit = 0; bit < kByte; ++bit) runs[byte][bit] = ((byte >> bit) & 1U) != 0 ? -1 : 1;
  }
  return runs;
}();

Index sign_count(const Matrix& values, const std::vector<int>& clusters) {
  return clusters.empty() ? values.rows() : 1 + *std::max_element(clusters.begin(), clusters.end());
}

}  // namespace

RandomSigns::RandomSigns(const Matrix& values, const std::vector<int>& clusters,
                         const std::vector<int>& variables, Generator& generator)
    : Source(values.rows(), values.cols()),
      values_(values),
      clusters_(clusters),
      variables_(variables),
      stride_(ceil_div(sign_count(values, clusters), kByte)),
      bits_(round_up(stride_ * values.cols(), kByte)) {
  for (std::size_t i = 0; i < bits_.size(); i += kByte) {
    const std::uint64_t word = generator.bits();
#pragma GCC unroll 8
    for (unsigned byte = 0; byte < kByte; ++byte)
      bits_[i + byte] = static_cast<std::uint8_t>(word >> (kByte * byte));
  }
}

const double* RandomSigns::read(Index column, const Sample& sample, Range members,
                                double* scratch) const {
  const double* x = values_.col(column).data();
  const std::uint8_t* bits = &bits_[(variables_.empty() ? column : variables_[column]) * stride_];
  const auto one_by_one = [&](Index first, Index end) {
    for (Index i = first; i < end; ++i) {
      const Index row = sample.row(i);
      const std::size_t unit = clusters_.empty() ? row : clusters_[row];
      scratch[i - members.begin] = x[row] * kSignRuns[bits[unit / kByte]][unit % kByte];
    }
  };
  Index i = members.begin;
  if (clusters_.empty() && sample.has_every_row()) {
    const double* next = values_.col((column + 1) % cols()).data();
    i = std::min(round_up(i, kByte), members.end());
    one_by_one(members.begin, i);
    for (; i + kByte <= members.end(); i += kByte) {
      __builtin_prefetch(next + i, 0, 2);
      SignRun::Map(scratch + (i - members.begin)) =
          SignRun::Map(x + i) * SignRun::Map(kSignRuns[bits[i / kByte]].data());
    }
  }
  one_by_one(i, members.end());
  return scratch;
}

}  // namespace briskpca
