#include "data/factor_operator.h"

#include <stdexcept>
#include <utility>

#include "linalg/slices.h"

namespace briskpca {
namespace {

constexpr Index kListedRows = 240;

// Processor cycles for each row: to list a factor, to read a number a second time, to add a number
// to a category's sum, and to count an ordered pair of categories.
constexpr double kListCycles = 10;
constexpr double kReadCycles = 3;
constexpr double kSumCycles = 0.9;
constexpr double kPairCycles = 1.2;

Vector entries_at(const Vector& values, const std::vector<Index>& positions) {
  Vector chosen(positions.size());
  for (Index k = 0; k < chosen.size(); ++k) chosen(k) = values(positions[k]);
  return chosen;
}

}  // namespace

FactorOperator::FactorOperator(const Source& source, const Sample& sample,
                               const Standardization& columns)
    : StandardizedOperator(source, sample, columns),
      factors_(source.factors()),
      numbers_(number_columns(source)),
      number_source_(source, numbers_),
      number_columns_{entries_at(columns.center, numbers_), entries_at(columns.factor, numbers_)},
      number_operator_(number_source_, sample, number_columns_) {}

// Row by row, the slot of its category in each factor, or the spare one if that is missing.
void FactorOperator::list_slots(Range rows, std::vector<int>& slots) const {
  const Index count = factor_count();
  const int missing = spare_slot();
  const int* chosen = sample().has_every_row() ? nullptr : sample().rows() + rows.begin;
  slots.resize(rows.size * count);
  for (Index f = 0; f < count; ++f) {
    const Factor factor = factors_[f];
    for (Index i = 0; i < rows.size; ++i) {
      const Index category = factor.category(chosen != nullptr ? chosen[i] : rows.begin + i);
      slots[i * count + f] = category < factor.columns.size
                                 ? static_cast<int>(factor.columns.begin + category)
                                 : missing;
    }
  }
}

// Row c of the result is row c of `present` plus the rows of `absent` for the other categories of
// its factor. Those are summed from both ends, since taking one from their total could cancel.
Matrix FactorOperator::category_terms(const Matrix& present, const Matrix& absent) const {
  Matrix terms(cols() + 1, present.cols());
  terms.topRows(cols()) = present;
  terms.row(spare_slot()).setConstant(kNaN);
  for (const auto& [codes, own] : factors_) {
    Eigen::RowVectorXd before = Eigen::RowVectorXd::Zero(present.cols());
    Eigen::RowVectorXd after = before;
    for (Index low = own.begin, high = own.end() - 1; low < own.end(); ++low, --high) {
      terms.row(low) += before;
      terms.row(high) += after;
      before += absent.row(low);
      after += absent.row(high);
    }
  }
  return terms;
}

void FactorOperator::times(Runtime& runtime, Operand v, View out, double* row_squares) const {
  const Index k = v.cols;
  Matrix vectors(cols(), k);
  copy(v, vectors);
  if (numbers_.empty()) {
    out.setZero();
    if (row_squares != nullptr) std::fill_n(row_squares, rows(), 0.0);
  } else {
    Matrix own(number_count(), k);
    for (Index j = 0; j < own.rows(); ++j) own.row(j) = vectors.row(numbers_[j]);
    number_operator_.times(runtime, operand(own), out, row_squares);
  }

  // What an indicator adds to each product and, in one more column, to the squared length.
  const Index width = round_up(k + 1, kSparseBlock);
  const auto terms_at = [&](double value) {
    const Vector z = (value - columns().center.array()) * columns().factor.array();
    Matrix terms = Matrix::Zero(cols(), width);
    terms.leftCols(k) = z.asDiagonal() * vectors;
    terms.col(k) = z.cwiseAbs2();
    return terms;
  };
  const Matrix terms = category_terms(terms_at(1), terms_at(0));
  Matrix blocks(kSparseBlock * terms.rows(), width / kSparseBlock);
  for (Index b = 0; b < blocks.cols(); ++b) {
    Matrix::Map(blocks.col(b).data(), kSparseBlock, terms.rows()) =
        terms.middleCols(b * kSparseBlock, kSparseBlock).transpose();
  }

  const Index count = factor_count();
  const std::vector<double> ones(count, 1.0);
  const Blocks bands(rows(), 16 * kListedRows);
  runtime.for_each(bands.count(), volume(rows(), count, width + 8), [&](Index band) {
    std::vector<int> slots;
    Buffer buffers[2];
    const auto gather = simd().gather;
    for (const Range block : Blocks(bands[band], kListedRows)) {
      list_slots(block, slots);
      Map by_row = scratch_matrix(buffers[0], width, block.size);
      by_row.setZero();
      for (Index b = 0; b < blocks.cols(); ++b) {
        for (Index i = 0; i < block.size; ++i) {
          gather(ones.data(), &slots[i * count], count, 0, blocks.col(b).data(),
                 &by_row(b * kSparseBlock, i));
        }
      }
      Map sums = scratch_matrix(buffers[1], block.size, k + 1);
      copy(operand(by_row.topRows(k + 1)).transposed(), sums);
      weigh(block, sums);
      out.middleRows(block.begin, block.size) += sums.leftCols(k);
      if (row_squares == nullptr) continue;
      weigh(block, sums.rightCols(1));
      Vector::Map(row_squares + block.begin, block.size) += sums.col(k);
    }
    runtime.advance(bands[band].size * (cols() - number_count()));
  });
}

// The column of each factor with the largest centre.
std::vector<Index> FactorOperator::commonest_categories() const {
  std::vector<Index> commonest;
  commonest.reserve(factors_.size());
  for (const auto& [codes, own] : factors_) {
    Index best = 0;
    columns().center.segment(own.begin, own.size).maxCoeff(&best);
    commonest.push_back(own.begin + best);
  }
  return commonest;
}

FactorOperator::Tally FactorOperator::tally(Runtime& runtime,
                                            const std::vector<Index>& skipped) const {
  const Index count = factor_count();
  Tally total{large_matrix(cols(), cols()), Matrix(number_count(), cols() + 1)};
  const Blocks slices = cut_slices(rows(), 4 * kListedRows, total.pairs.size() + total.sums.size());
  PartialSums all_pairs(total.pairs, slices.count());
  PartialSums all_sums(total.sums, slices.count());
  runtime.for_each(slices.count(), gram_work(), [&](Index slice) {
    View pairs = all_pairs[slice];
    View sums = all_sums[slice];
    pairs.setZero();
    sums.setZero();
    std::vector<int> slots;
    std::vector<int> held(count);
    Buffer buffers[2];
    for (const Range block : Blocks(slices[slice], kListedRows, 8)) {
      list_slots(block, slots);
      if (*std::max_element(slots.begin(), slots.end()) == spare_slot())
        throw std::logic_error("A row without a category cannot be counted.");
      Map numbers = scratch_matrix(buffers[0], number_count(), block.size);
      copy(number_operator_.panel(block, {0, number_count()}, buffers[1]).transposed(), numbers);
      for (Index i = 0; i < block.size; ++i) {
        Index n = 0;
        for (Index f = 0; f < count; ++f) {
          held[n] = slots[i * count + f];
          n += held[n] != skipped[f] ? 1 : 0;
        }
        const double root = sample().weighted() ? *sample().roots(block.begin + i) : 1;
        if (sample().weighted()) numbers.col(i) *= root;
        sums.col(spare_slot()) += numbers.col(i);
        const double weight = root * root;
        for (Index f = n - 1; f >= 0; --f) {
          sums.col(held[f]) += numbers.col(i);
          double* cells = &pairs(0, held[f]);
          for (Index g = f; g < n; ++g) cells[held[g]] += weight;
        }
      }
      runtime.advance(block.size * (cols() - number_count()));
    }
  });
  all_pairs.add_up(runtime);
  all_sums.add_up(runtime);
  return total;
}

// The commonest category of a factor is not counted. Once centred on their means, the indicators
// add up to zero, so it follows from the others. No share that is counted is then above a half, and
// centring the counts cannot cancel.
Matrix FactorOperator::gram(Runtime& runtime) const {
  const Index p = cols();
  const std::vector<Index> skipped = commonest_categories();
  Tally counted = tally(runtime, skipped);
  Matrix gram = std::move(counted.pairs);
  const double weight = sample().weight({0, rows()});
  Vector means = gram.diagonal() / weight;

  // Products with the centred indicators; those of two numbers are filled in last.
  mirror_lower(gram);
  gram.noalias() -= weight * means * means.transpose();
  Vector totals = Vector::Zero(p);
  for (Index j = 0; j < number_count(); ++j) {
    const auto by_slot = counted.sums.row(j).transpose();
    totals(numbers_[j]) = by_slot(spare_slot());
    gram.col(numbers_[j]) = by_slot.head(p) - by_slot(spare_slot()) * means;
    gram.row(numbers_[j]) = gram.col(numbers_[j]).transpose().eval();
  }
  Vector shifts = Vector::Zero(p);
  Vector factors = Vector::Ones(p);
  for (Index f = 0; f < factor_count(); ++f) {
    const auto [first, size] = factors_[f].columns;
    gram.row(skipped[f]) = -gram.middleRows(first, size).colwise().sum().eval();
    gram.col(skipped[f]) = -gram.middleCols(first, size).rowwise().sum().eval();
    means(skipped[f]) = 1 - means.segment(first, size).sum();
    shifts.segment(first, size) = (means - columns().center).segment(first, size);
    factors.segment(first, size) = columns().factor.segment(first, size);
  }

  // From the means to the given centres, and then to the given scales.
  gram.noalias() += shifts * (weight * shifts + totals).transpose();
  gram.noalias() += totals * shifts.transpose();
  gram = factors.asDiagonal() * gram * factors.asDiagonal();
  const Matrix own = numbers_.empty() ? Matrix() : number_operator_.gram(runtime);
  for (Index j = 0; j < own.cols(); ++j) {
    for (Index i = 0; i < own.rows(); ++i) gram(numbers_[i], numbers_[j]) = own(i, j);
  }
  mirror_lower(gram);
  return gram;
}

double FactorOperator::gram_work() const {
  double held = 0;  // The categories that an average row has counted.
  for (const Index j : commonest_categories())
    held += std::clamp(1 - columns().center(j), 0.0, 1.0);
  const auto numbers = static_cast<double>(number_count());
  const double cycles = kListCycles * static_cast<double>(factor_count()) + kReadCycles * numbers +
                        held * (kSumCycles * numbers + kPairCycles * held);
  return number_operator_.gram_work() + volume(rows(), 2, simd().lanes) * cycles;
}

bool FactorOperator::pays() const {
  // Forming an indicator costs about as much as a dozen multiply-adds.
  return gram_work() < Operator::gram_work() + volume(rows(), cols() - number_count(), 12);
}

}  // namespace briskpca
