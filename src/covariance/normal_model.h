#pragma once

#include "linalg/symmetric_eigen.h"

namespace briskpca {

constexpr double kLogTwoPi = 1.8378770664093453;

// A normal distribution of rows. Its covariance matrix has `rank` leading eigenpairs, and `noise`
// as every other eigenvalue. With a rank of one less than the columns, that is any matrix at all.
struct NormalModel {
  Vector mean;
  Eigenpairs pairs;  // At least `rank` of them.
  Index rank = 0;
  double noise = 0;

  // The share of each leading eigenvalue that is not noise.
  Vector shrinkage() const { return 1 - noise / pairs.values.head(rank).array().max(noise); }

  // The G for which rows are mean + sqrt(noise) (G' z + e), with standard normal z and e.
  Matrix latent_map() const {
    const Vector lengths = (pairs.values.head(rank).array() / noise - 1).max(0.0).sqrt();
    return lengths.asDiagonal() * pairs.vectors.leftCols(rank).transpose();
  }
};

}  // namespace briskpca
