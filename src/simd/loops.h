#pragma once

#include "simd/exponential.h"
#include "simd/sweeps.h"
#include "simd/thin.h"
#include "simd/tiles.h"

namespace briskpca::loops {

template <class Set>
constexpr InstructionSet kInstructionSet = {
    Set::kName,
    Set::kLanes,
    column_product<Set>,
    dot_product<Set>,
    transpose<Set>,
    thin_product<Set>,
    thin_transpose_product<Set>,
    thin_squares<Set>,
    symmetric_product<Set>,
    standardize<Set>,
    pick<Set>,
    widen<Set>,
    widen_codes<Set, true>,
    mask_codes<Set>,
    zero_missing<Set>,
    list_positions<Set>,
    extent<Set>,
    sum_squares<Set>,
    dot<Set>,
    add_squares<Set>,
    rotate<Set>,
    plane_powers<Set>,
    scatter<Set>,
    gather<Set>,
    each_vector<Set, exp_lanes<Set>>,
    each_vector<Set, tanh_lanes<Set>>,
};

}  // namespace briskpca::loops
