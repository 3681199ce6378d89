#include "api/bridge.h"

#include <cstring>
#include <new>
#include <string>
#include <utility>

#include "data/cluster_source.h"
#include "data/dense_source.h"
#include "data/sparse_source.h"

namespace briskpca {
namespace {

// Work shorter than this shows no progress bar.
constexpr double kQuietSeconds = 2;

const double* doubles_of(SEXP x) {
  if (TYPEOF(x) != REALSXP) Rcpp::stop("Expected a double vector.");
  return static_cast<const double*>(data_of(x));
}

Intervals as_intervals(SEXP bounds) {
  return Rf_xlength(bounds) == 0 ? Intervals{}
                                 : Intervals{doubles_of(bounds), Rf_xlength(bounds) / 2};
}

void append_columns(SEXP block, Index rows, SEXP codes, std::vector<Column>& columns) {
  const bool integer = TYPEOF(block) == INTSXP || TYPEOF(block) == LGLSXP;
  const Index count = Rf_isMatrix(block) != 0 ? Rf_ncols(block) : 1;
  if ((!integer && TYPEOF(block) != REALSXP) || Rf_xlength(block) != rows * count) {
    Rcpp::stop("A column is not numeric, or its length is not the number of rows.");
  }
  auto storage = Column::Storage::kInteger;
  if (!integer) {
    storage = Rf_inherits(block, "integer64") != 0 ? Column::Storage::kInteger64
                                                   : Column::Storage::kDouble;
  }
  const auto* bytes = static_cast<const char*>(data_of(block));
  const auto step = rows * static_cast<Index>(integer ? sizeof(int) : sizeof(double));
  for (Index j = 0; j < count; ++j)
    columns.push_back({bytes + j * step, storage, as_intervals(codes)});
}

Factor append_indicators(SEXP codes, Index rows, int count, std::vector<Column>& columns) {
  if (TYPEOF(codes) != INTSXP || Rf_xlength(codes) != rows)
    Rcpp::stop("Categories need one integer code per row.");
  const Factor factor{static_cast<const int*>(data_of(codes)),
                      {static_cast<Index>(columns.size()), count}};
  for (int category = 1; category <= count; ++category)
    columns.push_back({factor.codes, Column::Storage::kInteger, {}, category});
  return factor;
}

// One level of a source whose columns are those of the table's `split` from `first` on.
std::unique_ptr<Source> split_source(std::unique_ptr<Source> source, SEXP table, Index first) {
  SEXP split = field(table, "split");
  if (split == R_NilValue) return source;
  const Operand all = as_operand(field(split, "offsets"));
  const Operand offsets = all.block({first, source->cols()}, {0, all.cols});
  return std::make_unique<ClusterSource>(std::move(source),
                                         static_cast<const int*>(data_of(field(table, "clusters"))),
                                         doubles_of(field(split, "keep")) + first, offsets);
}

Adjustment as_adjustment(SEXP x) {
  if (TYPEOF(x) == LGLSXP) return {Rf_asLogical(x) != 0, {}};
  return {false, as_vector(x)};
}

SEXP as_failure(const Failure& failure) {
  Rcpp::List result = Rcpp::List::create(Rcpp::Named("status") = failure.what(),
                                         Rcpp::Named("columns") = to_r_positions(failure.columns),
                                         Rcpp::Named("rows") = to_r_positions(failure.rows));
  result.attr("class") = "briskpca_failure";
  return result;
}

}  // namespace

// Asking for the memory of a compact or lazy vector makes R allocate, and so may raise an error.
const void* data_of(SEXP x) {
  if (const void* data = DATAPTR_OR_NULL(x)) return data;
  Rcpp::unwindProtect([&] {
    DATAPTR_RO(x);
    return R_NilValue;
  });
  return DATAPTR_RO(x);
}

SEXP field(SEXP list, const char* name) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (Index i = 0; i < Rf_xlength(names); ++i) {
    if (std::strcmp(CHAR(STRING_ELT(names, i)), name) == 0) return VECTOR_ELT(list, i);
  }
  return R_NilValue;
}

bool is_choice(SEXP options, const char* name, const char* choice) {
  return std::strcmp(CHAR(Rf_asChar(field(options, name))), choice) == 0;
}

std::unique_ptr<Source> as_given_source(SEXP table) {
  const Index rows = Rf_asInteger(field(table, "n"));
  const Index cols = Rf_asInteger(field(table, "p"));
  if (SEXP sparse = field(table, "sparse"); sparse != R_NilValue) {
    const SparseColumns entries{static_cast<const int*>(data_of(field(sparse, "starts"))),
                                static_cast<const int*>(data_of(field(sparse, "rows"))),
                                doubles_of(field(sparse, "values"))};
    return std::make_unique<SparseSource>(rows, cols, entries);
  }
  SEXP blocks = field(table, "blocks");
  SEXP codes = field(table, "missing_codes");
  SEXP categories = field(table, "categories");
  std::vector<Column> columns;
  std::vector<Factor> factors;
  columns.reserve(cols);
  for (Index b = 0; b < Rf_xlength(blocks); ++b) {
    if (const int count = categories == R_NilValue ? 0 : INTEGER_ELT(categories, b); count > 0) {
      factors.push_back(append_indicators(VECTOR_ELT(blocks, b), rows, count, columns));
      continue;
    }
    append_columns(VECTOR_ELT(blocks, b), rows, codes == R_NilValue ? codes : VECTOR_ELT(codes, b),
                   columns);
  }
  if (SEXP select = field(table, "select"); select != R_NilValue) {
    const std::vector<Column> all = std::exchange(columns, {});
    for (Index j = 0; j < cols; ++j) columns.push_back(all.at(INTEGER_ELT(select, j) - 1));
    factors.clear();
  }
  return std::make_unique<DenseSource>(rows, std::move(columns), std::move(factors));
}

std::unique_ptr<Source> as_source(SEXP table) {
  std::unique_ptr<Source> source = split_source(as_given_source(table), table, 0);
  SEXP effects = field(table, "effects");
  if (effects == R_NilValue) return source;
  return std::make_unique<ResidualSource>(
      std::move(source), as_covariates(table),
      Effects{as_vector(field(effects, "centers")), as_matrix(field(effects, "slopes"))});
}

std::unique_ptr<Source> as_covariates(SEXP table) {
  return split_source(as_given_source(field(table, "covariates")), table,
                      Rf_asInteger(field(table, "p")));
}

Preprocessing as_preprocessing(SEXP options) {
  SEXP weights = field(options, "weights");
  SEXP indicators = field(options, "is_indicator");
  return {as_adjustment(field(options, "center")),
          as_adjustment(field(options, "scale")),
          weights == R_NilValue ? nullptr : doubles_of(weights),
          is_choice(options, "weight_type", "frequency"),
          is_choice(options, "divisor", "n"),
          !is_choice(options, "missing", "fail"),
          indicators == R_NilValue ? nullptr : static_cast<const int*>(data_of(indicators)),
          is_choice(options, "indicators", "mca")};
}

Truncation as_truncation(SEXP options) {
  Truncation truncation;
  for (std::size_t s = 0; s < kSolverNames.size(); ++s) {
    if (is_choice(options, "solver", kSolverNames[s])) truncation.solver = static_cast<Solver>(s);
  }
  if (SEXP x = field(options, "rank"); x != R_NilValue) truncation.rank = Rf_asInteger(x);
  if (SEXP x = field(options, "cutoff"); x != R_NilValue) truncation.cutoff = Rf_asReal(x);
  if (SEXP x = field(options, "tol"); x != R_NilValue) truncation.tol = Rf_asReal(x);
  return truncation;
}

Standardization as_standardization(SEXP transform, Index cols) {
  Standardization columns{as_vector(field(transform, "center")),
                          as_vector(field(transform, "scale")).cwiseInverse()};
  if (columns.center.size() != cols || columns.factor.size() != cols) throw Failure("damaged_fit");
  return columns;
}

Operand as_operand(SEXP x) {
  const bool matrix = Rf_isMatrix(x) != 0;
  const Index rows = matrix ? Rf_nrows(x) : Rf_xlength(x);
  return {doubles_of(x), rows, matrix ? Rf_ncols(x) : 1, 1, rows};
}

Matrix as_matrix(SEXP x) {
  const Operand values = as_operand(x);
  Matrix matrix = large_matrix(values.rows, values.cols);
  copy(values, matrix);
  return matrix;
}

Vector as_vector(SEXP x) { return Eigen::Map<const Vector>(doubles_of(x), Rf_xlength(x)); }

Rcpp::NumericVector to_r(const Vector& values) {
  return {values.data(), values.data() + values.size()};
}

Rcpp::NumericMatrix to_r_matrix(Operand values) {
  Rcpp::NumericMatrix result(Rcpp::unwindProtect([&] {
    return Rf_allocMatrix(REALSXP, static_cast<int>(values.rows), static_cast<int>(values.cols));
  }));
  prefer_huge_pages(result.begin(), values.rows * values.cols);
  copy(values, Eigen::Map<Matrix>(result.begin(), values.rows, values.cols));
  return result;
}

Rcpp::IntegerVector to_r_positions(const std::vector<Index>& positions) {
  Rcpp::IntegerVector result(positions.size());
  std::transform(positions.begin(), positions.end(), result.begin(),
                 [](Index i) { return static_cast<int>(i + 1); });
  return result;
}

Map allocate_matrix(Runtime& runtime, Rcpp::RObject& result, Index rows, Index cols) {
  result = Rcpp::unwindProtect(
      [&] { return Rf_allocMatrix(REALSXP, static_cast<int>(rows), static_cast<int>(cols)); });
  double* data = REAL(result);
  prefer_huge_pages(data, rows * cols);
  // Threads that fault on the same huge page each clear a copy of it, so they start far apart.
  constexpr Index kPage = 512;
  const Blocks stretches(rows * cols, 2048 * kPage);
  runtime.for_each(stretches.count(), volume(rows, cols), [&](Index s) {
    for (Index i = stretches[s].begin; i < stretches[s].end(); i += kPage) data[i] = 0;
  });
  return {data, rows, cols, Eigen::OuterStride<>(rows)};
}

SEXP run_job(SEXP context, const std::function<SEXP(Runtime&)>& job) {
  const auto poll = [context](const Progress& progress) {
    // Rcpp's own check would turn an error, such as that of setTimeLimit(), into an interrupt.
    Rcpp::unwindProtect([] {
      R_CheckUserInterrupt();
      return R_NilValue;
    });
    if (progress.seconds < kQuietSeconds) return;
    Rcpp::Function(field(context, "progress"))(progress.stage, progress.fraction);
  };
  try {
    select_instruction_set(CHAR(Rf_asChar(field(context, "instruction_set"))));
    const int threads = Rf_asInteger(field(context, "threads"));
    Runtime runtime(threads > 0 ? threads : available_cores(), poll);
    // Any allocation by R may fail and jump out of the job. The threads must still be joined, and
    // no exception may cross R's own frames.
    std::exception_ptr thrown;
    SEXP result = Rcpp::unwindProtect([&]() -> SEXP {
      try {
        return job(runtime);
      } catch (...) {
        thrown = std::current_exception();
        return R_NilValue;
      }
    });
    if (thrown) std::rethrow_exception(thrown);
    return result;
  } catch (const Failure& failure) {
    return as_failure(failure);
  } catch (const std::bad_alloc&) {
    return as_failure(Failure("out_of_memory"));
  }
}

}  // namespace briskpca

// [[Rcpp::export(rng = false)]]
std::vector<std::string> cpp_kernel_names() {
  std::vector<std::string> names;
  for (const briskpca::InstructionSet* set : briskpca::available_instruction_sets())
    names.emplace_back(set->name);
  return names;
}

// The positions of the columns that are not `rows` bare or labelled numbers.
// [[Rcpp::export(rng = false)]]
SEXP cpp_unusual_columns(SEXP columns, double rows) {
  using namespace briskpca;
  return to_r_positions(which(Rf_xlength(columns), [&](Index j) {
    SEXP x = VECTOR_ELT(columns, j);
    const bool numbers = TYPEOF(x) == REALSXP || TYPEOF(x) == INTSXP || TYPEOF(x) == LGLSXP;
    const bool bare = Rf_isObject(x) == 0 || Rf_inherits(x, "haven_labelled") != 0;
    return !numbers || !bare || Rf_isArray(x) != 0 || static_cast<double>(Rf_xlength(x)) != rows;
  }));
}

// The positions of the lists that have this field.
// [[Rcpp::export(rng = false)]]
SEXP cpp_lists_with(SEXP lists, const std::string& name) {
  using namespace briskpca;
  return to_r_positions(which(TYPEOF(lists) == VECSXP ? Rf_xlength(lists) : 0, [&](Index j) {
    SEXP list = VECTOR_ELT(lists, j);
    return TYPEOF(list) == VECSXP && field(list, name.c_str()) != R_NilValue;
  }));
}

// Whether the slots of a dgCMatrix keep the promises that the core relies on.
// [[Rcpp::export(rng = false)]]
bool cpp_is_valid_sparse(SEXP starts, SEXP rows, SEXP values, const std::vector<int>& size) {
  using namespace briskpca;
  if (TYPEOF(starts) != INTSXP || TYPEOF(rows) != INTSXP || TYPEOF(values) != REALSXP) return false;
  if (size.size() != 2 || size[1] < 0 || Rf_xlength(starts) != Index{size[1]} + 1) return false;
  const auto* start = static_cast<const int*>(data_of(starts));
  const auto* row = static_cast<const int*>(data_of(rows));
  if (start[0] != 0 || !std::is_sorted(start, start + size[1] + 1)) return false;
  if (start[size[1]] > std::min(Rf_xlength(rows), Rf_xlength(values))) return false;
  for (int j = 0; j < size[1]; ++j) {
    const int* first = row + start[j];
    const int* end = row + start[j + 1];
    if (first == end) continue;
    if (*first < 0 || end[-1] >= size[0]) return false;
    if (std::adjacent_find(first, end, std::greater_equal<>()) != end) return false;
  }
  return true;
}
