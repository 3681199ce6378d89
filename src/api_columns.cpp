// Reads the attributes of data frame columns; see table_of_columns() in R/columns.R.
#include <array>
#include <vector>

#include "api_bridge.h"

namespace briskpca {
namespace {

using Rcpp::Named;

bool holds_numbers(SEXP x) { return TYPEOF(x) == REALSXP || TYPEOF(x) == INTSXP; }

// The lower and upper bounds of the codes that an SPSS file declares missing, one pair a column.
Rcpp::RObject declared_codes(SEXP column) {
  static SEXP values_symbol = Rf_install("na_values");
  static SEXP range_symbol = Rf_install("na_range");
  std::vector<double> bounds;
  if (SEXP values = Rf_getAttrib(column, values_symbol); holds_numbers(values)) {
    for (const double value : Rcpp::NumericVector(values)) bounds.insert(bounds.end(), 2, value);
  }
  SEXP range = Rf_getAttrib(column, range_symbol);
  if (holds_numbers(range) && Rf_xlength(range) == 2) {
    for (const double bound : Rcpp::NumericVector(range)) bounds.push_back(bound);
  }
  if (bounds.empty()) return R_NilValue;
  return Rcpp::NumericMatrix(2, static_cast<int>(bounds.size() / 2), bounds.begin());
}

// NA_STRING if there is none.
SEXP variable_label(SEXP column) {
  static SEXP symbol = Rf_install("label");
  SEXP label = Rf_getAttrib(column, symbol);
  return TYPEOF(label) == STRSXP && Rf_xlength(label) == 1 ? STRING_ELT(label, 0) : NA_STRING;
}

bool has_missing_level(SEXP column) {
  SEXP levels = Rf_getAttrib(column, R_LevelsSymbol);
  if (TYPEOF(levels) != STRSXP) return true;
  for (Index i = 0; i < Rf_xlength(levels); ++i) {
    if (STRING_ELT(levels, i) == NA_STRING) return true;
  }
  return false;
}

// Whether the class leaves the stored numbers as the ones to analyse.
bool has_readable_class(SEXP column) {
  if (Rf_isObject(column) == 0) return true;
  if (Rf_inherits(column, "ordered") != 0) return !has_missing_level(column);
  return Rf_inherits(column, "haven_labelled") != 0 || Rf_inherits(column, "difftime") != 0;
}

bool has_readable_shape(SEXP column, SEXP dim, Index rows) {
  if (!holds_numbers(column) && TYPEOF(column) != LGLSXP) return false;
  if (dim == R_NilValue) return Rf_xlength(column) == rows;
  return Rf_xlength(dim) <= 2 && Rf_nrows(column) == rows;
}

// What must be remembered of a column to read it the same way in new data.
Rcpp::RObject reading_rule(SEXP column, SEXP codes) {
  if (Rf_inherits(column, "ordered") != 0)
    return Rcpp::List::create(Named("levels") = Rf_getAttrib(column, R_LevelsSymbol));
  if (Rf_inherits(column, "difftime") != 0)
    return Rcpp::List::create(Named("units") = Rf_getAttrib(column, Rf_install("units")));
  if (codes != R_NilValue) return Rcpp::List::create(Named("missing_codes") = codes);
  return R_NilValue;
}

bool same_object(SEXP a, SEXP b) { return a == b || R_compute_identical(a, b, 0) != 0; }

// How a column is read. The items of a questionnaire mostly share their coding, and then share
// one rule.
class Coding {
 public:
  // Takes on the coding of this column.
  void follow(SEXP column) {
    static const std::array<SEXP, 5> symbols = {R_ClassSymbol, R_LevelsSymbol, Rf_install("units"),
                                                Rf_install("na_values"), Rf_install("na_range")};
    bool same = true;
    for (std::size_t s = 0; s < symbols.size(); ++s) {
      SEXP attribute = Rf_getAttrib(column, symbols[s]);
      if (same_object(attribute, attributes_[s])) continue;
      attributes_[s] = attribute;
      same = false;
    }
    if (same) return;
    readable = has_readable_class(column);
    codes = declared_codes(column);
    rule = reading_rule(column, codes);
  }

  bool readable = true;
  Rcpp::RObject codes;
  Rcpp::RObject rule;

 private:
  std::array<SEXP, 5> attributes_ = {R_NilValue, R_NilValue, R_NilValue, R_NilValue, R_NilValue};
};

// `list` stays NULL until it has an entry.
void store_entry(Rcpp::RObject& list, Index size, Index position, SEXP value) {
  if (value == R_NilValue) return;
  if (list.isNULL()) list = Rcpp::List(size);
  SET_VECTOR_ELT(list, position, value);
}

Rcpp::RObject labels_at(SEXP columns, const std::vector<Index>& positions) {
  if (positions.empty()) return R_NilValue;
  SEXP variables = Rf_getAttrib(columns, R_NamesSymbol);
  Rcpp::CharacterVector labels(positions.size());
  Rcpp::CharacterVector names(positions.size());
  for (Index i = 0; i < labels.size(); ++i) {
    labels[i] = variable_label(VECTOR_ELT(columns, positions[i]));
    if (variables != R_NilValue) names[i] = STRING_ELT(variables, positions[i]);
  }
  labels.names() = names;
  return labels;
}

}  // namespace
}  // namespace briskpca

// `rules` and `codes` by column, `labels` by name, and the positions of the `matrices` and of the
// `unusual` columns that R must convert or refuse. NULL if there is nothing to say. A rule that
// equals the `fitted` one is that very object, which identical() then tells at a glance.
// [[Rcpp::export(rng = false)]]
SEXP cpp_describe_columns(SEXP columns, int rows, SEXP fitted) {
  using namespace briskpca;
  const Index count = Rf_xlength(columns);
  Rcpp::RObject rules;
  Rcpp::RObject codes;
  Coding coding;
  std::vector<Index> labelled;
  std::vector<Index> matrices;
  std::vector<Index> unusual;
  for (Index j = 0; j < count; ++j) {
    SEXP column = VECTOR_ELT(columns, j);
    SEXP dim = Rf_getAttrib(column, R_DimSymbol);
    coding.follow(column);
    if (!coding.readable || !has_readable_shape(column, dim, rows)) unusual.push_back(j);
    if (dim != R_NilValue && Rf_isMatrix(column) != 0) matrices.push_back(j);
    if (variable_label(column) != NA_STRING) labelled.push_back(j);
    if (TYPEOF(fitted) == VECSXP && j < Rf_xlength(fitted) &&
        same_object(coding.rule, VECTOR_ELT(fitted, j)))
      coding.rule = VECTOR_ELT(fitted, j);
    store_entry(codes, count, j, coding.codes);
    store_entry(rules, count, j, coding.rule);
  }
  if (rules.isNULL() && labelled.empty() && matrices.empty() && unusual.empty()) return R_NilValue;
  return Rcpp::List::create(Named("rules") = rules, Named("codes") = codes,
                            Named("labels") = labels_at(columns, labelled),
                            Named("matrices") = to_r_positions(matrices),
                            Named("unusual") = to_r_positions(unusual));
}
