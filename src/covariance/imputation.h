// Regularised iterative PCA; Josse and Husson (2012).
#pragma once

#include "data/filled_source.h"
#include "data/preparation.h"

namespace briskpca {

// A standardised row z is fitted by V diag(shrinkage) V' z. With shrinkage 1 - noise / eigenvalue,
// the missing values that equal their own fitted values are the conditional means of probabilistic
// PCA.
struct ImputationModel {
  Matrix vectors;
  Vector shrinkage;
};

// Sets the missing values of each row to their own fitted values.
void fill_missing(Runtime& runtime, FilledSource& filled, const Standardization& columns,
                  const ImputationModel& model);

struct Imputation {
  Prepared prepared;  // For the filled source.
  ImputationModel model;
  int iterations;
};

// Fits the model and fills the missing values in turn until neither moves. `observed` comes from
// prepare_observed(). Without a rank, the model takes the components of above-average variance.
Imputation impute(Runtime& runtime, FilledSource& filled, Prepared observed,
                  const Preprocessing& options, std::optional<Index> rank);

}  // namespace briskpca
