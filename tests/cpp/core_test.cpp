// Tests of the core without R, for tools/sanitize and tools/cross. Shapes are odd, so that every
// edge of every tile is reached, and arrays have their exact size, so that a stray read is caught.
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <set>
#include <utility>

#include "checks.h"
#include "core/failure.h"
#include "covariance/estimator.h"
#include "covariance/levels.h"
#include "covariance/pairwise.h"
#include "covariance/wide_em.h"
#include "data/dense_source.h"
#include "data/observed.h"
#include "data/sparse_source.h"
#include "linalg/product.h"
#include "linalg/tridiagonal.h"
#include "pca/scores.h"

namespace briskpca::test {

void test_products(Runtime& runtime) {
  for (const Index m : {1, 7, 53}) {
    for (const Index depth : {1, 8, 21}) {
      for (const Index n : {1, 15}) {
        const Matrix a = random_matrix(m, depth);
        const Matrix b = random_matrix(depth, n);
        const Matrix at = a.transpose();
        const Matrix bt = b.transpose();
        const Matrix expected = a.lazyProduct(b);
        check(close(product(runtime, a, b), expected, 1e-13), "A B");
        check(close(product(runtime, at.transpose(), b), expected, 1e-13), "A' B");
        check(close(product(runtime, a, bt.transpose()), expected, 1e-13), "A B'");
        check(close(product(runtime, at.transpose(), bt.transpose()), expected, 1e-13), "A' B'");
      }
    }
  }
}

void test_sweeps() {
  for (const int n : {1, 31, 33, 64, 141}) {
    const Vector x = random_matrix(n, 1);
    const Vector y = random_matrix(n, 2).col(1);
    const Eigen::ArrayXcd z = x.array() + std::complex<double>(0, 1) * y.array();
    const PlanePowers sums = simd().plane_powers(x.data(), y.data(), n);
    const std::complex<double> squares(sums.square_real, sums.square_imaginary);
    const std::complex<double> fourths(sums.fourth_real, sums.fourth_imaginary);
    check(std::abs(squares - z.square().sum()) < 1e-13, "sums of squares in a plane");
    check(std::abs(fourths - z.square().square().sum()) < 1e-13, "fourth powers in a plane");

    const Vector incomplete = (x.array() > 0).select(kNaN, y);
    for (const bool of_missing : {false, true}) {
      const std::vector<Index> expected =
          which(n, [&](Index i) { return (x(i) > 0) == of_missing; });
      std::vector<int> list(n);
      list.resize(simd().list_positions(incomplete.data(), n, of_missing, list.data()));
      check(std::equal(list.begin(), list.end(), expected.begin(), expected.end()), "positions");
    }
  }
}

void test_exponentials() {
  const Eigen::ArrayXd sizes = Eigen::ArrayXd::LinSpaced(1001, -40, 4.5).exp();
  Eigen::ArrayXd x = -sizes;
  simd().exp_nonpositive(x.data(), x.size());
  const Eigen::ArrayXd exps = sizes.unaryExpr([](double v) { return std::exp(-v); });
  check(((x / exps - 1).abs() < 4 * kEpsilon).all(), "exp");
  const Eigen::ArrayXd tanhs = sizes.unaryExpr([](double v) { return std::tanh(v); });
  for (const double sign : {-1, 1}) {
    x = sign * sizes;
    simd().tanh(x.data(), x.size());
    check(((x / tanhs - sign).abs() < 4 * kEpsilon).all(), "tanh");
  }
  x = Eigen::Array4d(0, kInfinity, -1e300, kNaN);
  simd().tanh(x.data(), x.size());
  check(x(0) == 0 && x(1) == 1 && x(2) == -1 && std::isnan(x(3)), "tanh at its limits");
}

void test_singular_matrices(Runtime& runtime) {
  for (const Index rank : {0, 1, 19}) {
    const Matrix root = random_matrix(83, rank);
    const Matrix s = root.lazyProduct(root.transpose());
    check(tridiagonalize(runtime, s).taus.size() < rank + 32, "the reduction ends near the rank");
    const auto [values, vectors] = symmetric_eigen(runtime, s);
    check(close(product(runtime, Matrix(vectors * values.asDiagonal()), vectors.transpose()), s,
                1e-14),
          "eigenpairs of a singular matrix");
  }
}

void test_levels() {
  const Matrix x = (random_matrix(701, 1) * 40).array().round().cube();
  const Levels levels(DenseSource(x.rows(), columns_of(operand(x))), 0, Sample(x.rows()));
  const std::set<double> distinct(x.data(), x.data() + x.size());
  check(std::equal(distinct.begin(), distinct.end(), levels.values.begin(), levels.values.end()),
        "levels");
  check(which(x.rows(), [&](Index i) { return levels.values[levels.codes[i]] != x(i); }).empty(),
        "codes");
}

// Large enough to be cut into several panels in each direction.
void test_large_products(Runtime& runtime) {
  const Matrix a = random_matrix(1039, 257);
  const Matrix b = random_matrix(257, 259);
  const Vector probe = random_matrix(b.cols(), 1);
  Matrix c(a.rows(), b.cols());
  Vector squares(a.rows());
  MatrixOperator(operand(a)).times(runtime, operand(b), c, squares.data());
  check(close(c * probe, a * (b * probe), 1e-14), "large product");
  check(close(squares, a.rowwise().squaredNorm(), 1e-14), "row lengths");
  const Matrix x = random_matrix(389, 385);
  check(close(MatrixOperator(operand(x)).gram(runtime), product(runtime, x.transpose(), x), 1e-14),
        "large Gram matrix");
}

void test_fit(Runtime& runtime, const Source& source, const Preprocessing& options, Solver solver,
              Index rank) {
  const Prepared prepared = prepare(runtime, source, options);
  Matrix v;
  const Components fit = decompose(runtime, source, prepared, {solver, rank}, allocate_in(v));
  const auto a = source.standardized(prepared.sample, prepared.normalized);
  Matrix image(v.rows(), v.cols());
  a->normal_times(runtime, operand(v), image, nullptr);
  check(close(image, v * fit.spectrum.pairs.values.head(v.cols()).asDiagonal(), 1e-7), "residuals");
  check(product(runtime, v.transpose(), v).isIdentity(1e-10), "orthonormal loadings");

  Matrix scores(source.rows(), v.cols());
  Vector distances(source.rows());
  project(runtime, source, prepared.for_scores(), operand(v), scores, distances.data());
  check(scores.row(0).squaredNorm() <= distances(0) * (1 + 1e-10), "distances");
}

void test_solvers(Runtime& runtime, Index n, Index p, Index rank) {
  Matrix x = random_matrix(n, p);
  x.col(0) *= 1e5;
  x = (random_matrix(p, n).transpose().array() > 0.3).select(x, 0.0);
  x.col(p - 1) = random_matrix(n, 1);
  std::vector<int> starts{0};
  std::vector<int> rows;
  std::vector<double> values;
  for (Index j = 0; j < p; ++j) {
    for (Index i = 0; i < n; ++i) {
      if (x(i, j) == 0) continue;
      rows.push_back(static_cast<int>(i));
      values.push_back(x(i, j));
    }
    starts.push_back(static_cast<int>(rows.size()));
  }
  rows.shrink_to_fit();
  values.shrink_to_fit();
  const DenseSource dense(n, columns_of(operand(x)));
  const SparseSource sparse(n, p, {starts.data(), rows.data(), values.data()});
  const Vector weights = (random_matrix(n, 1).array() + 0.4).max(0.0);
  Preprocessing weighted;
  weighted.weights = weights.data();
  for (std::size_t s = 0; s < kSolverNames.size(); ++s) {
    test_fit(runtime, dense, s % 2 == 0 ? weighted : Preprocessing{}, static_cast<Solver>(s), rank);
    test_fit(runtime, sparse, s % 2 == 0 ? Preprocessing{} : weighted, static_cast<Solver>(s),
             rank);
  }
}

// Large enough for Lanczos to start from a sketch, and for threads to share the columns.
void test_long_sides(Runtime& runtime) {
  for (const auto& [n, p] : {std::pair<Index, Index>{24601, 65}, {29, 1601}}) {
    Matrix x = random_matrix(n, p);
    x.leftCols(2) *= 30;
    test_fit(runtime, DenseSource(n, columns_of(operand(x))), {}, Solver::kLanczos, 2);
  }
}

void test_missing_values(Runtime& runtime) {
  Matrix x = random_matrix(101, 5) + random_matrix(101, 1).replicate(1, 5);
  x = (random_matrix(5, 101).transpose().array() > 0.4).select(kNaN, x);
  const std::vector<int> integers(101, 3);
  std::vector<Column> columns = columns_of(operand(x));
  const std::vector<double> codes{9, 9};
  columns.push_back({integers.data(), Column::Storage::kInteger, {codes.data(), 1}});
  const DenseSource source(101, columns);
  test_fit(runtime, source, {}, Solver::kAuto, 3);

  Prepared observed = prepare_observed(runtime, source, {});
  const Matrix pairwise = pairwise_covariance(runtime, source, observed, {}).matrix;
  check(close(pairwise.diagonal(), observed.column_squares, 1e-12), "pairwise variances");
  for (const Index rank : {1, 4}) {
    const Imputation imputation(runtime, source, observed, {}, rank);
    const Estimate estimate = imputation.estimate(runtime);
    check(close(estimate.diagonal(), estimate.prepared.column_squares, 1e-12), "imputed variances");
    check(fill_missing(runtime, source, imputation.imputer(), 0.5)->values().allFinite(),
          "imputed values");
  }
}

// Two components and noise, with a twentieth of the values missing.
Matrix incomplete_rows(Runtime& runtime, Index n, Index p) {
  const Matrix x = random_matrix(n, p) +
                   9 * product(runtime, random_matrix(2, n).transpose(), random_matrix(2, p));
  return (random_matrix(p, n).transpose().array() > 0.45).select(kNaN, x);
}

void test_both_forms_of_em(Runtime& runtime) {
  const Matrix x = incomplete_rows(runtime, 11, 35);
  const DenseSource source(x.rows(), columns_of(operand(x)));
  const Vector weights = Vector::LinSpaced(x.rows(), 1, 3);
  const Sample sample(x.rows(), weights.data(), {});
  const Standardization columns{Vector::Zero(x.cols()), Vector::Ones(x.cols())};
  const EmFit stored = stored_em(runtime, source, sample, columns, {2, 500});
  const EmFit wide = wide_em(runtime, source, sample, columns, {2, 500});
  check(close(wide.model.pairs.values.head(2), stored.model.pairs.values.head(2), 1e-7) &&
            close(wide.variances, stored.variances, 1e-7),
        "both forms of EM");
  check(std::abs(wide.log_likelihoods.back() - stored.log_likelihoods.back()) < 1e-7,
        "both forms of the likelihood");
}

// A resample starts from the model of the whole sample, which must not show in its result.
void test_reweighted_imputation(Runtime& runtime, Index n, Index p, Index rank) {
  const Matrix x = incomplete_rows(runtime, n, p);
  const DenseSource source(n, columns_of(operand(x)));
  Spec spec;
  spec.missing = MissingRule::kImpute;
  spec.impute_rank = rank;
  Vector weights = Vector::LinSpaced(n, 0, 2);
  const Estimate warm = Estimator(runtime, source, spec)(runtime, weights);
  spec.preprocessing.weights = weights.data();
  spec.preprocessing.frequency_weights = true;
  const Estimate cold = Estimator(runtime, source, spec)(runtime);
  check(close(warm.whole(runtime), cold.whole(runtime), 1e-6), "a warm start");
}

// LeakSanitizer reports anything that these early exits leave behind.
void test_cancellation() {
  struct Interrupt {};
  const Matrix x = random_matrix(400, 300);
  const DenseSource source(x.rows(), columns_of(operand(x)));
  Runtime interrupted(3, [](const Progress&) { throw Interrupt(); });
  bool stopped = false;
  try {
    for (;;) test_fit(interrupted, source, {}, Solver::kSvd, 300);
  } catch (const Interrupt&) {
    stopped = true;
  }
  check(stopped, "an interrupt unwinds");

  Runtime runtime(3);
  stopped = false;
  try {
    runtime.for_each(64, 1e9, [](Index task) {
      if (task % 2 == 1) throw std::bad_alloc();
    });
  } catch (const std::bad_alloc&) {
    stopped = true;
  }
  check(stopped, "a worker's exception reaches the caller");
  test_products(runtime);
}

}  // namespace briskpca::test

int main() {  // NOLINT(bugprone-exception-escape)
  using namespace briskpca;
  Runtime runtime(3);
  for (const InstructionSet* set : available_instruction_sets()) {
    std::printf("Kernel: %s\n", set->name);
    select_instruction_set(set->name);
    test::test_products(runtime);
    test::test_sweeps();
    test::test_exponentials();
    test::test_singular_matrices(runtime);
    test::test_solvers(runtime, 57, 35, 35);
    test::test_solvers(runtime, 19, 75, 5);
    test::test_missing_values(runtime);
    test::test_both_forms_of_em(runtime);
    test::test_reweighted_imputation(runtime, 61, 5, 4);
    test::test_reweighted_imputation(runtime, 13, 21, 2);
  }
  select_instruction_set("auto");
  test::test_solvers(runtime, 1001, 131, 3);
  test::test_large_products(runtime);
  test::test_long_sides(runtime);
  test::test_levels();
  test::test_models(runtime);
  test::test_cancellation();
  std::printf("%d checks, %d failures\n", test::checks, test::failures);
  return test::failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
