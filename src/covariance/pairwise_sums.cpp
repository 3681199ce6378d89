#include "covariance/pairwise_sums.h"

#include <array>
#include <utility>

#include "linalg/panel_product.h"
#include "linalg/slices.h"

namespace briskpca {
namespace {

constexpr Index kPairRows = 480;
constexpr Index kPairBand = 96;  // Columns in one task.
// Beyond this many columns, threads share each run of rows instead of keeping sums of their own.
constexpr Index kMostSliced = 256;

// One run of rows at a time, on its way into the sums.
class PairPanel {
 public:
  PairPanel(const Source& source, const Prepared& prepared, Index terms,
            const std::vector<std::uint8_t>& lists_missing)
      : source_(source),
        prepared_(prepared),
        terms_(terms),
        lists_missing_(lists_missing),
        height_(std::min(kPairRows, prepared.sample.size())),
        z_(scratch_matrix(buffer_, height_, source.cols())),
        lists_(height_, source.cols()),
        lengths_(source.cols()),
        ones_(Vector::Ones(height_)) {}

  // Fills the panel with W^1/2 Z, NaN where values are missing, and lists each column's rows.
  void read(Range rows, Range cols) {
    const Standardization& columns = prepared_.normalized;
    for (Index j = cols.begin; j < cols.end(); ++j) {
      double* z = z_.col(j).data();
      simd().standardize(source_.read(j, prepared_.sample, rows, z), rows.size, columns.center(j),
                         columns.factor(j), prepared_.sample.roots(rows.begin), z);
      lengths_[j] = simd().list_positions(z, static_cast<int>(rows.size), lists_missing_[j] != 0,
                                          &lists_(0, j));
    }
  }

  // Makes the lists point into `listed_rows_`, which holds each row that any of them names.
  void merge_lists() {
    std::array<int, kPairRows> place{};
    listed_rows_.clear();
    for (Index j = 0; j < lists_.cols(); ++j) {
      for (Index e = 0; e < lengths_[j]; ++e) {
        int& row = lists_(e, j);
        if (place[row] == 0) {
          listed_rows_.push_back(row);
          place[row] = static_cast<int>(listed_rows_.size());
        }
        row = place[row] - 1;
      }
    }
  }

  // Adds the terms of up to kSparseBlock columns, over every list.
  void add_listed(Range rows, Range cols, Buffer& buffer, double* sums) const {
    const auto count = static_cast<Index>(listed_rows_.size());
    if (count == 0) return;
    const Index size = kSparseBlock * count;
    double* blocks = buffer.reserve(4 * size);
    const auto block = [&](PairTerm term) {
      return Eigen::Map<Eigen::Array<double, kSparseBlock, Eigen::Dynamic>>(
          blocks + static_cast<Index>(term) * size, kSparseBlock, count);
    };
    auto values = block(PairTerm::kValue);
    auto weights = block(PairTerm::kWeight);
    for (Index c = 0; c < kSparseBlock; ++c) {
      const double* z = z_.col(std::min(cols.begin + c, cols.end() - 1)).data();
      for (Index r = 0; r < count; ++r) values(c, r) = z[listed_rows_[r]];
    }
    weights = values;
    simd().zero_missing(values.data(), size, false);
    simd().zero_missing(weights.data(), size, true);
    if (has(PairTerm::kSquare)) block(PairTerm::kSquare) = values.square();
    if (has(PairTerm::kRow)) block(PairTerm::kRow) = weights;
    if (const double* roots = prepared_.sample.roots(rows.begin); roots != nullptr) {
      for (Index r = 0; r < count; ++r) {
        const double root = roots[listed_rows_[r]];
        values.col(r) *= root;
        weights.col(r) *= root * root;
      }
    }
    const auto gather = simd().gather;
    for (Index term = 0; term < terms_; ++term) {
      for (Index j = 0; j < lists_.cols(); ++j) {
        if (lengths_[j] == 0) continue;
        gather(ones_.data(), &lists_(0, j), lengths_[j], 0, blocks + term * size,
               sums + (j * terms_ + term) * kSparseBlock);
      }
    }
  }

  // Sets the missing values to zero, and adds the totals of all terms but the squares.
  void add_totals(Range rows, Range cols, View totals) {
    const double* roots = prepared_.sample.roots(rows.begin);
    const double full_weight = prepared_.sample.weight(rows);
    std::array<double, kPairRows> pattern{};
    for (Index j = cols.begin; j < cols.end(); ++j) {
      double* z = z_.col(j).data();
      const Index present = lists_missing_[j] != 0 ? rows.size - lengths_[j] : lengths_[j];
      auto weight = roots != nullptr ? full_weight : static_cast<double>(present);
      if (present < rows.size) {
        if (roots != nullptr) {
          std::copy_n(z, rows.size, pattern.data());
          simd().zero_missing(pattern.data(), rows.size, true);
          weight = simd().sum_squares(pattern.data(), rows.size, 0, 1, roots);
        }
        simd().zero_missing(z, rows.size, false);
      }
      const double sum = simd().dot(z, roots != nullptr ? roots : ones_.data(), rows.size);
      totals.col(j) += Eigen::Vector4d(sum, weight, 0, static_cast<double>(present));
    }
  }

  // Adds a band of the lower triangle of Z'WZ.
  void add_cross(Range rows, Range band, View cross) const {
    const Operand z = operand(z_.topRows(rows.size));
    const Operand own = z.block({0, rows.size}, band);
    multiply_panels(own.transposed(), z.block({0, rows.size}, {0, band.begin}),
                    cross.block(band.begin, 0, band.size, band.begin), Update::kAdd);
    multiply_panels(own.transposed(), own,
                    cross.block(band.begin, band.begin, band.size, band.size), Update::kAdd,
                    Part::kLower);
  }

 private:
  bool has(PairTerm term) const { return static_cast<Index>(term) < terms_; }

  const Source& source_;
  const Prepared& prepared_;
  Index terms_;
  const std::vector<std::uint8_t>& lists_missing_;
  Index height_;
  Buffer buffer_;
  Map z_;
  Eigen::MatrixXi lists_;
  std::vector<int> lengths_;
  std::vector<int> listed_rows_;
  Vector ones_;
};

}  // namespace

PairSums::PairSums(Runtime& runtime, const Source& source, const Prepared& prepared, Index terms,
                   std::vector<std::uint8_t> lists_missing)
    : terms_(terms),
      lists_missing_(std::move(lists_missing)),
      cross_(large_matrix(source.cols(), source.cols())),
      totals_(4, source.cols()),
      listed_(large_matrix(kSparseBlock * terms * source.cols(),
                           ceil_div(source.cols(), kSparseBlock))) {
  const Index n = prepared.sample.size();
  const Index p = source.cols();
  const Blocks slices =
      cut_slices(n, kPairRows, cross_.size() + listed_.size(), p <= kMostSliced ? 32 : 1);
  const Blocks bands(p, kPairBand, 24);
  PartialSums cross(cross_, slices.count());
  PartialSums totals(totals_, slices.count());
  PartialSums listed(listed_, slices.count());
  runtime.begin_stage("Forming the covariance matrix", n);
  runtime.for_each(slices.count(), volume(n, p, p + 32), [&](Index s) {
    cross[s].setZero();
    totals[s].setZero();
    listed[s].setZero();
    PairPanel panel(source, prepared, terms, lists_missing_);
    std::vector<Buffer> buffers(bands.count());
    for (const Range rows : Blocks(slices[s], kPairRows, 8)) {
      const double work = volume(rows.size, p, p);
      runtime.for_each(bands.count(), work, [&](Index b) { panel.read(rows, bands[b]); });
      panel.merge_lists();
      runtime.for_each(bands.count(), work, [&](Index b) {
        for (Index first = bands[b].begin; first < bands[b].end(); first += kSparseBlock) {
          panel.add_listed(rows, {first, std::min(kSparseBlock, p - first)}, buffers[b],
                           listed[s].col(first / kSparseBlock).data());
        }
        panel.add_totals(rows, bands[b], totals[s]);
      });
      // The longest bands go first, to even out the threads.
      runtime.for_each(bands.count(), work, [&](Index b) {
        panel.add_cross(rows, bands[bands.count() - 1 - b], cross[s]);
      });
      runtime.advance(rows.size);
    }
  });
  cross.add_up(runtime);
  totals.add_up(runtime);
  listed.add_up(runtime);
  totals_.row(static_cast<Index>(PairTerm::kSquare)) = cross_.diagonal().transpose();
}

}  // namespace briskpca
