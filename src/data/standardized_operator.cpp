#include "data/standardized_operator.h"

#include <array>

#include "data/fused_product.h"
#include "linalg/slices.h"

namespace briskpca {
namespace {

constexpr Index kMostStreamed = 32;  // Vectors; with more, panels are faster.
constexpr Index kGroupSize = 12;     // Columns in flight.
constexpr Index kStreamRows = 480;

Target adding_to(View m) { return {m.data(), m.outerStride(), Update::kAdd, Part::kAll}; }

double stream_work(const Operator& a, Index vectors) {
  return volume(a.rows(), a.cols(), vectors + 8);
}

// Whether threads must share the columns, for want of rows.
bool has_few_rows(const Operator& a) { return a.rows() < kStreamRows && a.cols() >= 4 * a.rows(); }

}  // namespace

Operand StandardizedOperator::panel(Range rows, Range cols, Buffer& buffer) const {
  Map panel = scratch_matrix(buffer, rows.size, cols.size);
  const auto standardize = simd().standardize;
  for (Index j = cols.begin; j < cols.end(); ++j) {
    double* out = panel.col(j - cols.begin).data();
    standardize(source_.read(j, sample_, rows, out), rows.size, columns_.center(j),
                columns_.factor(j), sample_.roots(rows.begin), out);
  }
  return operand(panel);
}

// Where a thin product should prefetch for a later read() of these members: the source's own
// memory, or else `fallback`. It covers one value per member, so what omitted rows add to the span
// is prefetched here.
const double* StandardizedOperator::prefetch_start(Index column, Range members,
                                                   const double* fallback) const {
  if (column >= cols()) return fallback;
  const Index first = sample_.row(members.begin);
  const auto* start = static_cast<const double*>(source_.address(column, first));
  if (start == nullptr) return fallback;
  const Index added = sample_.row(members.end() - 1) + 1 - first - members.size;
  if (added > 0 && added <= members.size) {
    constexpr Index kLine = 8;  // Doubles in a cache line.
    for (Index i = 0; i <= added + kLine; i += kLine) {
      __builtin_prefetch(start + members.size + i, 0, 2);
      __asm__ volatile("");  // GCC drops a loop that does nothing but prefetch.
    }
  }
  return start;
}

// Calls visit(group, its columns) across a block.
template <class Visit>
void StandardizedOperator::stream(Range rows, Range cols, Buffer& buffer,
                                  const Visit& visit) const {
  Map scratch = scratch_matrix(buffer, rows.size, kGroupSize);
  std::array<const double*, kGroupSize> pointers{};
  std::array<const double*, kGroupSize> ahead{};
  for (const Range group : Blocks(cols, kGroupSize, kGroupSize)) {
    for (Index j = 0; j < group.size; ++j) {
      pointers[j] = source_.read(group.begin + j, sample_, rows, scratch.col(j).data());
      ahead[j] = prefetch_start(group.end() + j, rows, pointers[j]);
    }
    visit(ColumnGroup{pointers.data(), ahead.data(), &columns_.center(group.begin), rows.size,
                      group.size},
          group);
  }
}

// (D V)'
Matrix StandardizedOperator::scaled_transpose(Operand v) const {
  Matrix scaled(v.cols, v.rows);
  copy(v.transposed(), scaled);
  scaled *= columns_.factor.asDiagonal();
  return scaled;
}

void StandardizedOperator::weigh(Range rows, View m) const {
  if (!sample_.weighted()) return;
  for (Index c = 0; c < m.cols(); ++c) {
    simd().standardize(m.col(c).data(), rows.size, 0, 1, sample_.roots(rows.begin),
                       m.col(c).data());
  }
}

void StandardizedOperator::times(Runtime& runtime, Operand v, View out, double* row_squares) const {
  if (v.cols > kMostStreamed) return Operator::times(runtime, v, out, row_squares);
  const Matrix scaled = scaled_transpose(v);
  const bool few = has_few_rows(*this);
  const Blocks blocks(rows(),
                      few ? kStreamRows : std::clamp<Index>(rows() / 4, 96, 2 * kStreamRows), 24);
  const Blocks bands = cut_slices(cols(), 32 * kGroupSize, out.size(), few ? 16 : 1);
  runtime.for_each(blocks.count(), stream_work(*this, v.cols), [&](Index b) {
    const Range block = blocks[b];
    Buffer buffer;
    // The last column collects the squared lengths.
    Map sums = scratch_matrix(buffer, block.size, v.cols + 1);
    PartialSums parts(sums, bands.count());
    runtime.for_each(bands.count(), stream_work(*this, v.cols), [&](Index band) {
      View sum = parts[band];
      sum.setZero();
      Buffer scratch;
      stream(block, bands[band], scratch, [&](const ColumnGroup& x, Range group) {
        simd().thin_product(x, operand(scaled.middleCols(group.begin, group.size)).transposed(),
                            adding_to(sum));
        if (row_squares != nullptr)
          simd().thin_squares(x, &columns_.factor(group.begin), sum.col(v.cols).data());
      });
    });
    parts.add_up(runtime);
    weigh(block, sums);
    copy(operand(sums.leftCols(v.cols)), out.middleRows(block.begin, block.size));
    if (row_squares != nullptr) {
      weigh(block, sums.rightCols(1));
      std::copy_n(sums.col(v.cols).data(), block.size, row_squares + block.begin);
    }
    runtime.advance(block.size * cols());
  });
}

void StandardizedOperator::transpose_times(Runtime& runtime, Operand u, View out) const {
  if (u.cols > kMostStreamed) return Operator::transpose_times(runtime, u, out);
  const Blocks bands(cols(), (has_few_rows(*this) ? 24 : 64) * kGroupSize, kGroupSize);
  const Blocks slices = cut_slices(rows(), kStreamRows, out.size(), ceil_div(16, bands.count()));
  Matrix total(u.cols, cols());
  PartialSums sums(total, slices.count());
  runtime.for_each(bands.count() * slices.count(), stream_work(*this, u.cols), [&](Index task) {
    const Range band = bands[task % bands.count()];
    View sum = sums[task / bands.count()];
    sum.middleCols(band.begin, band.size).setZero();
    Buffer buffers[2];
    for (const Range block : Blocks(slices[task / bands.count()], kStreamRows, 8)) {
      const Map y = scratch_matrix(buffers[0], block.size, u.cols);
      copy(u.block(block, {0, u.cols}), y);
      weigh(block, y);
      stream(block, band, buffers[1], [&](const ColumnGroup& x, Range group) {
        simd().thin_transpose_product(x, operand(y),
                                      adding_to(sum.middleCols(group.begin, group.size)));
      });
      runtime.advance(block.size * band.size);
    }
  });
  sums.add_up(runtime);
  out = columns_.factor.asDiagonal() * total.transpose();
}

void StandardizedOperator::normal_times(Runtime& runtime, Operand v, View out,
                                        Matrix* product_gram) const {
  if (v.cols > kMostStreamed || product_gram != nullptr)
    return Operator::normal_times(runtime, v, out, product_gram);
  if (has_few_rows(*this)) {
    Matrix image(rows(), v.cols);
    times(runtime, v, image, nullptr);
    return transpose_times(runtime, operand(image), out);
  }
  const Matrix scaled = scaled_transpose(v);
  // The second product reads the same rows again, and should find them in some level of the cache.
  const Index height = std::clamp<Index>(64 * Index{1024} / cols(), 192, kStreamRows);
  const Blocks slices = cut_slices(rows(), height, out.size(), 16);
  const FusedProduct fused(source_, sample_, columns_.center, scaled);
  Matrix total(v.cols, cols());
  PartialSums sums(total, slices.count());
  runtime.for_each(slices.count(), 2 * stream_work(*this, v.cols), [&](Index slice) {
    View sum = sums[slice];
    sum.setZero();
    const Range rest = fused.add(runtime, slices[slice], sum);
    Buffer buffers[2];
    for (const Range block : Blocks(rest, height, 24)) {
      Map y = scratch_matrix(buffers[0], block.size, v.cols);
      y.setZero();
      stream(block, {0, cols()}, buffers[1], [&](const ColumnGroup& x, Range group) {
        simd().thin_product(x, operand(scaled.middleCols(group.begin, group.size)).transposed(),
                            adding_to(y));
      });
      // Once for A V and once for A'.
      weigh(block, y);
      weigh(block, y);
      stream(block, {0, cols()}, buffers[1], [&](const ColumnGroup& x, Range group) {
        simd().thin_transpose_product(x, operand(y),
                                      adding_to(sum.middleCols(group.begin, group.size)));
      });
      runtime.checkpoint();
    }
  });
  sums.add_up(runtime);
  out = columns_.factor.asDiagonal() * total.transpose();
}

void StandardizedOperator::outer_times(Runtime& runtime, Operand u, View out,
                                       Matrix* product_gram) const {
  if (u.cols > kMostStreamed || product_gram != nullptr)
    return Operator::outer_times(runtime, u, out, product_gram);
  const Range all{0, rows()};
  Buffer buffers[2];
  const Map weighted = scratch_matrix(buffers[0], rows(), u.cols);
  copy(u, weighted);
  weigh(all, weighted);
  const Blocks slices = cut_slices(cols(), 4 * kGroupSize, out.size(), 16);
  const Map total = scratch_matrix(buffers[1], rows(), u.cols);
  PartialSums sums(total, slices.count());
  runtime.for_each(slices.count(), 2 * stream_work(*this, u.cols), [&](Index slice) {
    View sum = sums[slice];
    sum.setZero();
    Buffer buffer;
    Matrix overlap(u.cols, kGroupSize);
    stream(all, slices[slice], buffer, [&](const ColumnGroup& x, Range group) {
      overlap.setZero();
      simd().thin_transpose_product(x, operand(weighted), adding_to(overlap));
      // The factor is applied twice over, since its square could overflow.
      for (Index j = 0; j < 2 * group.size; ++j)
        overlap.col(j / 2) *= columns_.factor(group.begin + j / 2);
      simd().thin_product(x, operand(overlap).transposed(), adding_to(sum));
      if (group.begin % 64 < kGroupSize) runtime.checkpoint();
    });
  });
  sums.add_up(runtime);
  out = total;
  weigh(all, out);
}

}  // namespace briskpca
