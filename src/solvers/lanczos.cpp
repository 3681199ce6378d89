// Wu and Simon (2000) describe the restart; the block form is in Golub and Van Loan, 10.3.6.
#include "solvers/lanczos.h"

#include "core/failure.h"
#include "data/rows.h"
#include "linalg/orthonormalize.h"
#include "linalg/product.h"

namespace briskpca {
namespace {

constexpr int kMostProducts = 20000;

// Values this close, relatively, are one cluster as far as a single start block can tell.
constexpr double kClusterWidth = 1e-6;

// A block finds at most its own width of copies of an eigenvalue. After a cluster that large, more
// copies may rank above the values that follow, so those wait for a run from a fresh start.
Index trusted_count(const Vector& values, Index count) {
  for (Index first = 0, end = 1; end < count; ++end) {
    if (values(end - 1) - values(end) <= kClusterWidth * std::abs(values(end))) continue;
    if (end - first >= kLanczosBlock) return end;
    first = end;
  }
  return count;
}

// The basis is [found, done, next]: S has been applied to `done`, and T = done' S done.
// S done = done T + next B, where B is nonzero only in its columns from `coupled_` on.
class Krylov {
 public:
  Krylov(const Search& search, const Matrix& start)
      : search_(search),
        locked_(search.found.values.size()),
        room_(search.map.size - locked_),
        capacity_(std::min(room_, round_up(2 * search.wanted + 96, kLanczosBlock))),
        basis_(large_matrix(search.map.size, locked_ + std::min(room_, capacity_ + kLanczosBlock))),
        t_(Matrix::Zero(capacity_, capacity_)),
        next_(std::min(room_, kLanczosBlock)) {
    if (capacity_ + kLanczosBlock > room_) {
      capacity_ = room_;
      t_ = Matrix::Zero(room_, room_);
    }
    basis_.leftCols(locked_) = search.found.vectors;
    fill_random(search.generator, columns(0, next_));
    columns(0, start.cols()) = start;
    orthonormalize(search.runtime, search.generator, basis_.leftCols(locked_ + next_), locked_);
  }

  Index size() const { return done_; }
  bool spans_everything() const { return done_ == room_; }
  bool full() const { return done_ + next_ > capacity_ || spans_everything(); }

  void extend() {
    Runtime& runtime = search_.runtime;
    const Index width = next_;
    Matrix image(basis_.rows(), width);
    search_.map.apply(operand(columns(done_, width)), image);

    const View recent = columns(coupled_, done_ + width - coupled_);
    const Matrix overlap = product(runtime, recent.transpose(), image);
    t_.block(done_, coupled_, width, overlap.rows()) = overlap.transpose();
    multiply(runtime, recent, overlap, image, Update::kSubtract);
    coupled_ = done_;
    done_ += width;

    next_ = std::min(room_ - done_, kLanczosBlock);
    columns(done_, next_) = image.leftCols(next_);
    orthonormalize(runtime, search_.generator, basis_.leftCols(locked_ + done_ + next_),
                   locked_ + done_);
    coupling_ = product(runtime, columns(done_, next_).transpose(), image);
  }

  // The eigenpairs of T, with as many vectors as a restart keeps.
  Eigenpairs ritz_pairs() const {
    return symmetric_eigen(search_.runtime, t_.topLeftCorner(done_, done_), [&](const Vector&) {
      return std::min(done_,
                      round_up(search_.wanted + (capacity_ - search_.wanted) / 4, kLanczosBlock));
    });
  }

  Vector residuals(const Eigenpairs& ritz) const {
    return product(search_.runtime, coupling_, ritz.vectors.bottomRows(coupling_.cols()))
        .colwise()
        .norm();
  }

  Matrix ritz_vectors(const Eigenpairs& ritz, Index count) {
    return product(search_.runtime, columns(0, done_), ritz.vectors.leftCols(count));
  }

  void restart(const Eigenpairs& ritz) {
    const Index kept = ritz.vectors.cols();
    columns(0, kept) = ritz_vectors(ritz, kept);
    columns(kept, next_) = Matrix(columns(done_, next_));
    t_.setZero();
    t_.diagonal().head(kept) = ritz.values.head(kept);
    done_ = kept;
    coupled_ = 0;
  }

 private:
  View columns(Index first, Index count) { return basis_.middleCols(locked_ + first, count); }

  const Search& search_;
  Index locked_;
  Index room_;
  Index capacity_;
  Matrix basis_;
  Matrix t_;  // Its lower triangle.
  Matrix coupling_;
  Index next_;
  Index done_ = 0;
  Index coupled_ = 0;
};

}  // namespace

SearchResult lanczos(const Search& search) {
  return lanczos_from(search, Matrix(search.map.size, 0));
}

Matrix sketched_start(const Search& search, const Operator& a) {
  constexpr Index kRuns = 16;
  const Index run = a.rows() / (64 * kRuns);
  const Index leading = std::max(search.wanted, kLanczosBlock);
  if (a.sparse() || run < 24 || a.cols() < 8 * leading || leading > 4 * kLanczosBlock)
    return Matrix::Zero(a.cols(), 0);

  Runtime& runtime = search.runtime;
  Matrix rows = large_matrix(kRuns * run, a.cols());
  runtime.for_each(kRuns, volume(rows.rows(), a.cols(), 8), [&](Index r) {
    copy_rows(a, {r * (a.rows() / kRuns), run}, rows.middleRows(r * run, run));
  });
  const MatrixOperator sketch(operand(rows), false);
  const SymmetricMap map = factored_map(runtime, sketch);
  const Search pilot{runtime, search.generator, map, search.found, leading, 0};
  Krylov krylov(pilot, Matrix(a.cols(), 0));
  while (krylov.size() < leading + 3 * kLanczosBlock) krylov.extend();

  // The last of the wanted components are the slowest to converge. A random part keeps the others
  // within reach, and any that these rows do not show.
  Matrix start(a.cols(), kLanczosBlock);
  fill_random(search.generator, start);
  start.colwise().normalize();
  return krylov.ritz_vectors(krylov.ritz_pairs(), leading).rightCols(kLanczosBlock) + 0.01 * start;
}

SearchResult lanczos_from(const Search& search, const Matrix& start) {
  Krylov krylov(search, start);
  double unchecked_cost = 0;
  for (int products = 1; products <= kMostProducts; ++products) {
    krylov.extend();
    search.runtime.checkpoint();
    // Solving T is dear next to a cheap product, so it is then done less often.
    const Index m = krylov.size();
    unchecked_cost += search.map.cost;
    const bool due =
        unchecked_cost > volume(m, m, 12000) && (m > search.wanted || search.should_abort);
    if (!due && !krylov.full()) continue;
    unchecked_cost = 0;

    const Eigenpairs ritz = krylov.ritz_pairs();
    const Vector residuals = krylov.residuals(ritz);
    Index count = search.reachable(ritz.values);
    if (search.converged(ritz.values, residuals, count)) {
      if (!krylov.spans_everything()) count = trusted_count(ritz.values, count);
      return {{ritz.values.head(count), krylov.ritz_vectors(ritz, count)},
              residuals.head(count),
              products};
    }
    if (search.should_abort && search.should_abort(search, products, ritz.values, residuals))
      return {};
    if (krylov.full()) krylov.restart(ritz);
  }
  throw Failure("no_convergence");
}

}  // namespace briskpca
