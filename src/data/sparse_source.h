#pragma once

#include <vector>

#include "data/source.h"

namespace briskpca {

// Compressed sparse columns, with the rows of each column in ascending order.
struct SparseColumns {
  const int* starts;
  const int* rows;
  const double* values;
};

// The entries of a sparse matrix that lie in a sample, with rows numbered as in the sample. They
// are copied only if the sample leaves rows out.
class SampledColumns {
 public:
  SampledColumns(const SparseColumns& all, Index rows, Index cols, const Sample& sample);
  SampledColumns(const SampledColumns&) = delete;
  SampledColumns& operator=(const SampledColumns&) = delete;

  const SparseColumns* operator->() const { return &view_; }

 private:
  SparseColumns view_;
  std::vector<int> starts_;
  std::vector<int> rows_;
  std::vector<double> values_;
};

class SparseSource final : public Source {
 public:
  SparseSource(Index rows, Index cols, SparseColumns entries)
      : Source(rows, cols), entries_(entries) {}

  const double* read(Index column, const Sample& sample, Range members,
                     double* scratch) const override;
  std::vector<ColumnSummary> summarize(Runtime& runtime, const Sample& sample) const override;
  Audit audit(Runtime& runtime) const override;
  std::unique_ptr<Operator> standardized(const Sample& sample,
                                         const Standardization& columns) const override;

  const SparseColumns& entries() const { return entries_; }

 private:
  SparseColumns entries_;
};

}  // namespace briskpca
