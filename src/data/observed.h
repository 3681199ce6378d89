// What is known of incomplete data before anything is assumed about their missing values.
#pragma once

#include "data/preparation.h"

namespace briskpca {

// Prepares every row that has a value, with each column's centre and scale taken from the values
// it has. The operator of the result still holds NaN where values are missing.
Prepared prepare_observed(Runtime& runtime, const Source& source, const Preprocessing& options);

// The same under other weights, given the audit of the first result.
Prepared prepare_observed(Runtime& runtime, const Source& source, const Preprocessing& options,
                          Audit audit);

// As standardize(), for columns that have these `counts` of values.
Prepared standardize_observed(Sample sample, std::vector<ColumnSummary> summaries,
                              const std::vector<Index>& counts, const Preprocessing& options,
                              double weight, double rows);

// By row, whether it has no value at all.
std::vector<std::uint8_t> empty_rows(Runtime& runtime, const Source& source, const Audit& audit);

// Whether any of the rows that were audited has both observed and missing values.
bool has_partial_rows(const Prepared& prepared);

// Of the values that each column has.
std::vector<ColumnSummary> summarize_observed(Runtime& runtime, const Source& source,
                                              const Sample& sample);

// Sums over the values that a column has, in a weighted sample.
struct Tails {
  Index rows = 0;
  double squared_weights = 0;
  double fourth_powers = 0;  // Weighted, of (x - mean) / sd.
};

Tails measure_tails(const Source& source, Index column, const Sample& sample, double mean,
                    double sd);

}  // namespace briskpca
