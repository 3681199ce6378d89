#include <array>
#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

#include "api_bridge.h"

namespace briskpca {
namespace {

void append_number(std::string& text, double value, int digits) {
  std::array<char, 32> buffer{};
  text.append(buffer.data(), std::snprintf(buffer.data(), buffer.size(), "%.*g", digits, value));
}

}  // namespace
}  // namespace briskpca

// "z1 = a + b*x - c*y" for each column of coefficients, to its own number of digits. The
// `variables` are in UTF-8.
// [[Rcpp::export(rng = false)]]
SEXP cpp_equations(SEXP coefficients, const std::vector<int>& digits,
                   const std::vector<std::string>& variables, SEXP engine) {
  using namespace briskpca;
  return run_job(engine, [&](Runtime& runtime) -> SEXP {
    const Operand terms = as_operand(coefficients);
    std::vector<std::string> equations(terms.cols);
    runtime.for_each(terms.cols, volume(terms.rows, terms.cols, 1024), [&](Index j) {
      std::string& text = equations[j] = "z" + std::to_string(j + 1) + " = ";
      append_number(text, terms(0, j), digits.at(j));
      for (Index i = 1; i < terms.rows; ++i) {
        text += terms(i, j) < 0 ? " - " : " + ";
        append_number(text, std::abs(terms(i, j)), digits[j]);
        text += '*';
        text += variables.at(i - 1);
      }
    });
    const Rcpp::CharacterVector result(terms.cols);
    return Rcpp::unwindProtect([&]() -> SEXP {
      for (Index j = 0; j < terms.cols; ++j)
        SET_STRING_ELT(result, j, Rf_mkCharCE(equations[j].c_str(), CE_UTF8));
      return result;
    });
  });
}
