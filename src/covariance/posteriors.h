// What the observed part o of a normal row says about its missing part m, in two forms.
//
// condition() takes the missing columns, and returns the log determinant of their covariance()
// given the others. fill() then sets them to their mean in a row of `height` entries: the values,
// 1 and zeros, all times any factor. The loops are plain because the matrices are tiny.
#pragma once

#include <cmath>
#include <type_traits>
#include <utility>

#include "core/failure.h"
#include "covariance/normal_model.h"
#include "linalg/product.h"
#include "linalg/small_cholesky.h"

namespace briskpca {

// The linear functions `map`' (x - mean), as functions of such a row.
inline Matrix of_deviations(const Matrix& map, const Vector& mean, Index height) {
  Matrix extended = Matrix::Zero(height, map.cols());
  extended.topRows(map.rows()) = map;
  extended.row(map.rows()) = -mean.transpose().lazyProduct(map);
  return extended;
}

// For the inverse K of the covariance matrix, the missing values have the covariance K_mm^-1, and
// their mean makes the m part of K (x - mean) zero.
class PrecisionPosterior {
 public:
  PrecisionPosterior(Runtime& runtime, const NormalModel& model, Index height) {
    const Matrix root =
        model.pairs.vectors *
        model.pairs.values.cwiseMax(model.noise).array().rsqrt().matrix().asDiagonal();
    precision_ = of_deviations(product(runtime, root, root.transpose()), model.mean, height);
  }

  double condition(const int* missing, Index count) {
    if (swept_.rows() != count) {
      swept_.resize(count, count);
      column_.resize(count);
    }
    double log_determinant = 0;
    with_size(count, [&](auto size) { log_determinant = sweep<size>(missing); });
    return -log_determinant;
  }

  double covariance(Index a, Index b) const { return -swept_(a, b); }

  void fill(const int* missing, Index count, double* row) {
    with_size(count, [&](auto size) {
      auto slopes = workspace<size, 1>(column_);
      for (Index a = 0; a < slopes.size(); ++a)
        slopes(a) = simd().dot(precision_.col(missing[a]).data(), row, precision_.rows());
      for (Index a = 0; a < slopes.size(); ++a)
        row[missing[a]] += swept_.col(a).head<size>(count).dot(slopes);
    });
  }

 private:
  // Most rows lack few values, and loops of a known length take half the time.
  template <int Size = 1, class Job>
  static void with_size(Index count, const Job& job) {
    if constexpr (Size > 6) {
      job(std::integral_constant<int, Eigen::Dynamic>());
    } else if (count == Size) {
      job(std::integral_constant<int, Size>());
    } else {
      with_size<Size + 1>(count, job);
    }
  }

  // A local matrix if its size is fixed, since that can stay in registers; or else `stored`.
  template <int Rows, int Cols, class Stored>
  static auto workspace(Stored& stored) {
    if constexpr (Rows == Eigen::Dynamic) {
      return Eigen::Map<Stored>(stored.data(), stored.rows(), stored.cols());
    } else {
      return Eigen::Matrix<double, Rows, Cols>();
    }
  }

  // Goodnight's sweep operator turns K_mm into minus its inverse. Returns its log determinant.
  // Only the lower triangle is swept.
  template <int Size>
  double sweep(const int* missing) {
    auto s = workspace<Size, Size>(swept_);
    auto column = workspace<Size, 1>(column_);
    const Index count = s.cols();
#pragma GCC unroll 6
    for (Index b = 0; b < count; ++b) {
#pragma GCC unroll 6
      for (Index a = b; a < count; ++a) s(a, b) = precision_(missing[a], missing[b]);
    }
    double determinant = 1;
    double logarithm = 0;
#pragma GCC unroll 6
    for (Index k = 0; k < count; ++k) {
      const double inverse = 1 / s(k, k);
      determinant *= s(k, k);
#pragma GCC unroll 6
      for (Index a = 0; a < count; ++a) column(a) = s(std::max(a, k), std::min(a, k));
#pragma GCC unroll 6
      for (Index b = 0; b < count; ++b) {
        const double ratio = column(b) * inverse;
#pragma GCC unroll 6
        for (Index a = b; a < count; ++a) s(a, b) -= column(a) * ratio;
      }
#pragma GCC unroll 6
      for (Index a = 0; a < count; ++a) s(std::max(a, k), std::min(a, k)) = column(a) * inverse;
      s(k, k) = -inverse;
      // A longer product might overflow.
      if (k % 16 == 15) logarithm += std::log(std::exchange(determinant, 1));
    }
#pragma GCC unroll 6
    for (Index b = 0; b < count; ++b) {
#pragma GCC unroll 6
      for (Index a = b; a < count; ++a) swept_(b, a) = swept_(a, b) = s(a, b);
    }
    return logarithm + std::log(determinant);
  }

  Matrix precision_;
  Matrix swept_;
  Vector column_;
};

// With L L' = I + G_o G_o', Y = L^-1 G_m and y = L^-1 G_o (x - mean)_o, the missing values deviate
// by Y' y on average, and have the covariance noise (I + Y' Y).
class LatentPosterior {
 public:
  LatentPosterior(const NormalModel& model, Index height)
      : model_(model),
        k_(model.rank),
        g_(model.latent_map()),
        projections_(of_deviations(g_.transpose(), model.mean, height)),
        whole_(Matrix::Identity(k_, k_) + g_.lazyProduct(g_.transpose())),
        cholesky_(k_),
        y_(k_, g_.cols()),
        latent_(k_),
        log_noise_(std::log(model.noise)),
        // The rows of G are orthogonal.
        log_whole_(whole_.diagonal().array().log().sum()) {}

  double condition(const int* missing, Index count) {
    Matrix& system = cholesky_.matrix();
    system = whole_;
    for (Index a = 0; a < count; ++a) {
      const double* g = g_.col(missing[a]).data();
      for (Index j = 0; j < k_; ++j) {
        for (Index i = 0; i <= j; ++i) system(i, j) -= g[i] * g[j];
      }
    }
    if (!cholesky_.factor(k_)) throw Failure("no_noise");
    for (Index a = 0; a < count; ++a) {
      for (Index i = 0; i < k_; ++i) y_(i, a) = g_(i, missing[a]);
      cholesky_.substitute(y_.col(a).data());
    }
    return static_cast<double>(count) * log_noise_ + log_whole_ - cholesky_.log_determinant();
  }

  double covariance(Index a, Index b) const {
    return model_.noise * ((a == b ? 1 : 0) + short_dot(y_.col(a).data(), y_.col(b).data(), k_));
  }

  void fill(const int* missing, Index count, double* row) {
    for (Index a = 0; a < count; ++a) row[missing[a]] = row[g_.cols()] * model_.mean(missing[a]);
    for (Index i = 0; i < k_; ++i)
      latent_(i) = simd().dot(projections_.col(i).data(), row, projections_.rows());
    cholesky_.substitute(latent_.data());
    for (Index a = 0; a < count; ++a)
      row[missing[a]] += short_dot(y_.col(a).data(), latent_.data(), k_);
  }

 private:
  const NormalModel& model_;
  Index k_;
  Matrix g_;
  Matrix projections_;
  Matrix whole_;  // I + G G'
  SmallCholesky cholesky_;
  Matrix y_;
  Vector latent_;
  double log_noise_;
  double log_whole_;
};

}  // namespace briskpca
