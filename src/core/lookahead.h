#pragma once

#include <cstdint>
#include <vector>

#include "core/index.h"

namespace briskpca {

// Cache lines that follow each other.
struct Lines {
  static constexpr Index kBytes = 64;

  const char* first = nullptr;
  Index count = 0;

  // Asks for up to `most` of them to be brought to the second-level cache, and drops those.
  void fetch(Index most) {
    for (most = std::min(most, count); most > 0; --most, --count, first += kBytes) {
      __builtin_prefetch(first, 0, 2);
      __asm__ volatile("");  // GCC drops a loop that does nothing but prefetch.
    }
  }
};

// Memory that will be read next. A product fetches a little of it with each tile, so that the wait
// for memory hides behind the arithmetic.
class Lookahead {
 public:
  void clear() {
    runs_.clear();
    lines_ = 0;
  }

  template <class T>
  void add(const T* first, Index count) {
    runs_.push_back({reinterpret_cast<const char*>(first),
                     ceil_div(count * Index{sizeof(T)}, Lines::kBytes) + 1});
    lines_ += runs_.back().count;
  }

  // Divides what has been added among this many tiles.
  void spread_over(Index tiles) {
    share_ = std::min(ceil_div(lines_, std::max<Index>(tiles, 1)), kLargestShare);
    due_ = 0;
  }

  // What the next tile should fetch. Any of its share that lies in other runs is fetched at once.
  Lines take() {
    Lines taken;
    for (due_ += share_; due_ > 0 && !runs_.empty(); due_ -= taken.count) {
      taken.fetch(taken.count);
      Lines& run = runs_.back();
      taken = {run.first, std::min(run.count, 2 * share_)};
      if (taken.count == run.count) {
        runs_.pop_back();
      } else {
        run = {run.first + taken.count * Lines::kBytes, run.count - taken.count};
      }
    }
    return taken;
  }

  void fetch_share() {
    Lines lines = take();
    lines.fetch(lines.count);
  }

 private:
  static constexpr Index kLargestShare = 64;

  std::vector<Lines> runs_;
  Index lines_ = 0;
  Index share_ = 0;
  Index due_ = 0;
};

}  // namespace briskpca
