#' Twenty students' scores in five subjects (synthetic rows)
#'
#' These rows reproduce the worked example of a textbook chapter, but **they are
#' not the chapter's students**. Its table of raw scores was not available, so
#' integer scores were constructed to have exactly the means and the covariance
#' matrix that its printed results imply. Every eigenvalue, loading and
#' intercept of the chapter follows from them; the score of any one row means
#' nothing. The order of the subjects is unknown, hence `x1` to `x5`.
#'
#' @format A data frame with 20 rows and 6 integer columns: `student`, a row
#'   number, and the scores `x1` to `x5`.
#' @source Constructed from the results in Sugimoto Norio, *Tokeigaku Nyumon*
#'   (Introduction to Statistics), chapter 16.1,
#'   `http://www.snap-tck.com/room04/c01/stat/stat16/stat1601.html`.
#' @examples
#' summary(pca_power(five_subjects[paste0("x", 1:5)], cutoff = 0.8))
#' @name five_subjects
#' @docType data
#' @usage five_subjects
#' @keywords datasets
NULL

#' Handwritten digits
#'
#' 1,797 images of 8 by 8 pixels. Three pixels are blank in every image, so the
#' data have rank 61 and cannot be scaled as they stand.
#'
#' @format A data frame with 1,797 rows. The integer columns `p11` to `p88` give
#'   the ink, from 0 to 16, by row and column. The factor `digit` is the digit
#'   that was written.
#' @source The test part of "Optical Recognition of Handwritten Digits" by
#'   E. Alpaydin and C. Kaynak (1998), UCI Machine Learning Repository, as
#'   distributed with scikit-learn.
#' @examples
#' pca_fit(digits, supplementary = "digit", cutoff = 0.8)
#' @name digits
#' @docType data
#' @usage digits
#' @keywords datasets
NULL
