#include "linalg/paired.h"

#include <vector>

namespace briskpca {
namespace {

// A panel of this shape stays in the second-level cache, and a strip of B in the first.
constexpr Index kPairedRows = 5 * kSliverRows;
constexpr Index kPairedDepth = 540;

// Lands A B' at (i, j) of C, as far as C reaches.
void land_tile(const double* a, const double* b, Index step, Index rounds, View& c, Index i,
               Index j, Update update, Lookahead& ahead) {
  const auto tile = kernels().paired_tile;
  if (i + kSliverRows <= c.rows() && j + kStripRows <= c.cols()) {
    tile(a, b, step, rounds, {&c(i, j), c.outerStride(), update, Part::kAll}, ahead.take());
    return;
  }
  Eigen::Matrix<double, kSliverRows, kStripRows> whole;
  tile(a, b, step, rounds, {whole.data(), kSliverRows, Update::kAssign, Part::kAll}, ahead.take());
  auto part =
      c.block(i, j, std::min(kSliverRows, c.rows() - i), std::min(kStripRows, c.cols() - j));
  if (update == Update::kAssign) part.setZero();
  part += whole.topLeftCorner(part.rows(), part.cols());
}

// Some rows of B, with each strip of its columns in one run of memory: a column of the result.
Matrix pack_strips(Runtime& runtime, Operand b, Range depth) {
  const MatrixOperator columns(b.transposed(), false);
  const Index length = round_up(depth.size, kRound) + 2;
  Matrix strips = large_matrix(kStripRows * length, ceil_div(b.cols, kStripRows));
  const Blocks groups(b.cols, kPairedRows, kSliverRows);
  runtime.for_each(groups.count(), volume(b.cols, depth.size, 16), [&](Index g) {
    Slivers slivers;
    slivers.pack(columns, groups[g], depth);
    for (Index j = 0; j < slivers.rows(); j += kStripRows) {
      using Strip = Eigen::Matrix<double, kStripRows, Eigen::Dynamic>;
      Strip::Map(&strips(0, (groups[g].begin + j) / kStripRows), kStripRows, length) =
          Strip::Map(slivers.at(j), kStripRows, length, Eigen::OuterStride<kSliverRows>());
    }
  });
  return strips;
}

}  // namespace

bool gram_by_pairs(const Operator& a) {
  return kernels().paired_tile != nullptr && std::min(a.rows(), a.cols()) >= 384;
}

void Slivers::pack(const Operator& a, Range rows, Range depth) {
  rows_ = rows.size;
  rounds_ = ceil_div(depth.size, kRound);
  const Index padded = round_up(rows_, kSliverRows);
  data_ = slivers_.reserve(padded * length());
  squares_.setZero(padded);
  const auto sliver = [&](Index i) {
    return Eigen::Map<Eigen::Matrix<double, kSliverRows, Eigen::Dynamic>>(at(i), kSliverRows,
                                                                          rounds_ * kRound);
  };
  if (padded > rows_) sliver(padded - kSliverRows).setZero();

  // Panels are read the way that they lie, in pieces that fit the first-level cache.
  if (!a.row_major()) {
    for (const Range cols : Blocks(depth, 24)) {
      const Operand panel = a.panel(rows, cols, panel_);
      for (Index i = 0; i < rows_; i += kSliverRows) {
        const Range band{i, std::min(kSliverRows, rows_ - i)};
        copy(panel.block(band, {0, cols.size}),
             sliver(i).block(0, cols.begin - depth.begin, band.size, cols.size));
      }
    }
  }
  for (Index i = 0; i < rows_; i += kSliverRows) {
    if (a.row_major()) {
      for (const Range band : Blocks(std::min(kSliverRows, rows_ - i), 8, 8)) {
        copy(a.panel({rows.begin + i + band.begin, band.size}, depth, panel_),
             sliver(i).block(band.begin, 0, band.size, depth.size));
      }
    }
    sliver(i).rightCols(rounds_ * kRound - depth.size).setZero();
    kernels().balance(at(i), rounds_, &squares_(i));
  }
}

void add_paired_gram(const Slivers& a, const Slivers& b, View c, Lookahead& ahead) {
  const bool lower = &a == &b;
  ahead.spread_over(a.rows() * b.rows() / (kSliverRows * kStripRows * (lower ? 2 : 1)));
  for (Index i = 0; i < a.rows(); i += kSliverRows) {
    const Index end = lower ? std::min(i + kSliverRows, b.rows()) : b.rows();
    for (Index j = 0; j < end; j += kStripRows)
      land_tile(a.at(i), b.at(j), kSliverRows, a.rounds(), c, i, j, Update::kAdd, ahead);
  }
}

void times_by_pairs(Runtime& runtime, const Operator& a, Operand b, View c, double* row_squares) {
  const bool repays_packing = std::min(b.rows, b.cols) >= 256 && a.rows() >= 4 * b.cols;
  if (kernels().paired_tile == nullptr || a.sparse() || !repays_packing)
    return a.times(runtime, b, c, row_squares);
  const Blocks depths(a.cols(), kPairedDepth, kRound);
  std::vector<Matrix> strips;
  for (const Range depth : depths) strips.push_back(pack_strips(runtime, b, depth));

  const Index stacked = std::clamp<Index>(a.rows() / (32 * kPairedRows), 1, 16);
  const Blocks bands(a.rows(), stacked * kPairedRows, kPairedRows);
  runtime.for_each(bands.count(), volume(a.rows(), a.cols(), b.cols), [&](Index band) {
    const Blocks row_blocks(bands[band], kPairedRows, kSliverRows);
    Slivers panel;
    Lookahead ahead;
    for (Index d = 0; d < depths.count(); ++d) {
      for (Index r = 0; r < row_blocks.count(); ++r) {
        const Range rows = row_blocks[r];
        panel.pack(a, rows, depths[d]);
        ahead.clear();
        if (r + 1 < row_blocks.count()) a.foresee(row_blocks[r + 1], depths[d], ahead);
        ahead.spread_over(rows.size * b.cols / (kSliverRows * kStripRows));
        View out = c.middleRows(rows.begin, rows.size);
        for (Index j = 0; j < b.cols; j += kStripRows) {
          for (Index i = 0; i < rows.size; i += kSliverRows) {
            land_tile(panel.at(i), &strips[d](0, j / kStripRows), kStripRows, panel.rounds(), out,
                      i, j, d == 0 ? Update::kAssign : Update::kAdd, ahead);
          }
        }
        if (row_squares != nullptr) {
          Eigen::Map<Vector> squares(row_squares + rows.begin, rows.size);
          if (d == 0) squares.setZero();
          squares += panel.squares();
        }
        runtime.advance(rows.size * depths[d].size);
      }
    }
  });
}

}  // namespace briskpca
