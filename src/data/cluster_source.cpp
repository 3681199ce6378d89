#include "data/cluster_source.h"

#include <array>

namespace briskpca {
namespace {

// A level that holds less of a column's sum of squares than this has only rounding error, which
// scaling would turn into a variable. It is made exactly constant.
constexpr double kLeastLevelShare = 1e-12;

// The rows of a cluster add to one sum, each waiting for the last. Other columns fill that time.
constexpr Index kSummedTogether = 4;
using Sums = Eigen::Array<double, kSummedTogether, 1>;

}  // namespace

const double* ClusterSource::read(Index column, const Sample& sample, Range members,
                                  double* scratch) const {
  const double* x = base_->read(column, sample, members, scratch);
  const double* offsets = offsets_.data + column;
  const Index step = offsets_.col_step;
  const double keep = keep_[column];
  const auto shift = [&](const auto& row_of) {
#pragma GCC unroll 8
    for (Index i = 0; i < members.size; ++i)
      scratch[i] = keep * x[i] + offsets[step * (clusters_[row_of(members.begin + i)] - 1)];
  };
  if (const int* rows = sample.rows(); rows != nullptr) {
    shift([rows](Index i) { return rows[i]; });
  } else {
    shift([](Index i) { return i; });
  }
  return scratch;
}

ClusterSplit split_by_cluster(Runtime& runtime, const Source& source, const int* clusters,
                              const Preprocessing& options, bool within, View offsets) {
  const Index p = source.cols();
  Batch batch = read_batch(runtime, source, options);
  const Sample complete(source.rows(), nullptr,
                        batch.audit ? batch.audit->incomplete : std::vector<std::uint8_t>{});
  const Index n = complete.size();
  ClusterSplit split{Vector::Constant(p, within ? 1 : 0), Vector::Zero(p),
                     std::vector<std::uint8_t>(p), Vector::Zero(offsets.cols()),
                     std::move(batch.summaries)};

  // Each row's cluster, and its share of that cluster's weight.
  std::vector<int> homes(n);
  Vector shares(n);
  Vector counts = split.weights;
  for (Index i = 0; i < n; ++i) {
    const Index row = complete.row(i);
    homes[i] = clusters[row] - 1;
    shares(i) = options.weights != nullptr ? options.weights[row] : 1;
    split.weights(homes[i]) += shares(i);
    counts(homes[i]) += 1;
  }
  for (Index i = 0; i < n; ++i) {
    const double total = split.weights(homes[i]);
    shares(i) = total > 0 ? shares(i) / total : 1 / counts(homes[i]);
  }
  const Vector roots = (split.weights / batch.sample.largest_weight()).cwiseSqrt();

  const Blocks groups(p, kSummedTogether);
  runtime.for_each(groups.count(), volume(n, p, 8), [&](Index g) {
    const Range group = groups[g];
    // A short group repeats its last column.
    const auto column_of = [&](Index k) { return std::min(group.begin + k, group.end() - 1); };
    Sums centers = Sums::Zero();
    Sums spreads = Sums::Zero();
    for (Index k = 0; k < kSummedTogether && !split.summaries.empty(); ++k) {
      centers(k) = split.summaries[column_of(k)].mean();
      spreads(k) = split.summaries[column_of(k)].spread;
    }
    Buffer buffers[2];
    Eigen::Map<Eigen::Array<double, kSummedTogether, Eigen::Dynamic>> means(
        buffers[0].reserve(kSummedTogether * offsets.cols()), kSummedTogether, offsets.cols());
    means.setZero();
    Map scratch = scratch_matrix(buffers[1], std::min(kChunk, n), kSummedTogether);
    std::array<const double*, kSummedTogether> x{};
    for (const Range chunk : Blocks(n, kChunk)) {
      for (Index k = 0; k < kSummedTogether; ++k)
        x[k] = source.read(column_of(k), complete, chunk, scratch.col(k).data());
      for (Index i = 0; i < chunk.size; ++i) {
        const Sums row(x[0][i], x[1][i], x[2][i], x[3][i]);
        means.col(homes[chunk.begin + i]) += shares(chunk.begin + i) * (row - centers);
      }
    }

    const Sums factors = (spreads > 0).select(spreads.inverse(), 0);
    Sums between = Sums::Zero();
    for (Index c = 0; c < means.cols(); ++c)
      between += (means.col(c) * factors * roots(c)).square();
    for (Index k = 0; k < group.size; ++k) {
      split.between(group.begin + k) = between(k);
      if (spreads(k) > 0 && (within ? 1 - between(k) : between(k)) < kLeastLevelShare) {
        split.flat[group.begin + k] = 1;
        split.keep(group.begin + k) = 0;
        means.row(k).setConstant(within ? -centers(k) : 0);
      }
    }
    for (Index c = 0; c < means.cols(); ++c) {
      const Sums offset = (within ? -1 : 1) * (means.col(c) + centers);
      std::copy_n(offset.data(), group.size, &offsets(group.begin, c));
    }
  });
  return split;
}

}  // namespace briskpca
