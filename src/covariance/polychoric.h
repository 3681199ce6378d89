// Correlations of the normal variables behind ordinal ones, in two steps: the cuts come from each
// variable's own margin, and then each correlation maximises the likelihood of its pair.
#pragma once

#include "covariance/levels.h"
#include "data/preparation.h"

namespace briskpca {

// Where the data were too sparse for plain maximum likelihood.
struct SparseTables {
  Index filled = 0;                    // Tables whose empty corner got up to half an observation.
  std::vector<Index> extreme_columns;  // Those with a correlation at its bound.
};

// Replaces each entry of `correlations`, Pearson's at first, that involves an ordinal column: by
// the polychoric correlation if both are ordinal, and by the polyserial if one is.
SparseTables latent_correlations(Runtime& runtime, const std::vector<Levels>& columns,
                                 const std::vector<std::uint8_t>& ordinal, const Prepared& prepared,
                                 const Preprocessing& options, Matrix& correlations);

}  // namespace briskpca
