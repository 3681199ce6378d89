#include "core/failure.h"
#include "simd/kernels.h"

namespace briskpca {
namespace {

const Kernels*& selected_kernels() {
  static const Kernels* selected = available_kernels().front();
  return selected;
}

}  // namespace

const std::vector<const Kernels*>& available_kernels() {
  static const std::vector<const Kernels*> sets = [] {
    std::vector<const Kernels*> found;
#ifdef BRISKPCA_WIDE_KERNELS
    if (__builtin_cpu_supports("avx512f")) found.push_back(&avx512_kernels());
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
      found.push_back(&avx2_kernels());
    }
#endif
    found.push_back(&baseline_kernels());
    return found;
  }();
  return sets;
}

const Kernels& kernels() { return *selected_kernels(); }

void select_kernels(const std::string& name) {
  for (const Kernels* set : available_kernels()) {
    if (name == "auto" || name == set->name) {
      selected_kernels() = set;
      return;
    }
  }
  throw Failure("unknown_kernel");
}

}  // namespace briskpca
