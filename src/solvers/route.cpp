#include "solvers/route.h"

#include <utility>

#include "core/failure.h"
#include "core/limits.h"
#include "solvers/cost_model.h"
#include "solvers/covariance.h"
#include "solvers/deflation.h"
#include "solvers/svd.h"

namespace briskpca {
namespace {

// Up to this order, power iteration runs on the covariance matrix, as in the textbook.
constexpr Index kLargestPowerOrder = 1000;

Matrix form_gram(Runtime& runtime, const Operator& a) {
  runtime.begin_stage("Forming the covariance matrix", a.rows() * a.cols());
  return a.gram(runtime);
}

// Lanczos, if it promises to cost less than `alternative`, and for as long as it does. A run that
// gives up has shown the spectrum to be `flat`.
std::optional<Spectrum> try_lanczos(Runtime& runtime, GramForms forms, const Request& request,
                                    double alternative, bool& flat) {
  const LanczosForecast forecast(forms, request, alternative);
  if (!forecast.promising(flat)) return std::nullopt;
  auto spectrum = solve_by_deflation(runtime, Solver::kLanczos, forms, request, forecast);
  flat = !spectrum;
  return spectrum;
}

}  // namespace

Spectrum solve(Runtime& runtime, Solver solver, const Operator& a, const Request& request) {
  const Index p = a.cols();
  if (p > kLargestOrder) {
    if (solver == Solver::kSvd || solver == Solver::kEigen) throw Failure("too_large");
    if (solver == Solver::kAuto) solver = Solver::kLanczos;
  }
  if (solver == Solver::kSvd) return solve_by_svd(runtime, a, request);
  if (solver == Solver::kEigen) return solve_by_gram(runtime, a, form_gram(runtime, a), request);
  if (solver != Solver::kAuto) {
    const bool stored = solver == Solver::kPower && p <= kLargestPowerOrder;
    const Matrix gram = stored ? form_gram(runtime, a) : Matrix();
    return *solve_by_deflation(runtime, solver, {stored ? &gram : nullptr, &a}, request);
  }

  bool flat = false;
  if (auto spectrum =
          try_lanczos(runtime, {nullptr, &a}, request, gram_route_cost(a, request), flat)) {
    return std::move(*spectrum);
  }
  Matrix gram = form_gram(runtime, a);
  if (auto spectrum =
          try_lanczos(runtime, {&gram, &a}, request, eigen_cost(p, request.limit), flat)) {
    return std::move(*spectrum);
  }
  return solve_by_gram(runtime, a, std::move(gram), request);
}

Spectrum solve(Runtime& runtime, Solver solver, Matrix s, const Request& request) {
  if (solver == Solver::kAuto) {
    bool flat = false;
    if (auto spectrum = try_lanczos(runtime, {&s, nullptr}, request,
                                    eigen_cost(s.rows(), request.limit), flat)) {
      return std::move(*spectrum);
    }
  } else if (is_iterative(solver)) {
    return *solve_by_deflation(runtime, solver, {&s, nullptr}, request);
  }
  return solve_symmetric(runtime, std::move(s), request);
}

}  // namespace briskpca
