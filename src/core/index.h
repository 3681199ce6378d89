#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>

namespace briskpca {

using Index = std::ptrdiff_t;

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

constexpr Index ceil_div(Index a, Index b) { return (a + b - 1) / b; }
constexpr Index round_up(Index a, Index step) { return ceil_div(a, step) * step; }

// A count of operations, as a double because it can pass 2^63.
constexpr double volume(Index a, Index b, Index c = 1) {
  return static_cast<double>(a) * static_cast<double>(b) * static_cast<double>(c);
}

struct Range {
  Index begin = 0;
  Index size = 0;

  Index end() const { return begin + size; }
};

// A range cut into nearly equal blocks of at most `most`, each but the last a multiple of `step`.
class Blocks {
 public:
  Blocks(Range whole, Index most, Index step = 1)
      : whole_(whole),
        size_(round_up(ceil_div(std::max<Index>(whole.size, 1),
                                ceil_div(std::max<Index>(whole.size, 1), most)),
                       step)) {}
  Blocks(Index length, Index most, Index step = 1) : Blocks(Range{0, length}, most, step) {}

  Index count() const { return ceil_div(whole_.size, size_); }
  Range operator[](Index i) const {
    return {whole_.begin + i * size_, std::min(size_, whole_.size - i * size_)};
  }

  struct Iterator {
    const Blocks* blocks;
    Index position;

    Range operator*() const { return (*blocks)[position]; }
    void operator++() { ++position; }
    bool operator!=(const Iterator& other) const { return position != other.position; }
  };
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, count()}; }

 private:
  Range whole_;
  Index size_;
};

}  // namespace briskpca
