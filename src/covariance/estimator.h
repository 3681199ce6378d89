// The matrix that a fit decomposes, as a function of the weights of the rows. Resampling is then
// a matter of calling it with other weights.
#pragma once

#include <optional>

#include "covariance/imputation.h"

namespace briskpca {

enum class Correlation : std::uint8_t { kPearson, kSpearman, kPolychoric };
// Only Pearson's matrix has a likelihood to impute by. The others take their pairs under kImpute.
enum class MissingRule : std::uint8_t { kOmit, kPairwise, kImpute };

struct Spec {
  Preprocessing preprocessing;
  Correlation correlation = Correlation::kPearson;
  MissingRule missing = MissingRule::kOmit;
  std::optional<Index> impute_rank;
  std::vector<Index> ordered_factors;
  Index most_levels = std::numeric_limits<Index>::max();
};

class Estimator {
 public:
  // Checks the data as a fit does. The source must outlive the estimator.
  Estimator(Runtime& runtime, const Source& source, Spec spec);

  // Under the spec's own weights.
  Estimate operator()(Runtime& runtime) const;

  // Under one weight per member of sample(). They are scaled to add up to the original sample
  // size, so that every resample has the same correction for degrees of freedom.
  Estimate operator()(Runtime& runtime, const Vector& member_weights) const;

  // Pearson's matrix, whatever the spec's kind of correlation.
  Estimate pearson(Runtime& runtime) const;

  const Source& source() const { return source_; }
  const Spec& spec() const { return spec_; }
  const Sample& sample() const { return prepared_.sample; }
  const std::optional<Audit>& audit() const { return prepared_.audit; }
  double unit() const { return prepared_.unit; }
  Vector member_weights() const;
  // For polychoric correlations, whether each column is taken as ordinal.
  const std::vector<std::uint8_t>& ordinal() const { return ordinal_; }

 private:
  Estimate moments(Runtime& runtime, const Source& source, const Preprocessing& options) const;
  Estimate estimate(Runtime& runtime, const Preprocessing& options) const;

  const Source& source_;
  Spec spec_;
  Prepared prepared_;
  std::vector<Levels> levels_;
  std::vector<std::uint8_t> ordinal_;
  std::optional<Imputation> imputation_;  // Under the spec's own weights.
};

}  // namespace briskpca
