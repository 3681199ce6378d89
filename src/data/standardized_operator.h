#pragma once

#include "data/source.h"

namespace briskpca {

// W^1/2 (X - 1 center') diag(factor). Each value is centred before it is multiplied, so nothing
// cancels, and no more than a panel of the data is ever copied.
class StandardizedOperator : public Operator {
 public:
  StandardizedOperator(const Source& source, const Sample& sample, const Standardization& columns)
      : Operator(sample.size(), source.cols()),
        source_(source),
        sample_(sample),
        columns_(columns) {}

  Operand panel(Range rows, Range cols, Buffer& buffer) const final;
  bool gathered() const final { return !sample_.has_every_row(); }

  // With few vectors these skip the panels and stream the columns.
  void times(Runtime& runtime, Operand v, View out, double* row_squares) const override;
  void transpose_times(Runtime& runtime, Operand u, View out) const override;
  void normal_times(Runtime& runtime, Operand v, View out, Matrix* product_gram) const override;
  void outer_times(Runtime& runtime, Operand u, View out, Matrix* product_gram) const override;

 protected:
  const Sample& sample() const { return sample_; }
  const Standardization& columns() const { return columns_; }
  void weigh(Range rows, View m) const;

 private:
  template <class Visit>
  void stream(Range rows, Range cols, Buffer& buffer, const Visit& visit) const;
  const double* prefetch_start(Index column, Range members, const double* fallback) const;
  Matrix scaled_transpose(Operand v) const;

  const Source& source_;
  const Sample& sample_;
  const Standardization& columns_;
};

}  // namespace briskpca
