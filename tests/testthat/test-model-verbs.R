# Every verb on every kind of model and input. A cell agrees with predict(), or is refused for the
# reason given here.

verb_data <- as.data.frame(indicator_data(120L, 2L, items = 3L))
verb_data$site <- rep(c("a", "b", "c"), 40L)

coded_data <- verb_data
coded_data$v1 <- cut(verb_data$v1, c(-Inf, -1, 0, 1, Inf), c(0, 0.5, 1, 9), ordered_result = TRUE)
coded_data$v2 <- structure(replace(verb_data$v2, 3L, 99), na_values = 99, label = "Second")

verb_inputs <- list(
  frame = list(rows = verb_data, arguments = list(verb_data)),
  coded = list(rows = coded_data, arguments = list(coded_data)),
  formula = list(
    rows = verb_data, arguments = list(~ . - v6 + I(v6 - mean(v6)), data = verb_data)
  ),
  matrix = list(rows = as.matrix(verb_data[1:6]), arguments = list(as.matrix(verb_data[1:6])))
)

verb_models <- list(
  ordinary = function(...) pca_fit(..., rank. = 2),
  weighted = function(...) pca_fit(..., rank. = 2, weights = rep(1:4, 30L)),
  varimax = function(...) pca_rotate(pca_fit(...), 2),
  promax = function(...) pca_rotate(pca_fit(..., rank. = 2), method = "promax"),
  named = function(...) pca_label(pca_rotate(pca_fit(...), 2), `Low A` = "-v3", B = "v4"),
  flipped = function(...) pca_flip(pca_fit(..., rank. = 2), 2),
  robust = function(...) pca_robust(..., rank. = 2),
  rotated_robust = function(...) pca_rotate(pca_robust(..., rank. = 2)),
  sparse = function(...) pca_sparse(..., nonzero = c(4, 3)),
  probabilistic = function(...) pca_probabilistic(..., rank. = 2, missing = "omit"),
  kernel = function(...) pca_kernel(..., rank. = 2),
  imputing = function(...) pca_fit(..., rank. = 2, missing = "impute"),
  rotated_imputing = function(...) pca_rotate(pca_fit(..., missing = "impute"), 2)
)

expect_scores <- function(actual, scores) expect_within(as.matrix(actual), scores, 1e-9)

# The encoded columns, filled if the fit imputes.
analysed_values <- function(fit, rows) {
  table <- encode_rows(fit$encoder, rows)
  imputes <- fit$settings$missing == "impute"
  if (imputes) completed_values(fit, table, imputer_of(fit)) else dense_values(table)
}

# Those of the rows that have scores.
encoded_rows <- function(fit, rows, scores) analysed_values(fit, rows)[!is.na(scores[, 1L]), ]

verbs <- list(
  scores = function(fit, rows, scores) {
    expect_scores(predict(fit), scores)
    expect_scores(predict(fit, rows[7L, , drop = FALSE]), scores[7L, , drop = FALSE])
    expect_scores(augment(fit, rows)[paste0(".fitted", colnames(scores))], scores)
    expect_within(tidy(fit)$value, as.vector(t(scores)), 1e-9)
  },
  describe = function(fit, rows, scores) {
    expect_output(print(fit), colnames(scores)[2L])
    expect_output(print(summary(fit)), colnames(scores)[2L])
    expect_identical(colnames(summary(fit)$importance), colnames(scores))
    expect_equal(tidy(fit, "d")$cumulative[2L], glance(fit)$cumulative)
  },
  flip = function(fit, rows, scores) {
    expect_scores(predict(pca_flip(fit, 1), rows), scores * rep(c(-1, 1), each = nrow(scores)))
    expect_equal(pca_flip(pca_flip(fit, 1:2), 1:2)$x, fit$x)
  },
  update = function(fit, rows, scores) {
    again <- quietly(update(fit, data = rows))
    expect_scores(again$x, scores)
    expect_identical(colnames(again$x), colnames(scores))
  },
  supplementary = function(fit, rows, scores) {
    weights <- (fit$rows$weights %||% 1) * !is.na(scores[, 1L])
    sums <- rowsum(scores * weights, rows$site, na.rm = TRUE)
    centers <- pca_supplementary(fit)$centers
    expect_scores(centers[colnames(scores)], sums / c(rowsum(weights, rows$site)))
  },
  score_plots = function(fit, rows, scores) {
    plot <- pca_plot_scores(fit)
    expect_within(plot$data$y, as.vector(na.omit(scores[, 2L])), 1e-9)
    expect_match(plot$labels$x, colnames(scores)[1L])
    expect_equal(pca_plot_scree(fit)$data$cumulative, unname(fit$cumulative))
  },
  loadings = function(fit, rows, scores) {
    known <- !is.na(scores[, 1L])
    x <- cbind(encoded_rows(fit, rows, scores), scores[known, ])
    weights <- rep_len(fit$rows$weights %||% 1, nrow(scores))[known]
    correlations <- cov.wt(x, weights, cor = TRUE)$cor[1:6, 7:8]
    # A robust fit describes the bulk of the rows.
    tolerance <- if (fit$spec$model == "robust") 0.12 else 1e-9
    # A filled value has no spread, but its row counts as if it had.
    if (fit$settings$missing == "impute" && sum(fit$gaps$cells) > 0L) tolerance <- 1 / nrow(x)
    expect_within(pca_loadings(fit, "correlation"), correlations, tolerance)
    expect_within(pca_table(fit, sort = FALSE)$communalities, rowSums(
      correlations * (correlations %*% solve(cov.wt(x[, 7:8], weights, cor = TRUE)$cor))
    ), 2 * tolerance)
    expect_equal(unname(colSums(pca_contributions(fit))), c(1, 1))
    expect_identical(colnames(format(pca_table(fit)))[1:2], colnames(scores))
  },
  loading_plots = function(fit, rows, scores) {
    expect_equal(pca_plot_loadings(fit)$data$value, as.vector(fit$loadings))
    expect_equal(pca_plot_circle(fit)$data$x, unname(pca_loadings(fit, "correlation")[, 1L]))
    for (type in c("biplot", "contributions", "error")) expect_s3_class(autoplot(fit, type), "gg")
  },
  label = function(fit, rows, scores) {
    named <- pca_label(fit, Mine = "-v5")
    expect_lt(named$loadings["v5", "Mine"], 0)
    expect_lt(cor(predict(named, rows)[, "Mine"], rows[, "v5"], use = "complete"), 0)
  },
  equations = function(fit, rows, scores) {
    written <- sapply(pca_formula(fit, 17L), \(text) eval(str2lang(text), as.data.frame(rows)))
    expect_scores(written, predict(fit, rows, missing = "omit"))
    expect_scores(cbind(1, encoded_rows(fit, rows, scores)) %*% coef(fit), na.omit(scores))
  },
  sql = function(fit, rows, scores) {
    con <- withr::local_db_connection(DBI::dbConnect(RSQLite::SQLite()))
    DBI::dbWriteTable(con, "t", as.data.frame(rows))
    query <- paste("SELECT", toString(pca_sql(fit, con, missing = "omit")), "FROM t")
    scores <- predict(fit, rows, missing = "omit")
    expect_scores(DBI::dbGetQuery(con, query), scores)
    missing <- if (fit$settings$missing == "impute") "omit"
    lazy <- predict(fit, dplyr::tbl(con, "t"), missing = missing)
    expect_scores(dplyr::collect(lazy)[colnames(scores)], scores)
  },
  outliers = function(fit, rows, scores) {
    found <- pca_outliers(fit, rows)
    rebuilt <- pca_reconstruct(fit, rows)
    residuals <- scale(analysed_values(fit, rows) - rebuilt, FALSE, fit$scale)
    expect_within(found$q, rowSums(residuals^2), 1e-9)
    whitened <- predict(fit, rows, whiten = TRUE)
    correlations <- component_correlations(fit) %||% diag(2L)
    expect_within(found$t2, mahalanobis(whitened, FALSE, correlations), 1e-9)
    if (!is.null(fit$distances)) expect_identical(found$outlier, fit$distances$outlier)
    expect_scores(predict(fit, as.data.frame(rebuilt))[-3L, ], scores[-3L, ])
  },
  complete = function(fit, rows, scores) {
    completed <- predict(fit, pca_complete(fit, rows))
    expect_scores(completed, predict(fit, rows, missing = "impute"))
  },
  rotate = function(fit, rows, scores) {
    rotated <- pca_rotate(fit, 2)
    expect_scores(predict(rotated, rows), predict(fit, rows, whiten = TRUE) %*% rotated$rotmat)
  },
  scales = function(fit, rows, scores) {
    scales <- withr::with_seed(1L, pca_scales(fit, rows, times = 50L))
    kept <- scales$reliability$component
    expect_gt(min(diag(cor(predict(scales, rows), scores[, kept], use = "complete"))), 0.5)
    communalities <- pca_table(fit, sort = FALSE)$communalities
    expect_within(diag(pca_matrix(fit, "reproduced")), communalities, 1e-9)
  },
  compare = function(fit, rows, scores) {
    found <- withr::with_seed(1L, pca_compare(fit, rows, verb_data$site, 50L))
    expect_identical(unique(found$congruence$component), colnames(scores))
    expect_within(found$loadings$pooled[1:12], as.vector(table_loadings(fit)), 0.05)
  },
  report = function(fit, rows, scores) {
    # One kind of input is enough for the slowest verb.
    if (is.ordered(rows[, 1L])) expect_match(report_words(fit, rows), "Scores on the first two")
  },
  analyses = function(fit, rows, scores) {
    withr::local_seed(1L)
    expect_gt(pca_adequacy(fit, rows)$kmo, 0.5)
    expect_identical(pca_retain(fit, "parallel", data = rows)$k, 2L)
    intervals <- pca_bootstrap(fit, rows, 50L)$loadings
    expect_equal(intervals$estimate, as.vector(fit$loadings))
    expect_identical(unique(intervals$component), colnames(scores))
    expect_true(with(intervals, all(conf.low < estimate & estimate < conf.high)))
  }
)

refusal_of <- function(verb, model) {
  linear <- c("loadings", "loading_plots", "label", "equations", "sql", "outliers")
  unsupported <- list(
    complete = c("sparse", "kernel"),
    rotate = c(
      "varimax", "promax", "named", "rotated_robust", "rotated_imputing", "sparse", "kernel"
    ),
    analyses = c("robust", "rotated_robust", "sparse", "probabilistic", "kernel")
  )
  unsupported$scales <- unsupported$compare <- unsupported$analyses
  if (model == "kernel" && verb %in% linear) {
    "no_loadings"
  } else if (model %in% unsupported[[verb]]) {
    "unsupported"
  }
}

for (model in names(verb_models)) {
  for (input in names(verb_inputs)) {
    test_that(paste("every verb works on a", model, "model of a", input, "or says why not"), {
      rows <- verb_inputs[[input]]$rows
      arguments <- c(verb_inputs[[input]]$arguments, scale. = TRUE)
      arguments$supplementary <- if (input != "matrix") "site"
      fit <- quietly(do.call(verb_models[[model]], arguments))
      scores <- predict(fit, rows)
      absent <- c(
        if (input == "matrix") "supplementary",
        if (!rlang::is_installed(c("dbplyr", "dplyr", "RSQLite"))) "sql"
      )
      for (verb in setdiff(names(verbs), absent)) {
        cause <- refusal_of(verb, model)
        run <- function() verbs[[verb]](fit, rows, scores)
        if (is.null(cause)) run() else expect_refusal(run(), cause)
      }
    })
  }
}
