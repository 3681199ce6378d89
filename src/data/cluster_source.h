// The part of the data that lies within clusters of rows, or between them.
#pragma once

#include <memory>
#include <utility>

#include "data/moments.h"

namespace briskpca {

// Column j becomes keep(j) * x + offsets(j, cluster): the deviation from the cluster's mean, or
// that mean. A missing value stays missing.
class ClusterSource final : public Source {
 public:
  // `clusters` numbers each row's cluster from 1. All the arrays must outlive the source.
  ClusterSource(std::unique_ptr<Source> base, const int* clusters, const double* keep,
                Operand offsets)
      : Source(base->rows(), base->cols()),
        base_(std::move(base)),
        clusters_(clusters),
        keep_(keep),
        offsets_(offsets) {}

  const double* read(Index column, const Sample& sample, Range members,
                     double* scratch) const override;
  const void* address(Index column, Index row) const override {
    return base_->address(column, row);
  }

 private:
  std::unique_ptr<Source> base_;
  const int* clusters_;
  const double* keep_;
  Operand offsets_;
};

struct ClusterSplit {
  Vector keep;
  Vector between;                        // By column, the share of its sum of squares.
  std::vector<std::uint8_t> flat;        // By column, whether it varies, but not at this level.
  Vector weights;                        // By cluster, that of its complete rows.
  std::vector<ColumnSummary> summaries;  // Of the complete rows, before the split.
};

// Fills `offsets`, which has one column per cluster, from the weighted means of the complete rows.
// A cluster without weight gets its plain means, so that its rows can still be scored.
ClusterSplit split_by_cluster(Runtime& runtime, const Source& source, const int* clusters,
                              const Preprocessing& options, bool within, View offsets);

}  // namespace briskpca
