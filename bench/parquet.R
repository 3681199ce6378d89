# Fits 8 GB of values from Parquet files, against only reading them. Each job has its own
# process, so that its peak memory is its own. Linux only.
#
# Arguments: a folder for the files, which are written if it does not exist; the rows in a row
# group; and any of the jobs below.

source("bench/common.R")

arguments <- commandArgs(TRUE)
folder <- arguments[1L]
copies <- 21L
x <- factor_data(1e6, 50L)

if (!dir.exists(folder)) {
  dir.create(folder)
  files <- file.path(folder, sprintf("%02d.parquet", seq_len(copies)))
  arrow::write_parquet(as.data.frame(x), files[1L], chunk_size = as.double(arguments[2L]))
  invisible(file.copy(files[1L], files[-1L]))
}

jobs <- list(
  fit = function(dataset) briskpca::pca_fit(dataset)$sdev,
  filtered_fit = function(dataset) briskpca::pca_fit(dplyr::filter(dataset, V1 > -1e9))$sdev,
  computed_fit = function(dataset) briskpca::pca_fit(dplyr::mutate(dataset, V1 = V1 + 1))$sdev,
  # Arrow decodes every value and hands none to R.
  read_row_groups = function(dataset) {
    held <- 0
    for (file in dataset$files) {
      reader <- arrow::ParquetFileReader$create(file, mmap = FALSE)
      for (group in seq_len(reader$num_row_groups)) {
        held <- held + reader$ReadRowGroup(group - 1L)$num_rows
        if (held > 1.5e5) held <- 0 * gc(full = FALSE)[1L]
      }
    }
  },
  read_scanner = function(dataset) {
    streaming <- arrow::FragmentScanOptions$create(
      "parquet",
      pre_buffer = FALSE, use_buffered_stream = TRUE, buffer_size = 2^16
    )
    scanner <- arrow::Scanner$create(dataset, batch_size = 2^15, fragment_scan_options = streaming)
    reader <- scanner$ToRecordBatchReader()
    held <- 0
    while (!is.null(rows <- reader$read_next_batch()$num_rows)) {
      held <- held + rows
      if (held > 1.5e5) held <- 0 * gc(full = FALSE)[1L]
    }
  }
)

measure <- function(job, folder) {
  lapply(c("briskpca", "dplyr"), loadNamespace)
  dataset <- arrow::open_dataset(folder)
  seconds <- system.time(value <- job(dataset))[["elapsed"]]
  peak <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
  list(value = value, seconds = seconds, megabytes = as.double(gsub("\\D", "", peak)) * 1024 / 1e6)
}

n <- nrow(x)
exact <- sqrt(eigen(cov(x), only.values = TRUE)$values * (n - 1) * copies / (n * copies - 1))
print_table(lapply(arguments[-(1:2)], function(name) {
  result <- callr::r(measure, list(jobs[[name]], folder))
  data.frame(
    job = name, seconds = result$seconds, peak_MB = round(result$megabytes),
    error = if (is.null(result$value)) "" else sprintf("%.0e", max(abs(result$value / exact - 1)))
  )
}))
