# R reports an argument that a call leaves out only once it is used, which may be on a rare path.
test_that("each call of the package's own functions gives the arguments that have no default", {
  own <- Filter(is.function, as.list(asNamespace("briskpca")))
  calls_in <- function(code) {
    if (is.call(code)) c(list(code), unlist(lapply(Filter(is.call, as.list(code)), calls_in)))
  }
  lacking <- function(call) {
    callee <- own[[as.character(call[[1L]])]]
    required <- names(Filter(rlang::is_missing, as.list(formals(callee))))
    length(setdiff(required, c("...", names(match.call(callee, call))))) > 0L
  }
  checked <- unlist(lapply(own, function(caller) {
    calls <- calls_in(body(caller))
    assigned <- lapply(Filter(\(call) rlang::is_call(call, "<-"), calls), `[[`, 2L)
    visible <- setdiff(names(own), c(names(formals(caller)), as.character(assigned)))
    Filter(\(call) rlang::is_call(call, visible) && !"..." %in% as.character(call), calls)
  }))
  expect_gt(length(checked), 1000L)
  expect_identical(unname(vapply(Filter(lacking, checked), deparse1, "")), character())
})
