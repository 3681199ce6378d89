#pragma once

#include "core/runtime.h"
#include "linalg/matrix.h"

namespace briskpca {

// A matrix A that need not exist in memory. Solvers see data only through this. A subclass
// supplies panels; the threaded products are built from them unless it knows a better way.
class Operator {
 public:
  Operator(Index rows, Index cols) : rows_(rows), cols_(cols) {}
  virtual ~Operator() = default;
  Operator(const Operator&) = delete;
  Operator& operator=(const Operator&) = delete;

  Index rows() const { return rows_; }
  Index cols() const { return cols_; }

  // A block of A, valid until `buffer` is used again.
  virtual Operand panel(Range rows, Range cols, Buffer& buffer) const = 0;

  // Whether panels come with contiguous rows rather than columns.
  virtual bool row_major() const { return false; }

  // The entries that one product has to visit.
  virtual double entries() const { return volume(rows_, cols_); }
  virtual bool sparse() const { return false; }
  // Whether every pass has to pick its entries from among others.
  virtual bool gathered() const { return false; }
  // Below this fill, multiplying the identity beats expanding every panel.
  bool gram_by_products() const { return entries() < 0.04 * volume(rows_, cols_); }

  // out = A V. The squared length of each row of A goes to `row_squares` unless that is null.
  virtual void times(Runtime& runtime, Operand v, View out, double* row_squares) const;

  // out = A' U
  virtual void transpose_times(Runtime& runtime, Operand u, View out) const;

  // out = A' (A V), in one pass. (A V)' (A V) goes to `product_gram` unless that is null.
  virtual void normal_times(Runtime& runtime, Operand v, View out, Matrix* product_gram) const;

  // The same for A': out = A (A' U).
  virtual void outer_times(Runtime& runtime, Operand u, View out, Matrix* product_gram) const;

  // A' A
  virtual Matrix gram(Runtime& runtime) const;
  // What that costs, in multiply-adds.
  virtual double gram_work() const { return volume(rows_, cols_, cols_) / 2; }

 private:
  Index rows_;
  Index cols_;
};

class Transposed final : public Operator {
 public:
  explicit Transposed(const Operator& base) : Operator(base.cols(), base.rows()), base_(base) {}

  Operand panel(Range rows, Range cols, Buffer& buffer) const override {
    return base_.panel(cols, rows, buffer).transposed();
  }
  bool row_major() const override { return !base_.row_major(); }
  double entries() const override { return base_.entries(); }
  bool sparse() const override { return base_.sparse(); }
  bool gathered() const override { return base_.gathered(); }

  void times(Runtime& runtime, Operand v, View out, double* row_squares) const override;
  void transpose_times(Runtime& runtime, Operand u, View out) const override;
  void normal_times(Runtime& runtime, Operand v, View out, Matrix* product_gram) const override;

 private:
  const Operator& base_;
};

// A matrix that does exist in memory.
class MatrixOperator final : public Operator {
 public:
  // Copying a panel into aligned memory pays only when it is used many times.
  explicit MatrixOperator(Operand matrix, bool copy_panels = true)
      : Operator(matrix.rows, matrix.cols), matrix_(matrix), copy_panels_(copy_panels) {}

  Operand panel(Range rows, Range cols, Buffer& buffer) const override;
  bool row_major() const override { return matrix_.row_step != 1; }

 private:
  Operand matrix_;
  bool copy_panels_;
};

}  // namespace briskpca
