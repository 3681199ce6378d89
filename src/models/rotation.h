#pragma once

#include <array>
#include <vector>

#include "core/runtime.h"
#include "linalg/matrix.h"

namespace briskpca {

enum class Criterion : std::uint8_t { kVarimax, kQuartimax, kPromax, kPromaxStats, kOblimin };
constexpr std::array<const char*, 5> kCriterionNames = {"varimax", "quartimax", "promax",
                                                        "promax_stats", "oblimin"};

struct RotationMethod {
  Criterion criterion;
  bool normalize;  // Kaiser's normalisation: rows have unit length during the search.
  double power;    // Of the promax target.
  // By row, its variable from 0, where a variable has adjacent rows that count as one; or empty.
  std::vector<int> variables = {};
};

// The T for which loadings * T is the rotated pattern; (T'T)^-1 then holds the correlations of the
// components. They are sorted by their variance and follow the sign rule.
Matrix rotation_matrix(Runtime& runtime, const Matrix& loadings, const RotationMethod& method);

}  // namespace briskpca
