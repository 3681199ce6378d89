// Written by tools/generate.R, from R/limits.R.
#pragma once

#include "core/index.h"

namespace briskpca {

constexpr Index kLargestOrder = 20000;
constexpr Index kMostComponents = 5000;

}  // namespace briskpca
