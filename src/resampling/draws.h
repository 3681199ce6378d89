// What the bootstrap, parallel analysis and cross-validation share.
#pragma once

#include "core/runtime.h"
#include "linalg/matrix.h"

namespace briskpca {

// Runs draw(runtime, generator, d) for each d. A draw has one thread and a stream of its own, so
// its result does not depend on the others, and its stages stay off the progress bar.
// A few draws in a row use one copy of `draw`, which may keep working memory between them.
template <class Draw>
void for_each_draw(Runtime& runtime, const char* stage, Index count, std::uint64_t seed,
                   const Draw& draw) {
  runtime.begin_stage(stage, count);
  const Blocks runs(count, std::clamp<Index>(count / 40, 1, 5));
  runtime.for_each(runs.count(), kInfinity, [&](Index r) {
    Runtime alone(1, [&](const Progress&) { runtime.checkpoint(); });
    Draw own = draw;
    for (Index d = runs[r].begin; d < runs[r].end(); ++d) {
      Generator generator(Generator(Generator(seed).bits() + d).bits());
      own(alone, generator, d);
      runtime.advance(1);
    }
  });
}

// Uniform on 0, ..., count - 1.
inline Index random_index(Generator& generator, Index count) {
  return static_cast<Index>(generator.uniform() * static_cast<double>(count));
}

// The quantile of each column (type 6 of R's quantile()). Draws that are NaN are passed over.
Vector draw_quantiles(Runtime& runtime, Operand draws, double probability);

}  // namespace briskpca
