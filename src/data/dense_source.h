#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "data/source.h"

namespace briskpca {

struct Column {
  enum class Storage : std::uint8_t { kDouble, kInteger, kInteger64 };

  const void* data;
  Storage storage = Storage::kDouble;
  // Closed intervals of codes that are declared to mean "no answer", as in SPSS files.
  Intervals missing_codes = {};
  // If positive, the integers are codes, and the column is the indicator of this one.
  int category = 0;
};

// A matrix or a data frame.
class DenseSource final : public Source {
 public:
  DenseSource(Index rows, std::vector<Column> columns, std::vector<Factor> factors = {})
      : Source(rows, static_cast<Index>(columns.size())),
        columns_(std::move(columns)),
        factors_(std::move(factors)) {}

  const double* read(Index column, const Sample& sample, Range members,
                     double* scratch) const override;
  const void* address(Index column, Index row) const override;
  std::vector<Factor> factors() const override { return factors_; }
  std::vector<ColumnSummary> summarize(Runtime& runtime, const Sample& sample) const override;
  std::unique_ptr<Operator> standardized(const Sample& sample,
                                         const Standardization& columns) const override;

 private:
  std::vector<Column> columns_;
  std::vector<Factor> factors_;
};

// The columns of a matrix with contiguous columns.
std::vector<Column> columns_of(Operand matrix);

}  // namespace briskpca
