// Expands the right-hand side of a formula; see R/formula.R.
#include <cmath>
#include <vector>

#include "api_bridge.h"

namespace briskpca {
namespace {

struct Summand {
  SEXP expression;
  bool subtracted;
};

// A sum of p terms nests p calls deep, so it is walked by a loop.
std::vector<Summand> summands(SEXP sum) {
  SEXP plus = Rf_install("+");
  SEXP minus = Rf_install("-");
  std::vector<Summand> found;
  for (; TYPEOF(sum) == LANGSXP && Rf_length(sum) == 3; sum = CADR(sum)) {
    if (CAR(sum) != plus && CAR(sum) != minus) break;
    found.push_back({CADDR(sum), CAR(sum) == minus});
  }
  found.push_back({sum, false});
  return {found.rbegin(), found.rend()};
}

// Whether a column is a multiple of the weights or, if `inverse`, of their inverse. Constant
// weights have many multiples, and must be matched exactly. Missing weights are passed over.
bool is_multiple(SEXP column, Operand weights, bool varying, bool inverse) {
  constexpr double kRounding = 1e-12;
  double factor = varying ? 0 : 1;
  for (Index i = 0; i < weights.rows; ++i) {
    const double x = TYPEOF(column) == REALSXP ? REAL_ELT(column, i) : INTEGER_ELT(column, i);
    const double w = inverse ? 1 / weights(i, 0) : weights(i, 0);
    if (std::isnan(w)) continue;
    if (factor == 0 && w != 0 && x != 0) factor = x / w;
    const bool alike = factor == 0 ? x == w : std::abs(x - factor * w) <= kRounding * std::abs(x);
    if (!alike) return false;
  }
  return factor > 0;
}

}  // namespace
}  // namespace briskpca

// The `terms` of a sum in order, and which are `subtracted`. Each variable is named and each other
// term is not. A dot stands for the variables in `dot`, unless that is NULL.
// [[Rcpp::export(rng = false)]]
SEXP cpp_split_sum(SEXP sum, SEXP dot) {
  using namespace briskpca;
  const std::vector<Summand> parts = summands(sum);
  SEXP dot_symbol = Rf_install(".");
  const auto is_dot = [&](const Summand& part) {
    return part.expression == dot_symbol && dot != R_NilValue;
  };
  Index count = 0;
  for (const Summand& part : parts) count += is_dot(part) ? Rf_xlength(dot) : 1;
  const Rcpp::List terms(count);
  const Rcpp::CharacterVector names(count);
  Rcpp::LogicalVector subtracted(count);
  Index next = 0;
  const auto add = [&](SEXP term, SEXP name, bool sign) {
    SET_VECTOR_ELT(terms, next, term);
    SET_STRING_ELT(names, next, name);
    subtracted[next++] = sign ? 1 : 0;
  };
  // Not every string can be a symbol.
  Rcpp::unwindProtect([&] {
    for (const Summand& part : parts) {
      SEXP term = part.expression;
      if (!is_dot(part)) {
        add(term, TYPEOF(term) == SYMSXP ? PRINTNAME(term) : R_BlankString, part.subtracted);
        continue;
      }
      for (Index j = 0; j < Rf_xlength(dot); ++j)
        add(Rf_installTrChar(STRING_ELT(dot, j)), STRING_ELT(dot, j), part.subtracted);
    }
    return R_NilValue;
  });
  Rf_setAttrib(terms, R_NamesSymbol, names);
  return Rcpp::List::create(Rcpp::Named("terms") = terms, Rcpp::Named("subtracted") = subtracted);
}

// The positions of the terms that are not plain variables.
// [[Rcpp::export(rng = false)]]
SEXP cpp_computed_terms(SEXP terms) {
  using namespace briskpca;
  return to_r_positions(
      which(Rf_xlength(terms), [&](Index j) { return TYPEOF(VECTOR_ELT(terms, j)) != SYMSXP; }));
}

// The positions of the columns that are a multiple of the weights or of their inverse.
// [[Rcpp::export(rng = false)]]
SEXP cpp_multiples(SEXP columns, SEXP weights) {
  using namespace briskpca;
  const Operand w = as_operand(weights);
  const Extent extent = simd().extent(w.data, w.rows, 0, nullptr);
  const bool varying = extent.low < extent.high;
  return to_r_positions(which(Rf_xlength(columns), [&](Index j) {
    SEXP column = VECTOR_ELT(columns, j);
    return (TYPEOF(column) == REALSXP || TYPEOF(column) == INTSXP) &&
           Rf_xlength(column) == w.rows &&
           (is_multiple(column, w, varying, false) || is_multiple(column, w, varying, true));
  }));
}
