#include "pca/scores.h"

namespace briskpca {

void project(Runtime& runtime, const Source& source, const Standardization& columns, Operand v,
             View scores, double* distances) {
  if (source.rows() == 0) return;
  const Sample all(source.rows());
  runtime.begin_stage("Computing the scores", source.rows() * source.cols());
  source.standardized(all, columns)->times(runtime, v, scores, distances);
}

bool scores_are_known(const Components& fit, const Prepared& prepared) {
  return fit.order < fit.loadings.rows() && fit.spectrum.kept() == fit.order &&
         fit.spectrum.iterations.empty() && prepared.sample.has_every_row() &&
         !prepared.sample.weighted();
}

void copy_known_scores(const Components& fit, const Prepared& prepared, View scores) {
  const Eigenpairs& pairs = fit.spectrum.pairs;
  const Vector lengths =
      pairs.values.cwiseSqrt() * (prepared.unit * std::sqrt(prepared.denominator));
  scores = pairs.vectors * lengths.asDiagonal();
}

}  // namespace briskpca
