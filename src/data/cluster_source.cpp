#include "data/cluster_source.h"

namespace briskpca {
namespace {

// A level that holds less of a column's sum of squares than this has only rounding error, which
// scaling would turn into a variable. It is made exactly constant.
constexpr double kLeastLevelShare = 1e-12;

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
                     Vector::Zero(offsets.cols()), std::move(batch.summaries)};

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

  const auto fill_column = [&](Index j, Eigen::Ref<Vector> means) {
    const ColumnSummary column = split.summaries.empty() ? ColumnSummary{} : split.summaries[j];
    const double center = column.mean();
    means.setZero();
    double* sums = means.data();
    std::vector<double> scratch(std::min(kChunk, n));
    for (const Range chunk : Blocks(n, kChunk)) {
      const double* x = source.read(j, complete, chunk, scratch.data());
#pragma GCC unroll 4
      for (Index i = 0; i < chunk.size; ++i)
        sums[homes[chunk.begin + i]] += shares(chunk.begin + i) * (x[i] - center);
    }
    const bool varies = column.spread > 0;
    if (varies)
      split.between(j) = simd().sum_squares(sums, means.size(), 0, 1 / column.spread, roots.data());
    if (varies && (within ? 1 - split.between(j) : split.between(j)) < kLeastLevelShare) {
      split.keep(j) = 0;
      means.setConstant(within ? 0 : center);
    } else {
      means = (within ? -1 : 1) * (means.array() + center);
    }
  };
  // A task fills a cache line of each cluster.
  const Blocks groups(p, 8);
  runtime.for_each(groups.count(), volume(n, p, 8), [&](Index g) {
    Buffer buffer;
    Map means = scratch_matrix(buffer, offsets.cols(), groups[g].size);
    for (Index j = 0; j < means.cols(); ++j) fill_column(groups[g].begin + j, means.col(j));
    copy(operand(means).transposed(), offsets.middleRows(groups[g].begin, groups[g].size));
  });
  return split;
}

}  // namespace briskpca
