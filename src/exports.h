// Written by tools/generate.R.

// [[Rcpp::export(rng = false)]]
SEXP cpp_split_by_cluster(SEXP table, SEXP options, int count, bool within, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_regress(SEXP table, SEXP options, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_solve_slopes(SEXP table, SEXP gram, SEXP cross, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_count_exceptions(SEXP table, SEXP weights, bool complete, int enough, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_fit_correlation(SEXP table, SEXP options, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_fit_signed(SEXP table, SEXP options, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_analysed_matrix(SEXP table, SEXP options, SEXP probes, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_rotation_matrix(SEXP loadings, SEXP settings, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_bootstrap(SEXP table, SEXP options, SEXP plan, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_normal_shares(SEXP sds, double freedom, SEXP plan, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_random_sign_shares(SEXP table, SEXP options, SEXP plan, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_cross_validate(SEXP table, SEXP options, SEXP plan, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_draw_quantiles(SEXP draws, double probability, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_distances(SEXP table, SEXP model, bool shares, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_symmetric_eigen(SEXP matrix, SEXP context);

// [[Rcpp::export(rng = false)]]
std::vector<std::string> cpp_kernel_names();

// [[Rcpp::export(rng = false)]]
SEXP cpp_unusual_columns(SEXP columns, double rows);

// [[Rcpp::export(rng = false)]]
SEXP cpp_lists_with(SEXP lists, const std::string& name);

// [[Rcpp::export(rng = false)]]
bool cpp_is_valid_sparse(SEXP starts, SEXP rows, SEXP values, const std::vector<int>& size);

// [[Rcpp::export(rng = false)]]
SEXP cpp_symmetrize(SEXP given, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_describe(SEXP table, SEXP weights, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_fit(SEXP table, SEXP options, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_fit_pairs(SEXP table, SEXP pairs, SEXP options, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_imputer(SEXP table, SEXP options, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_ranges(SEXP table, SEXP options, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_fit_covariance(SEXP table, SEXP covariance, double count, SEXP options, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_number_values(SEXP x);

// [[Rcpp::export(rng = false)]]
SEXP cpp_kernel_fit(SEXP table, SEXP options, SEXP kernel, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_kernel_precomputed(SEXP table, int rank, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_kernel_scores(SEXP table, SEXP transform, SEXP fit, SEXP stored, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_moments(SEXP table, SEXP options, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_pair_moments(SEXP table, SEXP options, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_merge_moments(SEXP table, SEXP a, SEXP b, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_fit_moments(SEXP table, SEXP sums, SEXP options, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_plan_second_pass(SEXP table, SEXP sums, SEXP options, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_rotated_gram(SEXP table, SEXP options, SEXP rotation, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_fit_rotated(SEXP table, SEXP sums, SEXP gram, SEXP basis, SEXP options, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_project(SEXP table, SEXP transform, SEXP coefficients, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_materialize(SEXP table, SEXP transform, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_probabilistic_fit(SEXP table, SEXP options, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_tied(SEXP sdev);

// [[Rcpp::export(rng = false)]]
int cpp_cutoff_count(SEXP cumulative, double cutoff);

// [[Rcpp::export(rng = false)]]
SEXP cpp_robust_fit(SEXP table, SEXP options, double coverage, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_orthogonal_distances(SEXP table, SEXP transform, SEXP loadings, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_orthogonal_location(SEXP distances);

// [[Rcpp::export(rng = false)]]
SEXP cpp_reliability(SEXP table, SEXP options, SEXP plan, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_compare(SEXP table, SEXP options, SEXP plan, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_optimal_values(SEXP request, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_profile(SEXP table, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_cell_values(SEXP table, const std::vector<int>& rows, const std::vector<int>& columns,
                     SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_stray_codes(SEXP table, SEXP profile, SEXP context);

// [[Rcpp::export(rng = false)]]
bool cpp_is_conventional_code(double x);

// [[Rcpp::export(rng = false)]]
SEXP cpp_sparse_fit(SEXP vectors, SEXP values, SEXP request, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_correlations(SEXP scores, SEXP columns, SEXP weights, SEXP context);

// [[Rcpp::export(rng = false)]]
SEXP cpp_group_centers(SEXP scores, SEXP groups, SEXP weights, SEXP context);
