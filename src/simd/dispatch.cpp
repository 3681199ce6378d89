#include "core/failure.h"
#include "simd/instruction_set.h"

namespace briskpca {
namespace {

const InstructionSet*& selected_set() {
  static const InstructionSet* selected = available_instruction_sets().front();
  return selected;
}

}  // namespace

const std::vector<const InstructionSet*>& available_instruction_sets() {
  static const std::vector<const InstructionSet*> sets = [] {
    std::vector<const InstructionSet*> found;
#ifdef BRISKPCA_HAS_AVX
    if (__builtin_cpu_supports("avx512f")) found.push_back(&avx512_set());
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
      found.push_back(&avx2_set());
    }
#endif
    found.push_back(&baseline_set());
    return found;
  }();
  return sets;
}

const InstructionSet& simd() { return *selected_set(); }

void select_instruction_set(const std::string& name) {
  for (const InstructionSet* set : available_instruction_sets()) {
    if (name == "auto" || name == set->name) {
      selected_set() = set;
      return;
    }
  }
  throw Failure("unknown_kernel");
}

}  // namespace briskpca
