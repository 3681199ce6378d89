#include "api/result.h"

#include <atomic>
#include <cmath>
#include <numeric>
#include <string>

#include "pca/scores.h"

namespace briskpca {
namespace {

// SDs this close, relatively, share a plane in which their loadings are arbitrary.
constexpr double kTieWidth = 1e-8;

Rcpp::CharacterVector component_names(Index count) {
  Rcpp::CharacterVector names(count);
  for (Index j = 0; j < count; ++j) names[j] = "PC" + std::to_string(j + 1);
  return names;
}

Rcpp::NumericVector named(const Vector& values, SEXP names) {
  Rcpp::NumericVector result = to_r(values);
  Rf_setAttrib(result, R_NamesSymbol, names);
  return result;
}

// Which of the first `count` SDs equal a neighbour among the first `real`.
Rcpp::LogicalVector find_ties(const Vector& sds, Index real, Index count) {
  const auto tied_with_next = [&](Index j) {
    return j >= 0 && j + 1 < real && std::abs(sds(j) - sds(j + 1)) <= kTieWidth * sds(j);
  };
  Rcpp::LogicalVector tied(count);
  for (Index j = 0; j < count; ++j) tied[j] = tied_with_next(j - 1) || tied_with_next(j) ? 1 : 0;
  return tied;
}

Rcpp::List convergence(const Components& fit) {
  const Vector sds = fit.spectrum.pairs.values.cwiseSqrt();
  const auto tied = find_ties(sds, fit.rank.value_or(sds.size()), fit.spectrum.kept());
  return Rcpp::List::create(Rcpp::Named("iterations") = fit.spectrum.iterations,
                            Rcpp::Named("residuals") = fit.spectrum.residuals,
                            Rcpp::Named("tied") = tied);
}

}  // namespace

SEXP missing_summary(const Prepared& prepared, SEXP names) {
  if (!prepared.audit) return R_NilValue;
  const Audit& audit = *prepared.audit;
  Rcpp::IntegerVector cells(audit.missing.begin(), audit.missing.end());
  Rf_setAttrib(cells, R_NamesSymbol, names);
  const auto omitted = std::count(audit.incomplete.begin(), audit.incomplete.end(), 1);
  return Rcpp::List::create(Rcpp::Named("omitted") = static_cast<int>(omitted),
                            Rcpp::Named("cells") = cells);
}

SEXP column_profile(const std::vector<ColumnSummary>& summaries) {
  if (summaries.empty()) return R_NilValue;
  const auto each = [&](const auto& value) {
    Rcpp::NumericVector values(summaries.size());
    std::transform(summaries.begin(), summaries.end(), values.begin(), value);
    return values;
  };
  using Rcpp::Named;
  return Rcpp::List::create(
      Named("low") = each([](const auto& s) { return s.low; }),
      Named("high") = each([](const auto& s) { return s.high; }),
      Named("mean") = each([](const auto& s) { return s.mean(); }),
      Named("sd") = each([](const auto& s) { return s.spread / std::sqrt(s.weight); }));
}

void set_dimnames(SEXP matrix, SEXP rows, SEXP columns) {
  Rf_setAttrib(matrix, R_DimNamesSymbol, Rcpp::List::create(rows, columns));
}

bool blank_incomplete_rows(Runtime& runtime, View scores, double* distances) {
  const double na = NA_REAL;
  std::atomic<bool> found{false};
  const Blocks blocks(scores.rows(), 4 * kChunk);
  runtime.for_each(blocks.count(), volume(scores.rows(), scores.cols()), [&](Index b) {
    const Index first = blocks[b].begin;
    const std::vector<Index> rows =
        which(blocks[b].size, [&](Index i) { return !std::isfinite(scores(first + i, 0)); });
    if (rows.empty()) return;
    found = true;
    const auto blank = [&](double* column) {
      for (const Index i : rows) column[first + i] = na;
    };
    for (Index j = 0; j < scores.cols(); ++j) blank(scores.col(j).data());
    if (distances != nullptr) blank(distances);
  });
  return found;
}

void FitResult::add_scores(const Source& source, const Prepared& prepared, const Components& fit,
                           bool own_vectors) {
  const Index kept = fit.spectrum.kept();
  const Map scores = allocate_matrix(runtime_, scores_, source.rows(), kept);
  if (own_vectors && scores_are_known(fit, prepared)) {
    copy_known_scores(fit, prepared, scores);
    return;
  }
  // The components that a fit leaves out are part of each row's distance from the centre.
  double* distances = nullptr;
  if (kept < source.cols()) {
    distances = allocate_matrix(runtime_, distances_, source.rows(), 1).data();
    Rf_setAttrib(distances_, R_DimSymbol, R_NilValue);
  }
  project(runtime_, source, prepared.for_scores(), operand(fit.loadings), scores, distances);
  if (prepared.audit) blank_incomplete_rows(runtime_, scores, distances);
}

Rcpp::List FitResult::finish(const Prepared& prepared, const Components& fit, SEXP details) {
  const Vector& values = fit.spectrum.pairs.values;
  const Index kept = fit.spectrum.kept();
  const double total = prepared.column_squares.sum();
  SEXP names = field(table_, "names");
  const Rcpp::CharacterVector components = component_names(kept);
  set_dimnames(loadings_, names, components);
  if (!scores_.isNULL()) set_dimnames(scores_, field(table_, "row_names"), components);

  Rcpp::NumericVector sdev(fit.order, NA_REAL);
  for (Index j = 0; j < values.size(); ++j) sdev[j] = prepared.unit * std::sqrt(values(j));
  Vector cumulative(kept);
  for (Index j = 0; j < kept; ++j)
    cumulative(j) = (j > 0 ? cumulative(j - 1) : 0) + values(j) / total;

  using Rcpp::Named;
  const double square_unit = prepared.unit * prepared.unit;
  return Rcpp::List::create(
      Named("sdev") = sdev, Named("loadings") = loadings_,
      Named("center") = named(prepared.normalized.center, names),
      Named("scale") = named(prepared.scale, names), Named("scores") = scores_,
      Named("eigenvalues") = named(values.head(kept) * square_unit, components),
      Named("intercept") = named(fit.intercept, components),
      Named("contribution") = named((values.head(kept) / total).cwiseMin(1.0), components),
      Named("cumulative") = named(cumulative.cwiseMin(1.0), components),
      Named("total_variance") = total * square_unit,
      Named("column_sd") = named(prepared.column_squares.cwiseSqrt() * prepared.unit, names),
      Named("n") = prepared.count,
      Named("rank") = fit.rank ? static_cast<int>(*fit.rank) : NA_INTEGER,
      Named("solver") = kSolverNames[static_cast<std::size_t>(fit.spectrum.solver)],
      Named("convergence") = convergence(fit), Named("squared_lengths") = distances_,
      Named("profile") = Rcpp::RObject(column_profile(prepared.summaries)),
      Named("efficiency") = prepared.sample.efficiency(),
      Named("gaps") = Rcpp::RObject(missing_summary(prepared, names)), Named("details") = details);
}

}  // namespace briskpca

// [[Rcpp::export(rng = false)]]
SEXP cpp_tied(SEXP sdev) {
  const briskpca::Vector sds = briskpca::as_vector(sdev);
  return briskpca::find_ties(sds, sds.size(), sds.size());
}

// How many components the solvers keep for this cutoff, or NA if these are too few.
// [[Rcpp::export(rng = false)]]
int cpp_cutoff_count(SEXP cumulative, double cutoff) {
  using namespace briskpca;
  Vector shares = as_vector(cumulative);
  std::adjacent_difference(shares.data(), shares.data() + shares.size(), shares.data());
  // To a solver, a cutoff of exactly 1 means none.
  const Request request{shares.size() + 1, 1, std::min(cutoff, 1 - kEpsilon)};
  const std::optional<Index> count = request.settled_count(shares);
  return count ? static_cast<int>(*count) : NA_INTEGER;
}
