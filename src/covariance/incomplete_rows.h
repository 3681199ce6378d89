// The E step of EM, where a matrix with one entry per pair of columns can be stored.
#pragma once

#include <vector>

#include "covariance/normal_model.h"
#include "data/source.h"

namespace briskpca {

struct Expectation {
  Matrix moments;  // The expected mean products of [row, 1].
  double log_likelihood;
  double rounding;  // A bound on the error of the log-likelihood.
};

// Complete rows are summed once. The others are copied, and sorted so that rows that lack the same
// columns share their work.
class IncompleteRows {
 public:
  IncompleteRows(Runtime& runtime, const Source& source, const Sample& sample,
                 const Standardization& columns);

  // A model that has all its eigenpairs is used through its inverse, and any other through its
  // latent variables.
  Expectation expect(Runtime& runtime, const NormalModel& model);

 private:
  template <class Posterior>
  double absorb_all(Runtime& runtime, const Posterior& posterior, Matrix& moments);
  template <class Posterior>
  double absorb(Runtime& runtime, Posterior posterior, Range slice, View sums);

  Index p_;
  double weight_;
  Matrix complete_;  // The lower triangle of their products.
  // One per column: [row, 1] times the root of its weight, as last filled, and then zeros.
  Matrix rows_;
  std::vector<Index> starts_;  // By row, where its part of `missing_` begins.
  std::vector<int> missing_;
};

}  // namespace briskpca
