// The weighted least squares of every column on the same covariates and a constant.
#pragma once

#include "covariance/residual_source.h"

namespace briskpca {

// A column of which others leave less than this share of the sum of squares is determined by them.
// Cross products cannot resolve much less.
constexpr double kLeastOwnShare = 1e-11;

struct Slopes {
  Matrix values;
  std::vector<Index> independent;  // The covariates that those before them do not determine.
};

// Solves the normal equations, from the cross products of the centred covariates with themselves
// and with the columns.
Slopes solve_slopes(Runtime& runtime, const Matrix& gram, const Matrix& cross);

struct Regression {
  Effects effects;
  std::vector<Index> independent;
  Vector explained;                      // By column, the share of its sum of squares.
  Matrix correlations;                   // Of the covariates; zero for a constant one.
  std::vector<ColumnSummary> summaries;  // Of the columns, and then of the covariates.
};

// The rows follow the spec's rule for missing values: those that are complete, those that have each
// column, or all by maximum likelihood. A row that lacks a covariate never counts. It fails if
// nothing is left of a column that is to be scaled.
Regression regress(Runtime& runtime, const SharedSource& source, const SharedSource& covariates,
                   const Spec& spec);

}  // namespace briskpca
