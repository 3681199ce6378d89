#include <array>
#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

#include "api_bridge.h"

namespace briskpca {
namespace {

// The fewest digits, from 6 up, whose rounding moves the score of a row by at most `allowed`. The
// row lies within `reach` of `center`. The first term is the intercept.
int fewest_digits(const double* terms, const Vector& center, const Vector& reach, double allowed) {
  const Eigen::Map<const Eigen::ArrayXd> exact(terms, center.size() + 1);
  Eigen::ArrayXd units = exact.unaryExpr([](double term) {
    return term == 0 ? 1 : std::pow(10.0, std::floor(std::log10(std::abs(term))) - 5);
  });
  for (int digits = 6; digits < 17; ++digits, units /= 10) {
    const Vector errors = (exact / units).round() * units - exact;
    const auto slopes = errors.tail(center.size());
    if (std::abs(errors(0) + slopes.dot(center)) + slopes.cwiseAbs().dot(reach) <= allowed)
      return digits;
  }
  return 17;
}

void append_number(std::string& text, double value, int digits) {
  std::array<char, 32> buffer{};
  text.append(buffer.data(), std::snprintf(buffer.data(), buffer.size(), "%.*g", digits, value));
}

// For SQL. The exponent makes DuckDB and Spark read a double, not a decimal.
void append_exact_number(std::string& text, double value) {
  std::array<char, 32> buffer{};
  text.append(buffer.data(), std::snprintf(buffer.data(), buffer.size(), "%.16e", value));
}

SEXP to_r_utf8(const std::vector<std::string>& texts) {
  const Rcpp::CharacterVector result(texts.size());
  return Rcpp::unwindProtect([&]() -> SEXP {
    for (Index j = 0; j < result.size(); ++j)
      SET_STRING_ELT(result, j, Rf_mkCharCE(texts[j].c_str(), CE_UTF8));
    return result;
  });
}

}  // namespace
}  // namespace briskpca

// "z1 = a + b*x - c*y" for each column of coefficients. `precision` holds the `digits` or, if those
// are NULL, the arguments of fewest_digits(). The `variables` are in UTF-8.
// [[Rcpp::export(rng = false)]]
SEXP cpp_equations(SEXP coefficients, SEXP precision, const std::vector<std::string>& variables,
                   SEXP engine) {
  using namespace briskpca;
  return run_job(engine, [&](Runtime& runtime) -> SEXP {
    const Operand terms = as_operand(coefficients);
    const Vector center = as_vector(field(precision, "center"));
    const Vector reach = as_vector(field(precision, "reach"));
    const Vector allowed = as_vector(field(precision, "allowed"));
    const Index p = terms.rows - 1;
    if (center.size() != p || reach.size() != p || allowed.size() != terms.cols)
      throw Failure("damaged_fit");
    const int given = Rf_asInteger(field(precision, "digits"));
    std::vector<std::string> equations(terms.cols);
    runtime.for_each(terms.cols, volume(terms.rows, terms.cols, 1024), [&](Index j) {
      const double* column = terms.data + j * terms.col_step;
      const int digits = given > 0 ? given : fewest_digits(column, center, reach, allowed(j));
      std::string& text = equations[j] = "z" + std::to_string(j + 1) + " = ";
      append_number(text, column[0], digits);
      for (Index i = 1; i <= p; ++i) {
        text += column[i] < 0 ? " - " : " + ";
        append_number(text, std::abs(column[i]), digits);
        text += '*';
        text += variables.at(i - 1);
      }
    });
    return to_r_utf8(equations);
  });
}

// For each column of `numbers`, the `pieces` of UTF-8 text with one number between each two.
// [[Rcpp::export(rng = false)]]
SEXP cpp_interleave(SEXP numbers, const std::vector<std::string>& pieces, SEXP engine) {
  using namespace briskpca;
  return run_job(engine, [&](Runtime& runtime) -> SEXP {
    const Operand x = as_operand(numbers);
    if (static_cast<Index>(pieces.size()) != x.rows + 1) throw Failure("damaged_fit");
    std::vector<std::string> texts(x.cols, pieces.front());
    runtime.for_each(x.cols, volume(x.rows, x.cols, 1024), [&](Index j) {
      for (Index i = 0; i < x.rows; ++i) {
        append_exact_number(texts[j], x.data[i + j * x.col_step]);
        texts[j] += pieces[i + 1];
      }
    });
    return to_r_utf8(texts);
  });
}
