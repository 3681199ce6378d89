// The covariance matrix of incomplete rows, by maximum likelihood. It is what the complete rows are
// expected to have, so the uncertainty of each missing value counts towards the variance.
#pragma once

#include <optional>
#include <vector>

#include "covariance/em.h"
#include "covariance/estimate.h"
#include "covariance/filling.h"

namespace briskpca {

class Imputation {
 public:
  // Fits a NormalModel to the columns that vary, each divided by the SD of the values it has, so
  // that units do not matter. Without a rank, the model is unrestricted where the rows can support
  // that, and otherwise has the components that stand out from noise. `observed` comes from
  // prepare_observed(). The source must outlive this.
  Imputation(Runtime& runtime, const Source& source, Prepared observed, Preprocessing options,
             std::optional<Index> rank);

  // The same model under other weights, starting from an earlier fit.
  Imputation(Runtime& runtime, const Imputation& earlier, Prepared observed, Preprocessing options);

  Imputer imputer() const;
  bool unrestricted() const { return fit_.model.rank + 1 == fit_.model.mean.size(); }
  // How far the mean of each varying column is from that of the values it has, in their SDs.
  const Vector& mean_shifts() const { return fit_.model.mean; }
  Estimate estimate(Runtime& runtime) const;

 private:
  void find_columns();
  void maximize(Runtime& runtime, Index rank, const NormalModel* start = nullptr);
  Matrix expected_covariance(Runtime& runtime) const;

  const Source& source_;
  Prepared observed_;
  Preprocessing options_;
  Vector means_;  // Of the values that each column has.
  std::vector<Index> varying_;
  Standardization columns_;  // Of the varying ones.
  EmFit fit_;
};

}  // namespace briskpca
