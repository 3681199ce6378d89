#pragma once

#include <vector>

#include "data/sparse_source.h"
#include "data/standardized_operator.h"

namespace briskpca {

// Products that visit only the stored entries, centring by a rank-one correction.
//
// That correction cancels when a column's mean dwarfs its spread. Such a column must be nearly
// full, so columns that are more than half full are expanded and centred outright.
class SparseOperator final : public StandardizedOperator {
 public:
  SparseOperator(const SparseSource& source, const Sample& sample, const Standardization& columns);

  double entries() const override { return entries_->starts[cols()]; }
  bool sparse() const override { return true; }

  void times(Runtime& runtime, Operand v, View out, double* row_squares) const override;
  void transpose_times(Runtime& runtime, Operand u, View out) const override;
  void normal_times(Runtime& runtime, Operand v, View out, Matrix* product_gram) const override;
  void outer_times(Runtime& runtime, Operand u, View out, Matrix* product_gram) const override;

 private:
  // Products go kSparseBlock columns at a time, stored transposed: one cache line per row.
  struct Segment;
  struct Workspace;

  Segment segment(Index band, Index column, Workspace& workspace) const;
  Map scaled_lines(Operand v, Buffer& buffer) const;
  Map times_band(Index band, const Map& v_lines, Workspace& workspace) const;
  void square_band(Index band, Workspace& workspace, double* row_squares) const;
  template <class MakeLines>
  void sum_over_bands(Runtime& runtime, View out, const MakeLines& make_lines) const;
  void weigh(Range band_rows, Map& lines) const;

  SampledColumns entries_;
  Blocks bands_;
  std::vector<int> band_starts_;  // Band by band, where each column's entries begin.
  std::vector<bool> expanded_;
  Vector implicit_center_;  // Zero for expanded columns.
};

}  // namespace briskpca
