#include "linalg/product.h"

#include <utility>
#include <vector>

#include "linalg/panel_product.h"
#include "linalg/slices.h"

namespace briskpca {
namespace {

// Up to this many columns, a product is bound by reading A rather than by arithmetic.
constexpr Index kThin = 16;

// From this many columns, a product repays the transposition of a panel.
constexpr Index kWorthTransposing = 48;

// Reading an entry from memory costs about as much as this many multiply-adds.
constexpr Index kReadCost = 8;

struct PanelShape {
  Index rows;
  Index depth;
};

PanelShape panel_shape(const Operator& a, Index product_cols) {
  if (product_cols >= kWorthTransposing) return {a.cols() <= 128 ? 480 : 240, 256};
  return a.row_major() ? PanelShape{96, 640} : PanelShape{960, 32};
}

// Panels of A, with contiguous columns if `transpose` asks for them. Products with such panels run
// at the processor's full rate, and those with the other kind at about four fifths of it.
class PanelReader {
 public:
  PanelReader(const Operator& a, bool transpose) : a_(a), transpose_(transpose && a.row_major()) {}

  Operand read(Range rows, Range cols) {
    if (!transpose_) return a_.panel(rows, cols, panel_);
    Map transposed = scratch_matrix(transposed_, rows.size, cols.size);
    for (const Range strip : Blocks(rows, 8, 8)) {
      copy(a_.panel(strip, cols, panel_),
           transposed.middleRows(strip.begin - rows.begin, strip.size));
    }
    return operand(transposed);
  }

 private:
  const Operator& a_;
  bool transpose_;
  Buffer panel_;
  Buffer transposed_;
};

void add_row_squares(Operand panel, double* sums) {
  if (panel.row_step == 1) {
    for (Index j = 0; j < panel.cols; ++j) {
      simd().add_squares(panel.data + j * panel.col_step, panel.rows, sums);
    }
    return;
  }
  for (Index i = 0; i < panel.rows; ++i) {
    const double* row = panel.data + i * panel.row_step;
    sums[i] += simd().dot(row, row, panel.cols);
  }
}

}  // namespace

void blocked_product(Runtime& runtime, const Operator& a, Operand b, View c, Update update,
                     double* row_squares) {
  if (update == Update::kAssign && a.cols() == 0) c.setZero();
  const PanelShape shape = panel_shape(a, b.cols);
  // A task goes down a band of several panels, which share its buffers.
  const Index stacked = std::clamp<Index>(a.rows() / (32 * shape.rows), 1, 16);
  const Blocks bands(a.rows(), stacked * shape.rows, 24);
  // Few rows are not enough to share out, so the columns of C are cut too, and then the sum.
  const Index wanted = ceil_div(16, std::max<Index>(bands.count(), 1));
  const Blocks col_blocks(b.cols, std::max<Index>(ceil_div(b.cols, wanted), 384), 8);
  const Index tiles = bands.count() * col_blocks.count();
  const Blocks slices = cut_slices(a.cols(), 1024, c.size(), wanted);

  PartialSums sums(c, slices.count());
  PartialSums squares(Eigen::Map<Matrix>(row_squares, row_squares != nullptr ? a.rows() : 0, 1),
                      slices.count());
  const double work = volume(a.rows(), a.cols(), b.cols + kReadCost);
  runtime.for_each(tiles * slices.count(), work, [&](Index task) {
    const Index slice = task / tiles;
    const Range cols = col_blocks[task % tiles / bands.count()];
    PanelReader reader(a, b.cols >= kWorthTransposing);
    for (const Range rows : Blocks(bands[task % bands.count()], shape.rows, 24)) {
      View out = sums[slice].block(rows.begin, cols.begin, rows.size, cols.size);
      if (slice > 0) out.setZero();
      for (const Range depth : Blocks(slices[slice], shape.depth, 8)) {
        const bool first = depth.begin == slices[slice].begin;
        const Operand panel = reader.read(rows, depth);
        multiply_panels(panel, b.block(depth, cols), out,
                        first || update != Update::kAssign ? update : Update::kAdd);
        if (row_squares != nullptr && cols.begin == 0) {
          double* lengths = &squares[slice](rows.begin, 0);
          if (first) std::fill_n(lengths, rows.size, 0.0);
          add_row_squares(panel, lengths);
        }
        runtime.advance(cols.begin == 0 ? rows.size * depth.size : 0);
      }
    }
  });
  sums.add_up(runtime);
  squares.add_up(runtime);
}

void blocked_normal_product(Runtime& runtime, const Operator& a, Operand v, View out,
                            Matrix* product_gram) {
  const Index p = a.cols();
  const Index k = v.cols;
  // Whole rows are needed twice, so a panel of them must stay in some level of the cache.
  const Index height = std::clamp<Index>(64 * Index{1024} / p, a.row_major() ? 16 : 96, 480);
  const Blocks slices = cut_slices(a.rows(), 2 * height, k * (p + k));
  const Index gram_cols = product_gram != nullptr ? k : 0;

  // The sum is kept as [Y' A, Y' Y] for Y = A V, which makes the short side the vector side.
  Buffer total_buffer;
  Map total = scratch_matrix(total_buffer, k, p + gram_cols);
  PartialSums sums(total, slices.count());
  runtime.for_each(slices.count(), 2 * volume(a.rows(), p, k + kReadCost), [&](Index slice) {
    View sum = sums[slice];
    sum.setZero();
    Buffer panel_buffer;
    Buffer y_buffer;
    Buffer yt_buffer;
    for (const Range rows : Blocks(slices[slice], height, a.row_major() ? 4 : 24)) {
      const Operand panel = a.panel(rows, {0, p}, panel_buffer);
      const Map y = scratch_matrix(y_buffer, rows.size, k);
      const Map yt = scratch_matrix(yt_buffer, k, rows.size);
      for (const Range depth : Blocks(p, a.row_major() ? 1024 : 64, 8)) {
        multiply_panels(panel.block({0, rows.size}, depth), v.block(depth, {0, k}), y,
                        depth.begin == 0 ? Update::kAssign : Update::kAdd);
      }
      copy(operand(y).transposed(), yt);
      multiply_panels(operand(yt), panel, sum.leftCols(p), Update::kAdd);
      multiply_panels(operand(yt), operand(y).block({0, rows.size}, {0, gram_cols}),
                      sum.rightCols(gram_cols), Update::kAdd);
      runtime.checkpoint();
    }
  });
  sums.add_up(runtime);
  copy(operand(total.leftCols(p)).transposed(), out);
  if (product_gram != nullptr) *product_gram = total.rightCols(k);
}

Matrix blocked_gram(Runtime& runtime, const Operator& a) {
  const Index p = a.cols();
  const Blocks groups(p, p <= 800 ? p : 528, 24);
  std::vector<std::pair<Range, Range>> tiles;
  // Diagonal tiles are half the work of the others, and come last to even out the threads.
  for (Index offset = groups.count() - 1; offset >= 0; --offset) {
    for (Index j = 0; j + offset < groups.count(); ++j) {
      tiles.emplace_back(groups[j + offset], groups[j]);
    }
  }
  const auto tile_count = static_cast<Index>(tiles.size());
  const bool transpose = p >= 2 * kWorthTransposing;
  const Transposed transposed(a);
  const Index depth = a.row_major() || transpose ? 192 : 480;
  const Blocks slices = cut_slices(a.rows(), depth, p * p, ceil_div(32, tile_count));

  Matrix gram = large_matrix(p, p);
  PartialSums sums(gram, slices.count());
  const double work = volume(a.rows(), p, p / 2 + kReadCost);
  runtime.for_each(tile_count * slices.count(), work, [&](Index task) {
    const Index slice = task % slices.count();
    const auto [left, right] = tiles[task / slices.count()];
    const bool diagonal = left.begin == right.begin;
    View out = sums[slice].block(left.begin, right.begin, left.size, right.size);
    out.setZero();
    if (!diagonal) sums[slice].block(right.begin, left.begin, right.size, left.size).setZero();
    PanelReader left_reader(transposed, transpose);
    PanelReader right_reader(transposed, transpose);
    for (const Range rows : Blocks(slices[slice], depth, 24)) {
      const Operand panel = left_reader.read(left, rows);
      multiply_panels(panel, (diagonal ? panel : right_reader.read(right, rows)).transposed(), out,
                      Update::kAdd, diagonal ? Part::kLower : Part::kAll);
      runtime.advance(rows.size * left.size * right.size * (diagonal ? 1 : 2) / p);
    }
  });
  sums.add_up(runtime);
  mirror_lower(gram);
  return gram;
}

void multiply_symmetric(Runtime& runtime, Operand s, Operand v, View c) {
  constexpr Index kSlices = 16;
  const Index n = s.rows;
  if (n < 2048 || v.cols > kThin) return multiply(runtime, s.transposed(), v, c);
  PartialSums sums(c, kSlices);
  runtime.for_each(kSlices, volume(n, n, v.cols), [&](Index slice) {
    View sum = sums[slice];
    sum.setZero();
    const auto add = [&](Operand block, Range from, Range to) {
      multiply_panels(block, v.block(from, {0, v.cols}), sum.middleRows(to.begin, to.size),
                      Update::kAdd);
    };
    for (const Range cols : Blocks(triangle_slice(n, kSlices, slice), 24, 4)) {
      add(s.block(cols, cols), cols, cols);
      // Each block is still in the cache for its second use.
      for (const Range rows : Blocks(Range{cols.end(), n - cols.end()}, 3000, 24)) {
        add(s.block(rows, cols).transposed(), rows, cols);
        add(s.block(rows, cols), cols, rows);
      }
    }
  });
  sums.add_up(runtime);
}

Matrix zero_matrix(Runtime& runtime, Index rows, Index cols) {
  Matrix zeros = large_matrix(rows, cols);
  const Blocks groups(cols, 512);
  runtime.for_each(groups.count(), volume(rows, cols),
                   [&](Index g) { zeros.middleCols(groups[g].begin, groups[g].size).setZero(); });
  return zeros;
}

void multiply_operands(Runtime& runtime, Operand a, Operand b, View c, Update update) {
  if (volume(a.rows, a.cols, b.cols + kReadCost) < 1e6) {
    multiply_panels(a, b, c, update);
  } else {
    blocked_product(runtime, MatrixOperator(a, b.cols > kThin), b, c, update, nullptr);
  }
}

}  // namespace briskpca
