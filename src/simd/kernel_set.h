#pragma once

#include "simd/exponential.h"
#include "simd/sweeps.h"
#include "simd/thin.h"
#include "simd/tiles.h"

namespace briskpca::simd {

template <class Set>
constexpr Kernels kKernelSet = {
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
    blank<Set>,
    zero_gaps<Set>,
    list_positions<Set>,
    extent<Set>,
    sum_squares<Set>,
    dot<Set>,
    add_squares<Set>,
    rotate<Set>,
    plane_powers<Set>,
    scatter<Set>,
    gather<Set>,
    decay<Set>,
};

}  // namespace briskpca::simd
