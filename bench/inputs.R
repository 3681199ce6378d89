# Times each kind of input against the plain matrix call, and checks how time grows with rows.

source("bench/common.R")

n <- 1e6
x <- factor_data(n, 50)
frame <- as.data.frame(x)
integers <- list2DF(lapply(frame, function(column) as.integer(10 * column)))
labelled <- list2DF(lapply(frame, haven::labelled_spss, na_values = c(-99, -98)))
gappy <- replace(x, sample(length(x), 0.002 * length(x)), NA)
weights <- runif(n)
design <- survey::svydesign(~1, weights = weights, data = frame)
tenth <- x[seq_len(n / 10), ]
fit <- pca_fit(frame, retx = FALSE)

jobs <- alist(
  matrix = pca_fit(x),
  "a tenth of the rows" = pca_fit(tenth),
  scaled = pca_fit(x, scale. = TRUE),
  "data frame" = pca_fit(frame),
  "integer columns" = pca_fit(integers, scale. = TRUE),
  "labelled columns" = pca_fit(labelled),
  formula = pca_fit(~., frame),
  weights = pca_fit(x, weights = weights),
  "survey design" = pca_fit(~., design),
  "10% of rows omitted" = pca_fit(gappy),
  pairwise = pca_fit(gappy, missing = "pairwise"),
  predict = list(x = predict(fit, frame))
)
run <- function(job) function() suppressMessages(eval(job, globalenv()))
seconds <- vapply(jobs, function(job) best_time(run(job), 5L, 1), 1)
memory <- vapply(jobs, function(job) extra_memory(run(job), function(fit) 8 * length(fit$x)), 1)
print_table(list(data.frame(
  input = names(jobs), ms = round(1000 * seconds), ratio = round(seconds / seconds[[1L]], 2),
  extra_mb = round(memory)
)))
