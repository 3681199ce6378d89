#' The solvers
#'
#' You need not choose a solver, unless you want to follow a textbook's method.
#' Every solver gives the same components, with the same signs and to the
#' accuracy stated in [pca_fit()]. They differ only in time, and
#' `solver = "auto"` picks the fastest. Wide data are solved through their
#' transpose, so below, p is the shorter side.
#'
#' | Solver | Method | Stops when |
#' |---|---|---|
#' | `"eigen"` | Eigenvectors of the covariance matrix | Direct |
#' | `"svd"` | Householder QR, then Jacobi's SVD of the triangle | Direct |
#' | `"lanczos"` | Block Lanczos with restarts | Relative residual 1e-8 |
#' | `"randomized"` | Randomized subspace iteration | Relative residual 1e-8 |
#' | `"power"` | Power iteration with deflation | Relative residual 1e-12 |
#'
#' The iterative solvers go on past that residual if an eigenvalue needs it, and
#' stop short of it only at the level of rounding error.
#'
#' # Small components
#'
#' A covariance matrix blurs components whose SD is under 1/500 of the first.
#' If any of those are to be kept, they are recomputed from the data in further
#' passes. Otherwise their entries of `sdev` are NA. `"svd"` never squares the
#' data. [pca_cov()] and `missing = "pairwise"` have only the matrix to go on.
#'
#' # Power iteration
#'
#' It finds one component at a time from a fixed pseudo-random start, on the
#' covariance matrix up to p = 1,000 and on the data beyond that. If 25 steps
#' fail to cut the residual tenfold, the next eigenvalue is too close, and a
#' Lanczos run from the current vector finishes that component.
#'
#' @seealso [pca_limits]
#' @name pca_solvers
#' @examples
#' pca_fit(digits[1:64], rank. = 3, solver = "lanczos")$convergence
NULL
