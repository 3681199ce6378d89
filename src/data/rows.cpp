#include "data/rows.h"

#include <set>

namespace briskpca {

void copy_rows(const Operator& a, Range rows, View out) {
  Buffer buffer;
  for (const Range cols : Blocks(a.cols(), 64)) {
    copy(a.panel(rows, cols, buffer), out.middleCols(cols.begin, cols.size));
  }
}

Matrix all_rows(Runtime& runtime, const Operator& a) {
  Matrix rows = large_matrix(a.rows(), a.cols());
  const Blocks blocks(a.rows(), 1024, 8);
  runtime.for_each(blocks.count(), volume(a.rows(), a.cols(), 8), [&](Index b) {
    copy_rows(a, blocks[b], rows.middleRows(blocks[b].begin, blocks[b].size));
  });
  return rows;
}

// Floyd's method, which takes time in proportion to the count alone.
std::vector<Index> draw_positions(Generator& generator, Index n, Index count) {
  std::set<Index> drawn;
  for (Index last = std::max<Index>(n - count, 0); last < n; ++last) {
    const auto position =
        static_cast<Index>(generator.bits() % static_cast<std::uint64_t>(last + 1));
    if (!drawn.insert(position).second) drawn.insert(last);
  }
  return {drawn.begin(), drawn.end()};
}

Matrix draw_rows(Runtime& runtime, const Operator& a, Index count) {
  if (count >= a.rows()) return all_rows(runtime, a);
  Generator generator;
  const std::vector<Index> positions = draw_positions(generator, a.rows(), count);
  Matrix rows(count, a.cols());
  runtime.for_each(count, 0, [&](Index i) {
    copy_rows(a, {positions[i], 1}, rows.middleRows(i, 1));
  });
  return rows;
}

}  // namespace briskpca
