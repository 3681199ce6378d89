#include "data/source.h"

#include <atomic>
#include <cmath>

#include "core/failure.h"
#include "data/standardized_operator.h"
#include "linalg/slices.h"

namespace briskpca {

std::vector<ColumnSummary> Source::summarize(Runtime& runtime, const Sample& sample) const {
  const Index p = cols();
  const Blocks slices = cut_slices(sample.size(), 8 * kChunk, 6 * p);
  const Blocks groups(p, std::max<Index>(16 * kChunk / slices[0].size, 1));
  std::vector<ColumnSummary> summaries(slices.count() * p);
  std::atomic<bool> finite{true};
  runtime.for_each(slices.count() * groups.count(), volume(sample.size(), p, 8), [&](Index task) {
    const Index slice = task / groups.count();
    const Range group = groups[task % groups.count()];
    const Blocks chunks(slices[slice], kChunk, 32);
    std::vector<double> weights;
    for (const Range chunk : chunks) weights.push_back(sample.weight(chunk));
    Buffer buffer;
    double* scratch = buffer.reserve(chunks[0].size);
    for (Index j = group.begin; j < group.end() && finite; ++j) {
      ColumnSummary& summary = summaries[slice * p + j];
      summary.origin = *read(j, sample, {0, 1}, scratch);
      for (Index c = 0; c < chunks.count(); ++c) {
        const Range chunk = chunks[c];
        summary.add(read(j, sample, chunk, scratch), chunk.size, sample.roots(chunk.begin),
                    weights[c]);
      }
      if (!summary.finite()) finite = false;
    }
  });
  for (Index i = p; i < slices.count() * p; ++i) summaries[i % p].merge(summaries[i]);
  summaries.resize(p);
  return summaries;
}

Audit Source::audit(Runtime& runtime) const {
  Audit audit(rows(), cols());
  const Sample all(rows());
  const Blocks slices = cut_slices(rows(), 64, 2 * cols());
  std::vector<Audit> parts(slices.count(), Audit(0, cols()));
  runtime.for_each(slices.count(), volume(rows(), cols(), 8), [&](Index s) {
    Audit& part = parts[s];
    Buffer buffer;
    std::vector<int> positions(std::min(kChunk, slices[s].size));
    for (Index j = 0; j < cols(); ++j) {
      for (const Range chunk : Blocks(slices[s], kChunk)) {
        const double* x = read(j, all, chunk, buffer.reserve(chunk.size));
        if (std::isfinite(simd().dot(x, x, chunk.size))) continue;
        const Extent extent = simd().extent(x, chunk.size, 0, nullptr);
        if (part.first_infinite[j] < 0 && (extent.low == -kInfinity || extent.high == kInfinity)) {
          const auto infinite = [](double value) { return std::isinf(value); };
          part.first_infinite[j] = chunk.begin + (std::find_if(x, x + chunk.size, infinite) - x);
        }
        const int count =
            simd().list_positions(x, static_cast<int>(chunk.size), true, positions.data());
        part.missing[j] += count;
        for (int g = 0; g < count; ++g) audit.incomplete[chunk.begin + positions[g]] = 1;
      }
    }
  });
  for (const Audit& part : parts) {
    for (Index j = 0; j < cols(); ++j) {
      audit.missing[j] += part.missing[j];
      if (audit.first_infinite[j] < 0) audit.first_infinite[j] = part.first_infinite[j];
    }
  }
  return audit;
}

std::unique_ptr<Operator> Source::standardized(const Sample& sample,
                                               const Standardization& columns) const {
  return std::make_unique<StandardizedOperator>(*this, sample, columns);
}

std::vector<Index> number_columns(const Source& source) {
  std::vector<std::uint8_t> in_factor(source.cols());
  for (const auto& [codes, own] : source.factors())
    std::fill_n(in_factor.begin() + own.begin, own.size, 1);
  return which(source.cols(), [&](Index j) { return in_factor[j] == 0; });
}

}  // namespace briskpca
