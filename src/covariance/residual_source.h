// What covariates leave of the data, by weighted least squares.
#pragma once

#include <memory>
#include <vector>

#include "covariance/estimator.h"

namespace briskpca {

using SharedSource = std::shared_ptr<const Source>;

struct Effects {
  Vector centers;  // Of the covariates.
  Matrix slopes;   // One row per covariate, which is zero if those before it determine it.
};

// X - (Z - 1 centers') slopes. The columns keep their means, and a row that lacks a covariate has
// no values.
class ResidualSource final : public Source {
 public:
  ResidualSource(SharedSource base, SharedSource covariates, Effects effects);

  const double* read(Index column, const Sample& sample, Range members,
                     double* scratch) const override;
  const void* address(Index column, Index row) const override {
    return base_->address(column, row);
  }
  const Source* covariates() const override { return covariates_.get(); }
  Index covariate_rank() const override { return rank_; }

  // The residuals of the same data under other weights.
  std::unique_ptr<Source> refitted(Runtime& runtime, const Spec& spec) const;

 private:
  // What one or more factors add to each column, by the code of their categories in a row.
  struct Lookup {
    std::vector<int> codes;  // 0 if a category is missing.
    Matrix steps;            // NaN in the first row.
  };

  void add_factor(const Factor& factor, const Matrix& steps);

  SharedSource base_;
  SharedSource covariates_;
  std::vector<Index> numbers_;  // The covariates that are in no factor.
  Vector centers_;              // Of those.
  Matrix steps_;                // Minus their slopes.
  std::vector<Lookup> lookups_;
  Index rank_ = 0;
};

}  // namespace briskpca
