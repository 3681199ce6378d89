#include "data/screen.h"

#include <array>
#include <cmath>
#include <map>

namespace briskpca {
namespace {

// The values of a column as seen from one end, which is the high one after multiplying by `sign`.
class ColumnEnd {
 public:
  ColumnEnd(double sign, double extreme) : sign_(sign) {
    if (sign * extreme > 0 && is_conventional_code(extreme)) codes_[sign * extreme] = 0;
  }

  void add(double x) {
    const double y = sign_ * x;
    if (x >= 0 && x <= 10 && x == std::floor(x)) steps_[static_cast<std::size_t>(x)] = true;
    if (is_conventional_code(x)) {
      if (y > 0) ++codes_[y];
      return;
    }
    ++rows_;
    whole_ = whole_ && x == std::floor(x);
    if (y >= edge_) at_edge_ = y > edge_ ? 1 : at_edge_ + 1;
    edge_ = std::max(edge_, y);
    far_ = std::min(far_, y);
  }

  // More values can only close a gap, so once this is false it stays false.
  bool has_gap() const {
    double edge = edge_;
    for (const auto& [code, count] : codes_) {
      if (code > edge && (rows_ == 0 || is_gap(code, edge))) return true;
      edge = std::max(edge, code);
    }
    return false;
  }

  // The innermost gap is tried first, so that every code beyond it is found.
  void report(StrayCodes& found) const {
    double edge = edge_;
    double at_edge = at_edge_;
    for (auto code = codes_.begin(); code != codes_.end() && rows_ >= 10; ++code) {
      if (code->first < edge) continue;
      double count = 0;
      for (auto beyond = code; beyond != codes_.end(); ++beyond) count += beyond->second;
      if (const int strength = evidence(code->first, count, edge, at_edge); strength > 0) {
        for (; code != codes_.end(); ++code) found.codes.push_back(sign_ * code->first);
        found.rows += count;
        found.certain = found.certain || strength > 1;
        return;
      }
      edge = code->first;
      at_edge = code->second;
    }
  }

 private:
  bool is_gap(double code, double edge) const {
    if (code < 10) return whole_ && code - edge >= 2;
    return code - edge > edge - far_ || (sign_ < 0 && edge <= 0);
  }

  // 2 if `count` codes from `code` outwards are plainly no answers, 1 if they may be, and else 0.
  int evidence(double code, double count, double edge, double at_edge) const {
    // Contrasts such as -3, -1, 1, 3 mirror each other.
    const bool mirrored = codes_.rbegin()->first == -far_;
    if (edge == far_ || mirrored || !is_gap(code, edge)) return 0;
    const auto [low, high] = std::minmax({sign_ * edge, sign_ * far_});
    const bool scale =
        whole_ && (low == 0 || low == 1) && high <= 10 &&
        std::all_of(steps_.begin() + static_cast<Index>(low),
                    steps_.begin() + static_cast<Index>(high) + 1, [](bool seen) { return seen; });
    if (code < 10) {
      // A tail of counts thins out before it has a hole, and a scale does not.
      const bool abrupt = at_edge >= 5 || (at_edge >= 2 && count >= 3 * at_edge);
      if (sign_ < 0) return low >= 0 && (scale || count >= 3) ? (abrupt || count >= 5 ? 2 : 1) : 0;
      return scale ? (abrupt && code - edge >= 3 ? 2 : 1) : 0;
    }
    // A long tail may end on such a number by chance, but seldom so far out or so often.
    const bool rare = count < 3 && code < 900 && code - edge <= 3 * (high - low);
    const bool lone_negative = sign_ < 0 && low >= 0 && code == 99;
    return rare && !lone_negative ? 0 : 2;
  }

  double sign_;
  std::map<double, double> codes_;  // How often each occurs.
  // The other values.
  double rows_ = 0;
  double edge_ = -kInfinity;
  double at_edge_ = 0;
  double far_ = kInfinity;
  bool whole_ = true;
  std::array<bool, 11> steps_ = {};  // Which of 0 to 10 occur.
};

}  // namespace

bool is_conventional_code(double x) {
  constexpr std::array kLong = {66.0,    77.0,    88.0,    96.0,    97.0,     98.0,     99.0,
                                777.0,   888.0,   996.0,   997.0,   998.0,    999.0,    999.9,
                                7777.0,  8888.0,  9996.0,  9997.0,  9998.0,   9999.0,   77777.0,
                                88888.0, 99997.0, 99998.0, 99999.0, 999998.0, 999999.0, 9999999.0};
  const double size = std::abs(x);
  if (size < kLong.front()) return size <= 9 && x == std::floor(x) && (x >= 7 || x < 0);
  return std::binary_search(kLong.begin(), kLong.end(), size);
}

StrayCodes find_stray_codes(const Source& source, Index column, double low, double high) {
  StrayCodes found;
  const Sample all(source.rows());
  std::array<double, 8> scratch{};
  for (const auto& [sign, extreme] : {std::pair{-1.0, low}, std::pair{1.0, high}}) {
    ColumnEnd end(sign, extreme);
    for (Index first = 0; first < source.rows() && end.has_gap(); first += scratch.size()) {
      const Index count = std::min<Index>(scratch.size(), source.rows() - first);
      const double* x = source.read(column, all, {first, count}, scratch.data());
      for (Index i = 0; i < count; ++i) {
        if (std::isfinite(x[i])) end.add(x[i]);
      }
    }
    if (end.has_gap()) end.report(found);
  }
  std::sort(found.codes.begin(), found.codes.end());
  return found;
}

}  // namespace briskpca
