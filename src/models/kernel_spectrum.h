// The eigenvalues of a centred kernel matrix, which need not be positive semidefinite.
#pragma once

#include <cstdint>

#include "solvers/spectrum.h"

namespace briskpca {

// Centring leaves errors of eps times the size of the uncentred matrix. An eigenvalue below this
// share of that size has too few digits left to report.
constexpr double kLeastKernelShare = 1e-12;

// What to find of the negative eigenvalues.
enum class NegativePart : std::uint8_t {
  kNone,    // The kernel cannot have any.
  kLowest,  // The lowest, which takes a few products.
  kWhole,   // Their sum too, which takes every eigenvalue.
};

struct KernelSpectrum {
  Eigenpairs leading;
  // Both are 0 if no eigenvalue is negative. The sum is NaN if it was not asked for.
  double lowest = 0;
  double negative_sum = 0;
};

// S is in units of the size of the uncentred matrix.
KernelSpectrum kernel_spectrum(Runtime& runtime, Matrix s, const Request& request,
                               NegativePart wanted);

}  // namespace briskpca
