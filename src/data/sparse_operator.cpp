#include "data/sparse_operator.h"

#include <numeric>

#include "linalg/panel_product.h"
#include "linalg/slices.h"

namespace briskpca {
namespace {

// The lines of a band should fit the second-level cache, but a band must also hold enough entries
// per column to pay for visiting every column.
Blocks cut_bands(Index rows, Index cols, Index entries) {
  constexpr Index kCachedRows = 6400;
  constexpr Index kLeastRun = 8;
  Index count = 1;
  while (count * kCachedRows < rows && 2 * count * kLeastRun * cols <= entries) count *= 2;
  if (count == 1 && entries > 100000) count = 2;
  return {rows, ceil_div(rows, count)};
}

void normal_product_in_two_passes(Runtime& runtime, const Operator& a, Operand v, View out,
                                  Matrix* product_gram) {
  Matrix product = large_matrix(a.rows(), v.cols);
  a.times(runtime, v, product, nullptr);
  a.transpose_times(runtime, operand(product), out);
  if (product_gram != nullptr) *product_gram = MatrixOperator(operand(product)).gram(runtime);
}

}  // namespace

struct SparseOperator::Segment {
  const double* values;
  const int* rows;
  Index size;
};

struct SparseOperator::Workspace {
  Buffer lines;
  std::vector<double> values;
  std::vector<int> rows;
};

SparseOperator::SparseOperator(const SparseSource& source, const Sample& sample,
                               const Standardization& columns)
    : StandardizedOperator(source, sample, columns),
      entries_(source.entries(), source.rows(), source.cols(), sample),
      bands_(cut_bands(rows(), cols(), entries_->starts[cols()])),
      band_starts_((bands_.count() + 1) * cols()),
      expanded_(cols()),
      implicit_center_(columns.center) {
  const double total = sample.weight({0, rows()});
  for (Index j = 0; j < cols(); ++j) {
    const int* first = entries_->rows + entries_->starts[j];
    const int* end = entries_->rows + entries_->starts[j + 1];
    auto present = static_cast<double>(end - first);
    if (sample.weighted()) {
      present = std::accumulate(first, end, 0.0, [&](double sum, int row) {
        return sum + *sample.roots(row) * *sample.roots(row);
      });
    }
    expanded_[j] = 2 * present > total;
    if (expanded_[j]) implicit_center_(j) = 0;
    for (Index band = 0; band < bands_.count(); ++band) {
      first = std::lower_bound(first, end, bands_[band].begin);
      band_starts_[band * cols() + j] = static_cast<int>(first - entries_->rows);
    }
    band_starts_[bands_.count() * cols() + j] = entries_->starts[j + 1];
  }
}

SparseOperator::Segment SparseOperator::segment(Index band, Index column,
                                                Workspace& workspace) const {
  const int* starts = &band_starts_[band * cols() + column];
  const Segment stored{entries_->values + starts[0], entries_->rows + starts[0],
                       starts[cols()] - starts[0]};
  // Segments are short and far apart, so the hardware cannot predict the next ones.
  constexpr Index kAhead = 2;
  if (column + kAhead < cols()) {
    const Index end = std::min(starts[cols() + kAhead], starts[kAhead] + 256);
    for (Index e = starts[kAhead]; e < end; e += 16) {
      __builtin_prefetch(entries_->rows + e);
      __builtin_prefetch(entries_->values + e);
      __builtin_prefetch(entries_->values + std::min(e + 8, end));
    }
  }
  if (!expanded_[column]) return stored;

  const Range span = bands_[band];
  workspace.values.assign(span.size, -columns().center(column));
  workspace.rows.resize(span.size);
  std::iota(workspace.rows.begin(), workspace.rows.end(), static_cast<int>(span.begin));
  for (Index e = 0; e < stored.size; ++e)
    workspace.values[stored.rows[e] - span.begin] += stored.values[e];
  return {workspace.values.data(), workspace.rows.data(), span.size};
}

// The lines of D V, and one more that holds -center' D V.
Map SparseOperator::scaled_lines(Operand v, Buffer& buffer) const {
  Map lines = scratch_matrix(buffer, kSparseBlock, cols() + 1);
  lines.setZero();
  for (Index j = 0; j < cols(); ++j) {
    for (Index c = 0; c < v.cols; ++c) lines(c, j) = v(j, c) * columns().factor(j);
  }
  multiply_panels(operand(lines.leftCols(cols())), operand(implicit_center_), lines.rightCols(1),
                  Update::kSubtract);
  return lines;
}

void SparseOperator::weigh(Range band_rows, Map& lines) const {
  if (!sample().weighted()) return;
  for (Index i = 0; i < band_rows.size; ++i) lines.col(i) *= *sample().roots(band_rows.begin + i);
}

Map SparseOperator::times_band(Index band, const Map& v_lines, Workspace& workspace) const {
  const Range span = bands_[band];
  Map lines = scratch_matrix(workspace.lines, kSparseBlock, span.size);
  for (Index i = 0; i < span.size; ++i) lines.col(i).head<kSparseBlock>() = v_lines.col(cols());
  const auto scatter = simd().scatter;
  for (Index j = 0; j < cols(); ++j) {
    const Segment run = segment(band, j, workspace);
    scatter(run.values, run.rows, run.size, span.begin, v_lines.col(j).data(), lines.data());
  }
  weigh(span, lines);
  return lines;
}

void SparseOperator::square_band(Index band, Workspace& workspace, double* row_squares) const {
  const Range span = bands_[band];
  const Vector absent = implicit_center_.cwiseProduct(columns().factor);
  std::fill_n(row_squares + span.begin, span.size, absent.squaredNorm());
  for (Index j = 0; j < cols(); ++j) {
    const Segment run = segment(band, j, workspace);
    for (Index e = 0; e < run.size; ++e) {
      const double scaled = run.values[e] * columns().factor(j);
      row_squares[run.rows[e]] += scaled * (scaled - 2 * absent(j));
    }
  }
  for (Index i = span.begin; i < span.end(); ++i) row_squares[i] *= sample().weight({i, 1});
}

// out = A' U, where make_lines(band, workspace) gives the lines of U in that band.
template <class MakeLines>
void SparseOperator::sum_over_bands(Runtime& runtime, View out, const MakeLines& make_lines) const {
  const Index slices = cut_slices(bands_.count() * 8, 8, kSparseBlock * cols() / 2, 8).count();
  Buffer buffer;
  // The last line is the sum of all lines of W^1/2 U.
  const Map total = scratch_matrix(buffer, kSparseBlock, cols() + 1);
  PartialSums sums(total, slices);
  runtime.for_each(slices, 32 * entries(), [&](Index slice) {
    View sum = sums[slice];
    sum.setZero();
    Workspace workspace;
    const auto gather = simd().gather;
    for (Index band = slice; band < bands_.count(); band += slices) {
      Map lines = make_lines(band, workspace);
      weigh(bands_[band], lines);
      for (Index i = 0; i < lines.cols(); ++i)
        sum.col(cols()).head<kSparseBlock>() += lines.col(i).head<kSparseBlock>();
      for (Index j = 0; j < cols(); ++j) {
        const Segment run = segment(band, j, workspace);
        gather(run.values, run.rows, run.size, bands_[band].begin, lines.data(), sum.col(j).data());
      }
      runtime.checkpoint();
    }
  });
  sums.add_up(runtime);
  for (Index j = 0; j < cols(); ++j) {
    for (Index c = 0; c < out.cols(); ++c) {
      out(j, c) = (total(c, j) - implicit_center_(j) * total(c, cols())) * columns().factor(j);
    }
  }
}

void SparseOperator::times(Runtime& runtime, Operand v, View out, double* row_squares) const {
  Buffer buffer;
  for (const Range group : Blocks(v.cols, kSparseBlock, kSparseBlock)) {
    const Map v_lines = scaled_lines(v.block({0, cols()}, group), buffer);
    runtime.for_each(bands_.count(), 16 * entries(), [&](Index band) {
      Workspace workspace;
      const Map lines = times_band(band, v_lines, workspace);
      copy(operand(lines.topRows(group.size)).transposed(),
           out.block(bands_[band].begin, group.begin, lines.cols(), group.size));
      if (row_squares != nullptr && group.begin == 0) square_band(band, workspace, row_squares);
    });
    runtime.advance(rows() * cols() / v.cols * group.size);
  }
}

void SparseOperator::transpose_times(Runtime& runtime, Operand u, View out) const {
  for (const Range group : Blocks(u.cols, kSparseBlock, kSparseBlock)) {
    sum_over_bands(runtime, out.middleCols(group.begin, group.size),
                   [&](Index band, Workspace& workspace) {
                     Map lines = scratch_matrix(workspace.lines, kSparseBlock, bands_[band].size);
                     lines.setZero();
                     copy(u.block(bands_[band], group).transposed(), lines.topRows(group.size));
                     return lines;
                   });
  }
}

void SparseOperator::normal_times(Runtime& runtime, Operand v, View out,
                                  Matrix* product_gram) const {
  if (product_gram != nullptr) {
    normal_product_in_two_passes(runtime, *this, v, out, product_gram);
    return;
  }
  Buffer buffer;
  for (const Range group : Blocks(v.cols, kSparseBlock, kSparseBlock)) {
    const Map v_lines = scaled_lines(v.block({0, cols()}, group), buffer);
    sum_over_bands(
        runtime, out.middleCols(group.begin, group.size),
        [&](Index band, Workspace& workspace) { return times_band(band, v_lines, workspace); });
  }
}

void SparseOperator::outer_times(Runtime& runtime, Operand u, View out,
                                 Matrix* product_gram) const {
  normal_product_in_two_passes(runtime, Transposed(*this), u, out, product_gram);
}

}  // namespace briskpca
