#pragma once

#include "covariance/estimator.h"
#include "models/rotation.h"

namespace briskpca {

enum class LoadingKind : std::uint8_t { kEigenvector, kScaled, kCorrelation };

// One stage of sampling, from whose units Rao and Wu's bootstrap draws.
struct Stage {
  std::vector<int> units;   // By member of the sample. They are numbered stratum by stratum.
  std::vector<int> strata;  // How many units each has.
  Vector reach;             // By unit, the SD of the factor by which its weight is multiplied.
};

// Each stage multiplies the weights of a draw by random factors.
struct Scheme {
  std::uint64_t seed;
  Vector weights;  // By member of the sample.
  // In their place, one column of weights per draw, by row of the source.
  std::optional<Operand> replicates = {};
  std::vector<Stage> stages = {};
};

// A function of one weight per member of the sample.
using Statistic = std::function<Vector(Runtime&, const Vector&)>;

// Fills one row of `draws` per resample with the statistic, or with NaN if that fails.
void resample(Runtime& runtime, const Sample& sample, const Scheme& scheme,
              const Statistic& statistic, View draws);

struct BootstrapPlan {
  Matrix reference;  // The fit's eigenvectors or its rotated pattern, to which draws are aligned.
  LoadingKind kind;
  std::optional<RotationMethod> rotation;
  Scheme scheme;
};

// Fills one row of `draws` per resample with four groups of k values (variances, shares, cumulative
// shares, and 1 for a component that changed places) and then the p k loadings. A resample that
// cannot be fitted gives a row of NaN.
void bootstrap(Runtime& runtime, const Estimator& estimator, const BootstrapPlan& plan, View draws);

}  // namespace briskpca
