#include "solvers/deflation.h"

#include <utility>

#include "core/failure.h"
#include "core/limits.h"
#include "linalg/orthonormalize.h"
#include "solvers/lanczos.h"
#include "solvers/power.h"
#include "solvers/randomized.h"

namespace briskpca {
namespace {

// Relative residuals at which a component is accepted. Power iteration goes further, because the
// error of each vector passes into all that follow it.
constexpr double kBlockTolerance = 1e-8;
constexpr double kPowerTolerance = 1e-12;

// How many components to look for next. A cutoff or `tol` leaves the number open.
Index next_batch(const Request& request, const Vector& found, Index order) {
  const auto left = static_cast<double>(request.limit - found.size());
  double needed = left;
  double batch = left;
  if (request.open_ended()) {
    needed = 1;
    batch = static_cast<double>(found.size() > 0 ? found.size() : 2 * kLanczosBlock);
    if (found.size() > 0 && request.cutoff < 1 && request.tol < 0) {
      // No later eigenvalue exceeds the last, so at least this many are needed.
      needed = (request.cutoff * request.total - found.sum()) / found(found.size() - 1);
      batch = std::max(std::min(batch, 3 * needed), 1.25 * needed) + 1;
    }
  }
  const double room =
      order > kLargestOrder ? static_cast<double>(kMostComponents - found.size()) : left;
  if (std::min(needed, left) > room) throw Failure("too_large");
  return static_cast<Index>(std::max(std::min({batch, left, room}), 1.0));
}

void append(Spectrum& spectrum, const SearchResult& result, Index count) {
  Eigenpairs& pairs = spectrum.pairs;
  const Index total = pairs.values.size() + count;
  pairs.values.conservativeResize(total);
  pairs.values.tail(count) = result.pairs.values.head(count).cwiseMax(0.0);
  pairs.vectors.conservativeResize(Eigen::NoChange, total);
  pairs.vectors.rightCols(count) = result.pairs.vectors.leftCols(count);
  for (Index i = 0; i < count; ++i) {
    const double value = std::max(result.pairs.values(i), kNullShare * pairs.values(0));
    spectrum.iterations.push_back(result.iterations);
    spectrum.residuals.push_back(result.residuals(i) / value);
  }
}

// What a found vector holds of a far smaller component would swamp that component after
// deflation. One more product with S shrinks it by the ratio of their eigenvalues.
void purify(const Search& search, Matrix& vectors, Index first) {
  const Matrix rough = vectors.rightCols(vectors.cols() - first);
  search.map.apply(operand(rough), vectors.rightCols(rough.cols()));
  orthonormalize(search.runtime, search.generator, vectors, first);
}

void finish(Spectrum& spectrum, const Request& request) {
  // Separate runs can return near ties out of order.
  const std::vector<Index> order = descending_order(spectrum.pairs.values);
  reorder(spectrum.pairs, order);
  const Index kept = request.settled_count(spectrum.pairs.values).value_or(spectrum.kept());
  spectrum.pairs.vectors.conservativeResize(Eigen::NoChange, kept);
  const std::vector<int> iterations = std::exchange(spectrum.iterations, {});
  const std::vector<double> residuals = std::exchange(spectrum.residuals, {});
  for (Index i = 0; i < kept; ++i) {
    spectrum.iterations.push_back(iterations[order[i]]);
    spectrum.residuals.push_back(residuals[order[i]]);
  }
}

}  // namespace

std::optional<Spectrum> solve_by_deflation(Runtime& runtime, Solver solver, GramForms forms,
                                           const Request& request, const AbortRule& should_abort) {
  const bool by_power = solver == Solver::kPower;
  const Method method = by_power ? power : (solver == Solver::kLanczos ? lanczos : randomized);
  SymmetricMap map = forms.stored != nullptr ? stored_map(runtime, *forms.stored)
                                             : factored_map(runtime, *forms.factor);
  Generator generator;
  Spectrum spectrum{{Vector(0), Matrix(map.size, 0)}, solver};
  Eigenpairs& found = spectrum.pairs;
  Search search{runtime,     generator, map, found, 0, by_power ? kPowerTolerance : kBlockTolerance,
                should_abort};
  runtime.begin_stage("Finding the components");

  // Whether the search has gone below what a stored Gram matrix resolves.
  bool deep = false;
  while (!request.settled_count(found.values)) {
    const Index batch = next_batch(request, found.values, map.size);
    search.wanted = by_power ? 1 : batch;
    const bool sketch = method == lanczos && map.factored && found.values.size() == 0;
    const SearchResult result =
        sketch ? lanczos_from(search, sketched_start(search, *forms.factor)) : method(search);
    const Vector& values = result.pairs.values;
    if (values.size() == 0) return std::nullopt;

    Index count = values.size();
    if (forms.factor != nullptr && !deep) {
      count = (values.array() * kResolvedSpread >= search.largest(values(0))).count();
    }
    const Index first = found.values.size();
    append(spectrum, result, count);
    if (deep) {
      purify(search, found.vectors, first);
    } else if (count < values.size()) {
      deep = true;
      map = factored_map(runtime, *forms.factor);
      purify(search, found.vectors, 0);
    } else {
      orthonormalize(runtime, generator, found.vectors, first);
    }
  }
  finish(spectrum, request);
  return spectrum;
}

}  // namespace briskpca
