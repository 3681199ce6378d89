#pragma once

#include "models/estimator.h"
#include "models/rotation.h"

namespace briskpca {

enum class LoadingKind : std::uint8_t { kEigenvector, kScaled, kCorrelation };

struct BootstrapPlan {
  Matrix reference;  // The fit's eigenvectors or its rotated pattern, to which draws are aligned.
  LoadingKind kind;
  std::optional<RotationMethod> rotation;
  // One column of weights per draw, by row of the source. Without them, rows are drawn with
  // replacement and keep their own weights.
  std::optional<Operand> replicates;
  std::uint64_t seed;
};

// Fills one row of `draws` per resample with four groups of k values (variances, shares, cumulative
// shares, and 1 for a component that changed places) and then the p k loadings. A resample that
// cannot be fitted gives a row of NaN.
void bootstrap(Runtime& runtime, const Estimator& estimator, const BootstrapPlan& plan, View draws);

}  // namespace briskpca
