#include "core/failure.h"
#include "simd/kernels.h"

#ifdef BRISKPCA_WIDE_KERNELS
#include <cpuid.h>
#endif

namespace briskpca {
namespace {

#ifdef BRISKPCA_WIDE_KERNELS
bool is_zen5_or_later() {
  unsigned int words[4] = {};
  __get_cpuid(1, &words[0], &words[1], &words[2], &words[3]);
  const unsigned int family = (words[0] >> 8U & 0xFU) + (words[0] >> 20U & 0xFFU);
  return __builtin_cpu_is("amd") && family >= 0x1A;
}
#endif

const Kernels*& selected_kernels() {
  static const Kernels* selected = available_kernels().front();
  return selected;
}

}  // namespace

const std::vector<const Kernels*>& available_kernels() {
  static const std::vector<const Kernels*> sets = [] {
    std::vector<const Kernels*> found;
#ifdef BRISKPCA_WIDE_KERNELS
    if (__builtin_cpu_supports("avx512f")) {
      found = {&avx512_kernels(), &paired_kernels()};
      if (is_zen5_or_later()) std::swap(found[0], found[1]);
    }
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
