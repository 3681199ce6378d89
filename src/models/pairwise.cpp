#include "models/pairwise.h"

#include <cmath>
#include <cstdint>

#include "core/failure.h"

namespace briskpca {
namespace {

// A pair's variance below this share of its mean square is rounding error.
constexpr double kLeastVariance = 1e-12;

// With Z the standardised data, zero in the gaps, and M the 0/1 pattern of values, the Gram matrix
// of [W^1/2 Z, W^1/2 M, W^1/2 Z^2, M] holds every sum that any pair needs.
class PairSums final : public Operator {
 public:
  enum Term : std::uint8_t { kValue, kPresent, kSquare, kRow };

  PairSums(const Source& source, const Prepared& prepared, Index terms)
      : Operator(prepared.sample.size(), terms * source.cols()),
        source_(source),
        prepared_(prepared) {}

  Operand panel(Range rows, Range cols, Buffer& buffer) const override {
    Map panel = scratch_matrix(buffer, rows.size, cols.size);
    for (Index c = 0; c < cols.size; ++c) {
      const Index term = (cols.begin + c) / source_.cols();
      const Index j = (cols.begin + c) % source_.cols();
      double* z = panel.col(c).data();
      kernels().standardize(source_.read(j, prepared_.sample, rows, z), rows.size,
                            prepared_.normalized.center(j), prepared_.normalized.factor(j), nullptr,
                            z);
      if (term == kSquare) panel.col(c) = panel.col(c).cwiseAbs2();
      kernels().zero_gaps(z, rows.size, term == kPresent || term == kRow);
      if (term != kRow)
        kernels().standardize(z, rows.size, 0, 1, prepared_.sample.roots(rows.begin), z);
    }
    return operand(panel);
  }

 private:
  const Source& source_;
  const Prepared& prepared_;
};

}  // namespace

PairwiseCovariance pairwise_covariance(Runtime& runtime, const Source& source,
                                       const Prepared& prepared, const Preprocessing& options) {
  const Index p = source.cols();
  const Sample& sample = prepared.sample;
  const bool correlate = options.scale.estimated;
  const PairSums terms(source, prepared, sample.weighted() ? 4 : (correlate ? 3 : 2));
  runtime.begin_stage("Forming the covariance matrix", terms.rows() * terms.cols());
  const Matrix sums = terms.gram(runtime);
  // The sum of a term of column i over the rows that also have column j.
  const auto over_pair = [&](Index term, Index i, Index j) {
    return sums(term * p + i, (term == PairSums::kRow ? term : Index{PairSums::kPresent}) * p + j);
  };

  PairwiseCovariance result{Matrix(p, p), kInfinity};
  for (Index j = 0; j < p; ++j) {
    for (Index i = j; i < p; ++i) {
      const double weight = over_pair(PairSums::kPresent, i, j);
      const double rows = sample.weighted() ? over_pair(PairSums::kRow, i, j) : weight;
      const double count = options.count(sample, weight, rows);
      if (rows < 2 || count <= 1) throw Failure("no_overlap", {j, i});
      result.smallest_count = std::min(result.smallest_count, count);

      const auto variation = [&](Index a, Index b) {
        const double squares = over_pair(PairSums::kSquare, a, b);
        const double centered = squares - std::pow(over_pair(PairSums::kValue, a, b), 2) / weight;
        if (centered <= kLeastVariance * squares) throw Failure("no_overlap", {j, i});
        return centered;
      };
      const double cross = sums(i, j) - over_pair(PairSums::kValue, i, j) *
                                            over_pair(PairSums::kValue, j, i) / weight;
      result.matrix(i, j) =
          correlate ? cross / std::sqrt(variation(i, j) * variation(j, i))
                    : cross * prepared.denominator / options.denominator(sample, weight, rows);
    }
  }
  mirror_lower(result.matrix);
  return result;
}

}  // namespace briskpca
