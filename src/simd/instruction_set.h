#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/index.h"

namespace briskpca {

// A read-only matrix in either orientation: one of the two steps is 1.
struct Operand {
  const double* data;
  Index rows;
  Index cols;
  Index row_step;
  Index col_step;

  double operator()(Index i, Index j) const { return data[i * row_step + j * col_step]; }
  Operand transposed() const { return {data, cols, rows, col_step, row_step}; }
  Operand block(Range r, Range c) const {
    return {data + r.begin * row_step + c.begin * col_step, r.size, c.size, row_step, col_step};
  }
};

// How a product P is written to its column-major target C.
enum class Update : std::uint8_t {
  kAssign,    // C = P
  kAdd,       // C += P
  kSubtract,  // C -= P
};

// Which entries of the target a product must get right. Others may be left with anything.
enum class Part : std::uint8_t { kAll, kLower };

struct Target {
  double* data;
  Index col_step;
  Update update;
  Part part;
};

// Runs of columns that count as (x - center), and those that will be wanted next.
struct ColumnGroup {
  const double* const* columns;
  const double* const* ahead;
  const double* centers;
  Index rows;
  Index count;
};

// The fused product takes this many vectors, and whole multiples of these rows and columns.
constexpr Index kFusedVectors = 8;
constexpr Index kFusedRows = 24;
constexpr Index kFusedColumns = 4;

// Closed intervals, as the lower and upper bound of each in turn.
struct Intervals {
  const double* bounds = nullptr;
  Index count = 0;
};

struct Extent {
  double low;
  double high;
  double sum;  // Of roots^2 * (x - shift); NaN if any x is.
};

// The sums of z^2 and z^4, for complex numbers z.
struct PlanePowers {
  double square_real;
  double square_imaginary;
  double fourth_real;
  double fourth_imaginary;
};

// The inner loops, compiled once per instruction set. `roots` are square roots of weights; null
// stands for ones.
struct InstructionSet {
  const char* name;
  // Doubles per vector register.
  int lanes;
  // A * B, for A with contiguous columns.
  void (*column_product)(Operand a, Operand b, Target c);
  // A * B, for A with contiguous rows and B with contiguous columns.
  void (*dot_product)(Operand a, Operand b, Target c);
  // Copies a matrix with contiguous rows to one with contiguous columns.
  void (*transpose)(Operand from, double* to, Index col_step);
  // Y += X * V, for V with contiguous rows.
  void (*thin_product)(const ColumnGroup& x, Operand v, Target y);
  // Z += U' * X, for U with contiguous columns.
  void (*thin_transpose_product)(const ColumnGroup& x, Operand u, Target z);
  // sums += the squared length of each row of X * diag(factors)
  void (*thin_squares)(const ColumnGroup& x, const double* factors, double* sums);
  // y += S * x, for the part of symmetric S that `columns` of its lower triangle hold.
  void (*symmetric_product)(Operand lower, Range columns, const double* x, double* y);
  // out = (x - shift) * factor * roots
  void (*standardize)(const double* x, Index n, double shift, double factor, const double* roots,
                      double* out);
  // out = x[rows], for strictly ascending rows.
  void (*pick)(const double* x, const int* rows, Index n, double* out);
  // R's integers as doubles, NA as NaN.
  void (*widen)(const int* x, Index n, double* out);
  // The same for the indicator of one code.
  void (*indicate)(const int* x, Index n, int category, double* out);
  // x, with NaN in place of the values that lie in any of the intervals.
  void (*mask_codes)(const double* x, Index n, Intervals codes, double* out);
  // NaN becomes 0 and, if `as_pattern`, everything else becomes 1.
  void (*zero_missing)(double* x, Index n, bool as_pattern);
  // Writes the positions of the NaNs, or else of the other values, and returns their number.
  int (*list_positions)(const double* x, int n, bool of_missing, int* list);
  Extent (*extent)(const double* x, Index n, double shift, const double* roots);
  // The sum of ((x - shift) * factor * roots)^2.
  double (*sum_squares)(const double* x, Index n, double shift, double factor, const double* roots);
  double (*dot)(const double* x, const double* y, Index n);
  // sums += x^2
  void (*add_squares)(const double* x, Index n, double* sums);
  // (x, y) = (c x - s y, s x + c y)
  void (*rotate)(double* x, double* y, Index n, double c, double s);
  // For z = x + i y.
  PlanePowers (*plane_powers)(const double* x, const double* y, Index n);
  // For sparse data, with blocks stored as rows of kSparseBlock numbers.
  // block[rows[i] - first] += values[i] * row
  void (*scatter)(const double* values, const int* rows, Index n, Index first, const double* row,
                  double* block);
  // row += the sum of values[i] * block[rows[i] - first]
  void (*gather)(const double* values, const int* rows, Index n, Index first, const double* block,
                 double* row);
  // x = exp(min(x, 0)), or 0 where that is below exp(-100).
  void (*exp_nonpositive)(double* x, Index n);
  // x = tanh(x)
  void (*tanh)(double* x, Index n);
  // Z += (X V)' diag(roots)^2 X, where V' and Z have contiguous columns, and `scratch` has room
  // for kFusedRows rows of X. X and `roots` start at row `begin`. Null where the registers are too
  // few.
  void (*fused_product)(ColumnGroup x, Index begin, const double* v, const double* roots,
                        double* scratch, double* z) = nullptr;
};

constexpr Index kSparseBlock = 8;

// The sets that this processor can run, fastest first.
const std::vector<const InstructionSet*>& available_instruction_sets();

const InstructionSet& simd();

// Chooses the set for the work that follows; "auto" is the fastest.
void select_instruction_set(const std::string& name);

// GCC for Windows misaligns AVX spills, unless configure.win has the assembler mend them.
#if defined(__x86_64__) && \
    (!defined(_WIN32) || defined(__clang__) || defined(BRISKPCA_UNALIGNED_MOVES))
#define BRISKPCA_HAS_AVX
const InstructionSet& avx512_set();
const InstructionSet& avx2_set();
#endif
const InstructionSet& baseline_set();

}  // namespace briskpca
