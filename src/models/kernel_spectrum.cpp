#include "models/kernel_spectrum.h"

#include <utility>

#include "core/failure.h"
#include "linalg/eigenvalues.h"
#include "solvers/cost_model.h"
#include "solvers/lanczos.h"
#include "solvers/route.h"

namespace briskpca {
namespace {

// Only the value is wanted of the lowest pair, and its error is about the square of the residual.
constexpr double kLowestTolerance = 1e-4;

// Lanczos at each end of the spectrum. It is slow at an end where small eigenvalues crowd, and
// gives up there once it has spent a part of what the whole spectrum costs.
std::optional<KernelSpectrum> try_spectrum_ends(Runtime& runtime, const Matrix& s,
                                                const Request& request) {
  const GramForms forms{&s, nullptr};
  const double whole_cost = eigen_cost(s.rows(), request.limit);
  if (!LanczosForecast(forms, request, whole_cost).promising(false)) return std::nullopt;
  const AbortRule too_slow = [&](const Search& search, int products, const Vector&, const Vector&) {
    return products * search.map.cost > whole_cost / 4;
  };
  auto top = solve_by_deflation(runtime, Solver::kLanczos, forms, request, too_slow);
  if (!top) return std::nullopt;

  SymmetricMap negated = stored_map(runtime, s);
  negated.apply = [apply = negated.apply](Operand v, View out) {
    apply(v, out);
    out *= -1;
  };
  Generator generator;
  const Eigenpairs none{Vector(0), Matrix(s.rows(), 0)};
  const Vector bottom =
      lanczos({runtime, generator, negated, none, 1, kLowestTolerance, too_slow}).pairs.values;
  if (bottom.size() == 0 || bottom(0) <= kLeastKernelShare) return std::nullopt;
  return KernelSpectrum{std::move(top->pairs), -bottom(0), kNaN};
}

}  // namespace

KernelSpectrum kernel_spectrum(Runtime& runtime, Matrix s, const Request& request,
                               NegativePart wanted) {
  if (wanted == NegativePart::kNone || is_semidefinite(runtime, s, kLeastKernelShare)) {
    if (request.total <= kLeastKernelShare) throw Failure("flat_kernel");
    return {solve(runtime, Solver::kAuto, std::move(s), request).pairs};
  }
  if (wanted == NegativePart::kLowest) {
    if (auto ends = try_spectrum_ends(runtime, s, request)) return std::move(*ends);
  }
  runtime.begin_stage("Finding the components");
  Eigenpairs pairs =
      symmetric_eigen(runtime, std::move(s), [&](const Vector&) { return request.limit; });
  const Vector negative = (pairs.values.array() < -kLeastKernelShare).select(pairs.values, 0.0);
  // What a fit reports must not depend on the route, so an unasked sum is withheld here too.
  const bool withheld = wanted == NegativePart::kLowest && negative.minCoeff() < 0;
  return {std::move(pairs), negative.minCoeff(), withheld ? kNaN : negative.sum()};
}

}  // namespace briskpca
