#include "data/preparation.h"

#include <functional>
#include <iterator>
#include <utility>

#include "core/failure.h"

namespace briskpca {
namespace {

// A column whose range is within this share of its magnitude differs only by rounding, as 0.3 and
// 0.1 + 0.2 do.
constexpr double kConstantRange = 16 * kEpsilon;

// Spreads outside these bounds have no reciprocal to work with.
constexpr double kLeastSpread = 1e-290;
constexpr double kMostSpread = 1e300;

bool is_constant(const ColumnSummary& column, double center) {
  const double magnitude = std::max(std::abs(column.low), std::abs(column.high));
  return std::max(column.high, center) - std::min(column.low, center) <= kConstantRange * magnitude;
}

std::vector<Index> incomplete_columns(const Audit& audit) {
  return which(static_cast<Index>(audit.missing.size()),
               [&](Index j) { return audit.missing[j] > 0; });
}

}  // namespace

bool all_finite(const std::vector<ColumnSummary>& summaries) {
  return std::all_of(summaries.begin(), summaries.end(), [](const auto& s) { return s.finite(); });
}

Audit audit_finite(Runtime& runtime, const Source& source) {
  Audit audit = source.audit(runtime);
  const auto columns = which(source.cols(), [&](Index j) { return audit.first_infinite[j] >= 0; });
  if (columns.empty()) return audit;
  std::vector<Index> rows(columns.size());
  std::transform(columns.begin(), columns.end(), rows.begin(),
                 [&](Index j) { return audit.first_infinite[j]; });
  throw Failure("infinite", columns, rows);
}

void require_values(const Audit& audit) {
  const auto rows = static_cast<Index>(audit.incomplete.size());
  refuse_columns("empty_column", static_cast<Index>(audit.missing.size()),
                 [&](Index j) { return audit.missing[j] == rows; });
}

Sample complete_rows(const Audit& audit, const Preprocessing& options) {
  const auto n = static_cast<Index>(audit.incomplete.size());
  if (const auto incomplete = incomplete_columns(audit);
      !incomplete.empty() && !options.omit_incomplete) {
    throw Failure("missing", incomplete,
                  which(n, [&](Index i) { return audit.incomplete[i] != 0; }));
  }
  return {n, options.weights, audit.incomplete};
}

Prepared prepare(Runtime& runtime, const Source& source, const Preprocessing& options) {
  const Index n = source.rows();
  runtime.begin_stage("Reading the data");
  Sample sample = options.weights != nullptr ? Sample(n, options.weights, {}) : Sample(n);
  if (sample.size() < 2) throw Failure("too_few_rows");
  const auto finish = [&](std::vector<ColumnSummary> summaries, std::optional<Audit> audit) {
    Prepared prepared = standardize(std::move(sample), summaries, options);
    prepared.audit = std::move(audit);
    prepared.summaries = std::move(summaries);
    return prepared;
  };
  if (sample.has_every_row() || options.audited) {
    std::vector<ColumnSummary> summaries = source.summarize(runtime, sample);
    if (all_finite(summaries)) return finish(std::move(summaries), {});
  }

  Audit audit = audit_finite(runtime, source);
  require_values(audit);
  sample = complete_rows(audit, options);
  if (sample.size() < 2) throw Failure("too_few_complete_rows", incomplete_columns(audit));
  return finish(source.summarize(runtime, sample), std::move(audit));
}

Prepared standardize(Sample sample, const std::vector<ColumnSummary>& summaries,
                     const Preprocessing& options) {
  const double weight = sample.weight({0, sample.size()});
  const auto rows = static_cast<double>(sample.size());
  return standardize(std::move(sample), summaries, options, weight, rows);
}

Prepared standardize(Sample sample, const std::vector<ColumnSummary>& summaries,
                     const Preprocessing& options, double weight, double rows) {
  const auto p = static_cast<Index>(summaries.size());
  refuse_columns("out_of_range", p, [&](Index j) { return !summaries[j].finite(); });

  const double count = options.count(sample, weight, rows);
  if (count <= 1) throw Failure("too_few_rows");
  const double denominator = options.denominator(sample, weight, rows);

  Vector center = options.center.given.size() > 0 ? options.center.given : Vector::Zero(p);
  Vector sds(p);
  for (Index j = 0; j < p; ++j) {
    const ColumnSummary& column = summaries[j];
    if (options.center.estimated) center(j) = column.mean();
    sds(j) = column.spread_about(center(j)) / std::sqrt(denominator);
  }
  const auto constant = which(p, [&](Index j) { return is_constant(summaries[j], center(j)); });
  const auto is_indicator = [&](Index j) {
    return options.indicators != nullptr && options.indicators[j] != 0;
  };
  std::vector<Index> unscalable;
  std::copy_if(constant.begin(), constant.end(), std::back_inserter(unscalable),
               std::not_fn(is_indicator));
  if (options.scale.estimated && !unscalable.empty()) throw Failure("constant", unscalable);
  if (static_cast<Index>(constant.size()) == p) throw Failure("no_variance");

  Vector scale = options.scale.given.size() > 0 ? options.scale.given : Vector::Ones(p);
  for (Index j = 0; j < p && options.scale.estimated; ++j) {
    // An indicator of share s has the variance s (1 - s).
    const double rest = is_indicator(j) && options.scale_by_share ? 1 - center(j) : 1;
    if (sds(j) > 0 && rest > 0) scale(j) = sds(j) / std::sqrt(rest);
  }
  const Vector scaled_sds = sds.cwiseQuotient(scale).cwiseAbs();
  const double unit = scaled_sds.maxCoeff();
  refuse_columns("out_of_range", p, [&](Index j) {
    const double spread = unit * std::abs(scale(j));
    const bool decides = options.scale.estimated || !(scaled_sds(j) < unit);
    return decides && !(spread > kLeastSpread && spread < kMostSpread);
  });
  Vector factor = (scale * (unit * std::sqrt(denominator))).cwiseInverse();
  return {std::move(sample),
          std::move(scale),
          {std::move(center), std::move(factor)},
          (scaled_sds / unit).cwiseAbs2(),
          unit,
          count,
          denominator,
          options.center.estimated,
          {}};
}

}  // namespace briskpca
