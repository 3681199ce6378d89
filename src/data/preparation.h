// From a source and the user's options to the matrix that is decomposed.
#pragma once

#include <cstdint>
#include <optional>

#include "data/source.h"

namespace briskpca {

// How columns are centred or scaled: not at all, by their own statistic, or by given values.
struct Adjustment {
  bool estimated = false;
  Vector given;  // Empty unless the user supplied values.
};

struct Preprocessing {
  Adjustment center{true, {}};
  Adjustment scale;
  const double* weights = nullptr;  // One per row of the source.
  bool frequency_weights = false;
  bool divide_by_n = false;
  bool omit_incomplete = true;  // Otherwise a missing value is a failure.
  // By column, nonzero for the indicator of a category, which a resample may lack; or null.
  const int* indicators = nullptr;
  // Whether an indicator is scaled by the root of its share, in place of its SD.
  bool scale_by_share = false;
  // Whether the rows that have weight are known to be complete, as those of a resample are.
  bool audited = false;

  // The sample size of `rows` members of the sample that have this much weight between them.
  double count(const Sample& sample, double weight, double rows) const {
    return frequency_weights ? weight * sample.largest_weight() : rows;
  }
  // What turns their weighted sum of squares into a variance, as in survey::svyvar().
  double denominator(const Sample& sample, double weight, double rows) const {
    const double n = count(sample, weight, rows);
    return divide_by_n ? weight : weight * (n - 1) / n;
  }
};

// The matrix A = source.standardized(sample, normalized) has A'A = covariance / unit^2. Its longest
// column has length 1, so squares are safe whatever the units of the data.
struct Prepared {
  Sample sample;
  Vector scale;  // Ones when unscaled.
  Standardization normalized;
  Vector column_squares;  // The diagonal of A'A.
  double unit = 1;
  double count = 0;        // The sample size: rows, or the sum of frequency weights.
  double denominator = 0;  // Turns sums of squares under the sample's weights into variances.
  bool centered = false;   // Whether every column of A has weighted mean zero.
  // Absent if no cell needed a closer look. Its incomplete rows are those left out.
  std::optional<Audit> audit;
  // Of the values as they were read; only prepare() and prepare_observed() give them.
  std::vector<ColumnSummary> summaries = {};

  // The transformation that scores apply to a row.
  Standardization for_scores() const { return {normalized.center, scale.cwiseInverse()}; }
};

Prepared prepare(Runtime& runtime, const Source& source, const Preprocessing& options);

// The second half of prepare(), for callers that have the summaries by other means.
Prepared standardize(Sample sample, const std::vector<ColumnSummary>& summaries,
                     const Preprocessing& options);

// The same for rows that are no longer at hand: there were `rows`, with this much weight.
Prepared standardize(Sample sample, const std::vector<ColumnSummary>& summaries,
                     const Preprocessing& options, double weight, double rows);

bool all_finite(const std::vector<ColumnSummary>& summaries);

// The rows that have every value and a positive weight. Fails if the options forbid omitting any.
Sample complete_rows(const Audit& audit, const Preprocessing& options);

// Audits the source, and fails if it holds an infinite value.
Audit audit_finite(Runtime& runtime, const Source& source);

// Fails if a column has no value at all.
void require_values(const Audit& audit);

}  // namespace briskpca
