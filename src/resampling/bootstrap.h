#pragma once

#include "covariance/estimator.h"
#include "models/rotation.h"

namespace briskpca {

enum class LoadingKind : std::uint8_t { kEigenvector, kScaled, kCorrelation };

struct BootstrapPlan {
  Matrix reference;  // The fit's eigenvectors or its rotated pattern, to which draws are aligned.
  LoadingKind kind;
  std::optional<RotationMethod> rotation;
  // One column per draw: weights by row of the source or, if there are clusters, factors by
  // cluster. Without them, rows or clusters are drawn with replacement and keep their own weights.
  std::optional<Operand> replicates;
  std::uint64_t seed;
  std::vector<int> clusters = {};  // By row of the source.
  // To draw clusters, how many each stratum has. They are numbered stratum by stratum.
  std::vector<int> strata = {};
  // By cluster, how far its factor moves from 1: the root of the finite population correction.
  Vector reach = {};
};

// Fills one row of `draws` per resample with four groups of k values (variances, shares, cumulative
// shares, and 1 for a component that changed places) and then the p k loadings. A resample that
// cannot be fitted gives a row of NaN.
void bootstrap(Runtime& runtime, const Estimator& estimator, const BootstrapPlan& plan, View draws);

}  // namespace briskpca
