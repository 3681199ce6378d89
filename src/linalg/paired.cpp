#include "linalg/paired.h"

#include <vector>

namespace briskpca {
namespace {

// A panel of this shape stays in the second-level cache, and a strip of B in the first.
constexpr Index kPairedRows = 5 * kPairedHeight;
constexpr Index kPairedDepth = 720;

using Tile = Eigen::Matrix<double, kPairedHeight, kStripRows>;

// The tile of C at (i, j), as far as C reaches. Tiles end at multiples of kPairedHeight.
View within(View& c, Index i, Index j) {
  return c.block(i, j, std::min(kPairedHeight - i % kPairedHeight, c.rows() - i),
                 std::min(kStripRows, c.cols() - j));
}

// A tile on the diagonal starts at the first sliver that it needs.
std::vector<std::pair<Index, Index>> tile_corners(Index rows, Index cols, bool lower) {
  std::vector<std::pair<Index, Index>> corners;
  for (Index i = 0; i < rows; i += kPairedHeight) {
    const Index end = lower ? std::min(i + kPairedHeight, cols) : cols;
    for (Index j = 0; j < end; j += kStripRows)
      corners.emplace_back(lower ? std::max(i, j - j % kSliverRows) : i, j);
  }
  return corners;
}

void land_tile(const PairedFactors& factors, View c, Update update, Lines ahead) {
  const auto tile = kernels().paired_tile;
  if (c.rows() == factors.slivers * kSliverRows && c.cols() == kStripRows) {
    tile(factors, {c.data(), c.outerStride(), update, Part::kAll}, ahead);
    return;
  }
  Tile whole;
  tile(factors, {whole.data(), kPairedHeight, Update::kAssign, Part::kAll}, ahead);
  if (update == Update::kAssign) c.setZero();
  c += whole.topLeftCorner(c.rows(), c.cols());
}

// Some rows of B, with each strip of its columns in one run of memory: a column of the result.
Matrix pack_strips(Runtime& runtime, Operand b, Range depth) {
  const MatrixOperator columns(b.transposed(), false);
  const Index length = round_up(depth.size, kRound) + 2;
  Matrix strips = large_matrix(kStripRows * length, ceil_div(b.cols, kStripRows));
  const Blocks groups(b.cols, kPairedRows, kPairedHeight);
  runtime.for_each(groups.count(), volume(b.cols, depth.size, 16), [&](Index g) {
    Slivers slivers;
    slivers.pack(columns, groups[g], depth);
    for (Index j = 0; j < slivers.rows(); j += kStripRows) {
      const Strip rows = slivers.strip(j);
      double* out = &strips(0, (groups[g].begin + j) / kStripRows);
      for (Index k = 0; k < length; ++k) {
        for (const double* row : rows) *out++ = row[k * kSliverRows];
      }
    }
  });
  return strips;
}

}  // namespace

bool gram_by_pairs(const Operator& a) {
  return kernels().paired_tile != nullptr && std::min(a.rows(), a.cols()) >= 384;
}

void Slivers::pack(const Operator& a, Range rows, Range depth) {
  using Columns = Eigen::Matrix<double, kSliverRows, Eigen::Dynamic>;
  rows_ = rows.size;
  rounds_ = ceil_div(depth.size, kRound);
  const Index padded = round_up(rows_, kSliverRows);
  data_ = slivers_.reserve(padded * length());
  squares_.resize(padded);
  const auto sliver = [&](Index i) { return Columns::Map(at(i), kSliverRows, rounds_ * kRound); };
  if (padded > rows_) sliver(padded - kSliverRows).setZero();

  const Blocks bands(rows_, kSliverRows, kSliverRows);
  // Panels are read the way that they lie, in pieces that fit the first-level cache.
  if (!a.row_major()) {
    for (const Range cols : Blocks(depth, 24)) {
      const Operand panel = a.panel(rows, cols, panel_);
      for (const Range band : bands) {
        auto to = sliver(band.begin).middleCols(cols.begin - depth.begin, cols.size);
        if (band.size == kSliverRows) {
          to = Columns::Map(panel.data + band.begin, kSliverRows, cols.size,
                            Eigen::OuterStride<>(panel.col_step));
        } else {
          copy(panel.block(band, {0, cols.size}), to.topRows(band.size));
        }
      }
    }
  }
  for (const Range band : bands) {
    if (a.row_major()) {
      copy(a.panel({rows.begin + band.begin, band.size}, depth, panel_),
           sliver(band.begin).topLeftCorner(band.size, depth.size));
    }
    sliver(band.begin).rightCols(rounds_ * kRound - depth.size).setZero();
    kernels().balance(at(band.begin), rounds_, &squares_(band.begin));
  }
}

PairedSum::PairedSum(Index rows, Index cols, bool lower)
    : corners_(tile_corners(rows, cols, lower)),
      tiles_(
          scratch_matrix(buffer_, Tile::SizeAtCompileTime, static_cast<Index>(corners_.size()))) {
  tiles_.setZero();
}

void PairedSum::add(const Slivers& a, const Slivers& b, Lookahead& ahead) {
  ahead.spread_over(tiles_.cols());
  std::vector<Strip> strips;
  for (Index j = 0; j < b.rows(); j += kStripRows) strips.push_back(b.strip(j));
  const auto tile = kernels().paired_tile;
  for (Index t = 0; t < tiles_.cols(); ++t) {
    const auto [i, j] = corners_[t];
    tile(a.times(i, strips[j / kStripRows], kSliverRows),
         {&tiles_(0, t), kPairedHeight, Update::kAdd, Part::kAll}, ahead.take());
  }
}

void PairedSum::copy_to(View c) const {
  for (Index t = 0; t < tiles_.cols(); ++t) {
    View part = within(c, corners_[t].first, corners_[t].second);
    part = Tile::Map(tiles_.col(t).data()).topLeftCorner(part.rows(), part.cols());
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
    const Blocks row_blocks(bands[band], kPairedRows, kPairedHeight);
    Slivers panel;
    Lookahead ahead;
    for (Index d = 0; d < depths.count(); ++d) {
      for (Index r = 0; r < row_blocks.count(); ++r) {
        const Range rows = row_blocks[r];
        panel.pack(a, rows, depths[d]);
        ahead.clear();
        if (r + 1 < row_blocks.count()) a.foresee(row_blocks[r + 1], depths[d], ahead);
        ahead.spread_over(rows.size * b.cols / (kPairedHeight * kStripRows));
        View out = c.middleRows(rows.begin, rows.size);
        for (Index j = 0; j < b.cols; j += kStripRows) {
          const Strip strip{&strips[d](0, j / kStripRows)};
          for (Index i = 0; i < rows.size; i += kPairedHeight) {
            land_tile(panel.times(i, strip, kStripRows), within(out, i, j),
                      d == 0 ? Update::kAssign : Update::kAdd, ahead.take());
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
