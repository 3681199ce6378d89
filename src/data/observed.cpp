#include "data/observed.h"

#include <cmath>
#include <numeric>
#include <utility>

#include "core/failure.h"

namespace briskpca {
namespace {

ColumnSummary summarize_column(const Source& source, Index column, const Sample& sample,
                               Index& count) {
  ColumnSummary summary;
  std::vector<double> values(std::min(kChunk, sample.size()));
  std::vector<double> roots(values.size());
  std::vector<int> positions(values.size());
  for (const Range chunk : Blocks(sample.size(), kChunk)) {
    const Index n = chunk.size;
    const double* x = source.read(column, sample, chunk, values.data());
    const int missing = simd().list_positions(x, static_cast<int>(n), true, positions.data());
    if (missing == n) continue;
    const double stand_in = *std::find_if(x, x + n, [](double v) { return !std::isnan(v); });
    if (count == 0) summary.origin = stand_in;
    if (x != values.data()) std::copy_n(x, n, values.data());
    if (sample.weighted()) {
      std::copy_n(sample.roots(chunk.begin), n, roots.data());
    } else {
      std::fill_n(roots.data(), n, 1.0);
    }
    // A missing value repeats an observed one, with no weight.
    for (int g = 0; g < missing; ++g) {
      values[positions[g]] = stand_in;
      roots[positions[g]] = 0;
    }
    summary.add(values.data(), n, roots.data(), simd().dot(roots.data(), roots.data(), n));
    count += n - missing;
  }
  return summary;
}

}  // namespace

std::vector<std::uint8_t> empty_rows(Runtime& runtime, const Source& source, const Audit& audit) {
  std::vector<std::uint8_t> empty(source.rows());
  const Sample all(source.rows());
  const Blocks chunks(source.rows(), kChunk);
  runtime.for_each(chunks.count(), volume(source.rows(), 16), [&](Index c) {
    const Range rows = chunks[c];
    // Nearly all the candidates drop out at the first few columns.
    std::vector<Index> candidates =
        which(rows.size, [&](Index i) { return audit.incomplete[rows.begin + i] != 0; });
    std::vector<double> scratch(rows.size);
    for (Index j = 0; j < source.cols() && !candidates.empty(); ++j) {
      const double* x = source.read(j, all, rows, scratch.data());
      const auto has_value = [x](Index i) { return !std::isnan(x[i]); };
      candidates.erase(std::remove_if(candidates.begin(), candidates.end(), has_value),
                       candidates.end());
    }
    for (const Index i : candidates) empty[rows.begin + i] = 1;
  });
  return empty;
}

Prepared standardize_observed(Sample sample, std::vector<ColumnSummary> summaries,
                              const std::vector<Index>& counts, const Preprocessing& options,
                              double weight, double rows) {
  const auto p = static_cast<Index>(summaries.size());
  const auto own = [&](Index j) {
    return options.denominator(sample, summaries[j].weight, static_cast<double>(counts[j]));
  };
  refuse_columns("too_few_values", p, [&](Index j) { return counts[j] < 2 || !(own(j) > 0); });
  for (Index j = 0; j < p; ++j) {
    // Restate the column as if it were complete and had the same variance.
    summaries[j].spread *= std::sqrt(options.denominator(sample, weight, rows) / own(j));
    summaries[j].weight = weight;
  }
  return standardize(std::move(sample), summaries, options, weight, rows);
}

Prepared prepare_observed(Runtime& runtime, const Source& source, const Preprocessing& options) {
  runtime.begin_stage("Reading the data");
  Audit audit = audit_finite(runtime, source);
  require_values(audit);
  audit.incomplete = empty_rows(runtime, source, audit);
  return prepare_observed(runtime, source, options, std::move(audit));
}

Prepared prepare_observed(Runtime& runtime, const Source& source, const Preprocessing& options,
                          Audit audit) {
  Sample sample(source.rows(), options.weights, audit.incomplete);
  if (sample.size() < 2) throw Failure("too_few_rows");

  std::vector<ColumnSummary> as_read(source.cols());
  std::vector<Index> counts(source.cols());
  runtime.for_each(source.cols(), volume(sample.size(), source.cols(), 32),
                   [&](Index j) { as_read[j] = summarize_column(source, j, sample, counts[j]); });
  const double weight = sample.weight({0, sample.size()});
  const auto rows = static_cast<double>(sample.size());
  Prepared prepared =
      standardize_observed(std::move(sample), as_read, counts, options, weight, rows);
  prepared.audit = std::move(audit);
  prepared.summaries = std::move(as_read);
  return prepared;
}

bool has_partial_rows(const Prepared& prepared) {
  if (!prepared.audit) return false;
  const Audit& audit = *prepared.audit;
  const Index empty = std::count(audit.incomplete.begin(), audit.incomplete.end(), 1);
  return std::accumulate(audit.missing.begin(), audit.missing.end(), Index{0}) >
         empty * static_cast<Index>(audit.missing.size());
}

std::vector<ColumnSummary> summarize_observed(Runtime& runtime, const Source& source,
                                              const Sample& sample) {
  std::vector<ColumnSummary> summaries(source.cols());
  runtime.for_each(source.cols(), volume(sample.size(), source.cols(), 32), [&](Index j) {
    Index count = 0;
    summaries[j] = summarize_column(source, j, sample, count);
  });
  return summaries;
}

Tails measure_tails(const Source& source, Index column, const Sample& sample, double mean,
                    double sd) {
  Tails tails;
  const double factor = 1 / sd;
  std::vector<double> scratch(std::min(kChunk, sample.size()));
  for (const Range chunk : Blocks(sample.size(), kChunk)) {
    const double* x = source.read(column, sample, chunk, scratch.data());
    const double* roots = sample.roots(chunk.begin);
    for (Index i = 0; i < chunk.size; ++i) {
      if (std::isnan(x[i])) continue;
      const double weight = roots[i] * roots[i];
      const double square = std::pow((x[i] - mean) * factor, 2);
      ++tails.rows;
      tails.squared_weights += weight * weight;
      tails.fourth_powers += weight * square * square;
    }
  }
  return tails;
}

}  // namespace briskpca
