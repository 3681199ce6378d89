#pragma once

#include <memory>
#include <vector>

#include "data/column_summary.h"
#include "data/sample.h"
#include "linalg/operator.h"

namespace briskpca {

// A run of one column that stays in the first-level cache between two looks at it.
constexpr Index kChunk = 2048;

// Column j enters a fit as (x - center(j)) * factor(j).
struct Standardization {
  Vector center;
  Vector factor;
};

// The cells that hold no usable number.
struct Audit {
  Audit(Index rows, Index cols) : incomplete(rows), missing(cols), first_infinite(cols, -1) {}

  std::vector<std::uint8_t> incomplete;  // By row.
  std::vector<Index> missing;            // By column, a count.
  std::vector<Index> first_infinite;     // By column, a row or -1.
};

// A run of columns that are the indicators of one variable's categories.
struct Factor {
  const int* codes;  // By row, from 1.
  Range columns;

  // From 0, and `columns.size` if it is missing.
  Index category(Index row) const {
    return std::min<Index>(static_cast<unsigned>(codes[row]) - 1U, columns.size);
  }
};

// The user's data, read where they lie and never changed. A missing value reads as NaN.
class Source {
 public:
  Source(Index rows, Index cols) : rows_(rows), cols_(cols) {}
  virtual ~Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  Index rows() const { return rows_; }
  Index cols() const { return cols_; }

  // The values of one column for a run of the sample's members: in place if they can be, and
  // otherwise in `scratch`, which must have room for them.
  virtual const double* read(Index column, const Sample& sample, Range members,
                             double* scratch) const = 0;

  // Where a cell lies in a column that is stored whole; otherwise null.
  virtual const void* address(Index /*column*/, Index /*row*/) const { return nullptr; }

  // Those whose codes can be read in place of their columns.
  virtual std::vector<Factor> factors() const { return {}; }

  // What the columns were regressed on, or null; and the degrees of freedom that this took.
  virtual const Source* covariates() const { return nullptr; }
  virtual Index covariate_rank() const { return 0; }

  // One summary per column. If any is not finite, the others may be left unfinished.
  virtual std::vector<ColumnSummary> summarize(Runtime& runtime, const Sample& sample) const;

  virtual Audit audit(Runtime& runtime) const;

  // W^1/2 (X - 1 center') diag(factor) on the rows of the sample. The source and both arguments
  // must outlive it.
  virtual std::unique_ptr<Operator> standardized(const Sample& sample,
                                                 const Standardization& columns) const;

 private:
  Index rows_;
  Index cols_;
};

// The columns that are in no factor.
std::vector<Index> number_columns(const Source& source);

}  // namespace briskpca
