// Cuppen's divide and conquer, with the stable vectors of Gu and Eisenstat (1995). LAPACK finds
// the roots; its own driver is not used because that spends its time in R's BLAS.
#include "linalg/divide_conquer.h"

#include <R_ext/Lapack.h>

#include <Eigen/Eigenvalues>
#include <cmath>
#include <cstdint>
#include <vector>

#include "core/failure.h"
#include "linalg/product.h"

namespace briskpca {
namespace {

constexpr Index kLeafSize = 24;

// Where a column of diag(Q1, Q2) can be nonzero.
enum Support : std::uint8_t { kTop = 1, kBottom = 2 };

// The eigenproblem of diag(d) + rho z z' that is left after deflation; d ascends.
struct Secular {
  std::vector<Index> columns;
  std::vector<int> supports;
  std::vector<double> d;
  std::vector<double> z;
  double rho;
};

// Drops the pairs that the coupling leaves as they are: those with a negligible z, and one of any
// two with nearly equal values, after a rotation that zeroes its z.
Secular deflate(Eigen::Ref<Vector> d, View q, Index split, double coupling) {
  const Index n = d.size();
  Vector z(n);
  z << q.row(split - 1).head(split).transpose(),
      std::copysign(1.0, coupling) * q.row(split).tail(n - split).transpose();
  z *= std::sqrt(0.5);
  Secular problem{{}, {}, {}, {}, 2 * std::abs(coupling)};
  const double tolerance = 4 * kEpsilon * std::max(d.cwiseAbs().maxCoeff(), problem.rho);

  for (const Index j : descending_order(-d)) {
    if (problem.rho * std::abs(z(j)) <= tolerance) continue;
    int support = j < split ? kTop : kBottom;
    if (!problem.columns.empty()) {
      const Index i = problem.columns.back();
      const double length = std::hypot(z(i), z(j));
      const double c = z(j) / length;
      const double s = z(i) / length;
      if (std::abs((d(j) - d(i)) * c * s) <= tolerance) {
        simd().rotate(q.col(i).data(), q.col(j).data(), n, c, s);
        const double shift = (d(j) - d(i)) * s * s;
        d(i) += shift;
        d(j) -= shift;
        z(j) = length;
        support |= problem.supports.back();
        problem.columns.pop_back();
        problem.supports.pop_back();
      }
    }
    problem.columns.push_back(j);
    problem.supports.push_back(support);
  }
  for (const Index j : problem.columns) {
    problem.d.push_back(d(j));
    problem.z.push_back(z(j));
  }
  return problem;
}

Eigenpairs solve_secular(Runtime& runtime, const Secular& problem) {
  const auto k = static_cast<int>(problem.d.size());
  Eigenpairs pairs{Vector(k), large_matrix(k, k)};
  Matrix& delta = pairs.vectors;
  const Blocks groups(k, 32, 8);
  runtime.for_each(groups.count(), 200 * volume(k, k), [&](Index g) {
    for (Index j = groups[g].begin; j < groups[g].end(); ++j) {
      const auto root = static_cast<int>(j + 1);
      const double* d = problem.d.data();
      const double* z = problem.z.data();
      int info = 0;
      // A root of 1 + rho * sum(z_i^2 / (d_i - x)), with d - root in its column of delta.
      F77_CALL(dlaed4)(&k, &root, d, z, delta.col(j).data(), &problem.rho, &pairs.values(j), &info);
      if (info != 0) throw Failure("no_convergence");
    }
  });
  if (k <= 2) return pairs;  // At these sizes LAPACK returns the vectors themselves.

  // The z for which the computed roots are exact gives vectors that are orthogonal.
  const Eigen::Map<const Eigen::ArrayXd> d(problem.d.data(), k);
  Eigen::ArrayXd z(k);
  const Blocks bands(k, 128, 8);
  runtime.for_each(bands.count(), 30 * volume(k, k), [&](Index b) {
    const auto [first, size] = bands[b];
    Eigen::ArrayXd squares = Eigen::ArrayXd::Ones(size);
    Eigen::ArrayXd gaps(size);
    for (Index j = 0; j < k; ++j) {
      gaps = d.segment(first, size) - d(j);
      if (j >= first && j < first + size) gaps(j - first) = -1;
      squares *= delta.col(j).segment(first, size).array() / gaps;
    }
    for (Index i = 0; i < size; ++i)
      z(first + i) = std::copysign(std::sqrt(squares(i)), problem.z[first + i]);
  });
  runtime.for_each(groups.count(), 30 * volume(k, k), [&](Index g) {
    for (Index j = groups[g].begin; j < groups[g].end(); ++j) {
      delta.col(j).array() = z / delta.col(j).array();
      delta.col(j) *= 1 / delta.col(j).norm();
    }
  });
  return pairs;
}

// Updates one half of the rows of Q, skipping the columns that are zero there.
void rotate_half(Runtime& runtime, const Secular& problem, const Matrix& rotation, Support half,
                 View q) {
  std::vector<Index> present;
  for (Index i = 0; i < rotation.rows(); ++i) {
    if ((problem.supports[i] & half) != 0) present.push_back(i);
  }
  const auto depth = static_cast<Index>(present.size());
  Matrix left = large_matrix(q.rows(), depth);
  for (Index i = 0; i < depth; ++i) left.col(i) = q.col(problem.columns[present[i]]);

  const Blocks groups(rotation.cols(), 128, 8);
  runtime.for_each(groups.count(), volume(q.rows(), depth, rotation.cols()), [&](Index g) {
    const auto [first, size] = groups[g];
    Matrix right(depth, size);
    for (Index j = 0; j < size; ++j) {
      for (Index i = 0; i < depth; ++i) right(i, j) = rotation(present[i], first + j);
    }
    const Matrix rotated = product(runtime, left, right);
    for (Index j = 0; j < size; ++j) q.col(problem.columns[first + j]) = rotated.col(j);
  });
}

// Joins two solved halves. Here and in the halves, the pairs are in no particular order.
void merge(Runtime& runtime, Eigen::Ref<Vector> d, View q, Index split, double coupling) {
  const Secular problem = deflate(d, q, split, coupling);
  if (problem.columns.empty()) return;
  const Eigenpairs pairs = solve_secular(runtime, problem);
  for (Index j = 0; j < pairs.values.size(); ++j) d(problem.columns[j]) = pairs.values(j);
  rotate_half(runtime, problem, pairs.vectors, kTop, q.topRows(split));
  rotate_half(runtime, problem, pairs.vectors, kBottom, q.bottomRows(q.rows() - split));
}

void solve_leaf(Eigen::Ref<Vector> d, const Vector& subdiagonal, View q) {
  // From Eigen 3.4, the test for convergence assumes entries of about 1.
  const double largest =
      std::max({d.lpNorm<Eigen::Infinity>(), subdiagonal.lpNorm<Eigen::Infinity>(), 1e-300});
  const double unit = std::ldexp(1.0, std::ilogb(largest));
  Eigen::SelfAdjointEigenSolver<Matrix> solver;
  solver.computeFromTridiagonal(d / unit, subdiagonal / unit);
  if (solver.info() != Eigen::Success) throw Failure("no_convergence");
  d = solver.eigenvalues() * unit;
  q = solver.eigenvectors();
}

}  // namespace

Eigenpairs tridiagonal_eigen(Runtime& runtime, Vector diagonal, const Vector& subdiagonal) {
  const Index n = diagonal.size();
  Index leaves = 1;
  while (leaves * kLeafSize < n) leaves *= 2;
  const auto edge = [&](Index leaf) { return leaf * n / leaves; };
  // T = diag(T1, T2) + |e| u u', where u has one entry on each side of the cut.
  for (Index leaf = 1; leaf < leaves; ++leaf) {
    diagonal.segment(edge(leaf) - 1, 2).array() -= std::abs(subdiagonal(edge(leaf) - 1));
  }

  Eigenpairs pairs{std::move(diagonal), zero_matrix(runtime, n, n)};
  for (Index span = 1; span <= leaves; span *= 2) {
    runtime.for_each(leaves / span, 1000 * volume(n, edge(span)), [&](Index node) {
      const Index first = edge(node * span);
      const Index size = edge((node + 1) * span) - first;
      const Index middle = edge(node * span + span / 2);
      auto d = pairs.values.segment(first, size);
      auto q = pairs.vectors.block(first, first, size, size);
      if (span == 1) {
        solve_leaf(d, subdiagonal.segment(first, size - 1), q);
      } else {
        merge(runtime, d, q, middle - first, subdiagonal(middle - 1));
      }
    });
  }
  reorder(pairs, descending_order(pairs.values));
  return pairs;
}

}  // namespace briskpca
