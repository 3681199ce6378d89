#include "models/scores.h"

#include "linalg/paired.h"

namespace briskpca {

namespace {

void score_rows(Runtime& runtime, const Source& source, const Standardization& columns, Operand v,
                bool by_pairs, View scores, double* distances) {
  if (source.rows() == 0) return;
  const Sample all(source.rows());
  runtime.begin_stage("Computing the scores", source.rows() * source.cols());
  const std::unique_ptr<Operator> a = source.standardized(all, columns);
  if (by_pairs) return times_by_pairs(runtime, *a, v, scores, distances);
  a->times(runtime, v, scores, distances);
}

}  // namespace

void project(Runtime& runtime, const Source& source, const Standardization& columns, Operand v,
             View scores, double* distances) {
  score_rows(runtime, source, columns, v, false, scores, distances);
}

void project_fitted(Runtime& runtime, const Source& source, const Prepared& prepared, Operand v,
                    View scores, double* distances) {
  // In a paired product, the rounding errors of a large column would swamp a far smaller one.
  const auto squares = prepared.column_squares.array();
  const bool alike = (squares == 0 || squares >= 1.0 / 256).all();
  score_rows(runtime, source, prepared.for_scores(), v, alike, scores, distances);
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
