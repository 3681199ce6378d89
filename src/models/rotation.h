#pragma once

#include <array>
#include <vector>

#include "core/runtime.h"
#include "linalg/matrix.h"

namespace briskpca {

enum class Criterion : std::uint8_t {
  kVarimax,
  kQuartimax,
  kEquamax,
  kPromax,
  kPromaxStats,
  kOblimin,
  kProcrustes,
  kObliqueProcrustes
};
constexpr std::array<const char*, 8> kCriterionNames = {
    "varimax",      "quartimax", "equamax",    "promax",
    "promax_stats", "oblimin",   "procrustes", "procrustes_oblique"};

struct RotationMethod {
  Criterion criterion;
  bool normalize;  // Kaiser's normalisation: rows have unit length during the search.
  double power;    // Of the promax target.
  // By row, its variable from 0, where a variable has adjacent rows that count as one; or empty.
  std::vector<int> variables = {};
  // For Procrustes rotation: the target, with rows of NaN for variables that have no say, and what
  // divides each row of the loadings to put it on the target's scale.
  Matrix target = {};
  Vector units = {};
};

// The T that brings loadings * T closest to the target: an orthogonal one, or else the
// least-squares map, scaled so that the components have unit variance.
Matrix procrustes(Runtime& runtime, const Matrix& loadings, const Matrix& target, bool oblique);

// The T for which loadings * T is the rotated pattern; (T'T)^-1 then holds the correlations of the
// components. Without a target, they are sorted by their variance and follow the sign rule.
Matrix rotation_matrix(Runtime& runtime, const Matrix& loadings, const RotationMethod& method);

}  // namespace briskpca
