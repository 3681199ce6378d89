// Numbers the values of a column, as match(x, unique(x)) does in several times as long.
#include <cstdint>
#include <cstring>

#include "api/bridge.h"

namespace briskpca {
namespace {

// An open hash table from keys to their numbers, in order of appearance from 1.
class Numbering {
 public:
  int operator()(std::uint64_t key) {
    int* slot = find(key);
    if (*slot != 0) return *slot;
    keys_.push_back(key);
    *slot = static_cast<int>(keys_.size());
    if (4 * keys_.size() > slots_.size()) grow();
    return static_cast<int>(keys_.size());
  }

 private:
  int* find(std::uint64_t key) {
    std::size_t at = ((key ^ (key >> 32U)) * 0x9E3779B97F4A7C15ULL) >> shift_;
    while (slots_[at] != 0 && keys_[slots_[at] - 1] != key) at = (at + 1) & (slots_.size() - 1);
    return &slots_[at];
  }

  void grow() {
    shift_ -= 2;
    slots_.assign(4 * slots_.size(), 0);
    for (std::size_t k = 0; k < keys_.size(); ++k) *find(keys_[k]) = static_cast<int>(k + 1);
  }

  unsigned shift_ = 56;
  std::vector<int> slots_ = std::vector<int>(256);
  std::vector<std::uint64_t> keys_;
};

}  // namespace
}  // namespace briskpca

// The `numbers` of the bit patterns in a vector of numbers or strings, and the `first` position of
// each. Values that R takes as equal, such as 0 and -0, may still have different numbers.
// [[Rcpp::export(rng = false)]]
SEXP cpp_number_values(SEXP x) {
  using namespace briskpca;
  const bool narrow = TYPEOF(x) == INTSXP || TYPEOF(x) == LGLSXP;
  if (!narrow && TYPEOF(x) != REALSXP && TYPEOF(x) != STRSXP) Rcpp::stop("Expected plain values.");
  const auto* bytes = static_cast<const char*>(data_of(x));
  Rcpp::IntegerVector numbers(Rcpp::no_init(Rf_xlength(x)));
  std::vector<Index> first;
  const auto number_all = [&, out = numbers.begin(), n = numbers.size()](auto key) {
    Numbering numbering;
    auto previous = key;
    for (Index i = 0; i < n; ++i, previous = key) {
      std::memcpy(&key, bytes + i * sizeof key, sizeof key);
      out[i] = i > 0 && key == previous ? out[i - 1] : numbering(key);
      if (out[i] > static_cast<int>(first.size())) first.push_back(i);
    }
  };
  if (narrow) {
    number_all(std::uint32_t{});
  } else if (TYPEOF(x) == REALSXP) {
    number_all(std::uint64_t{});
  } else {
    number_all(std::uintptr_t{});
  }
  return Rcpp::List::create(Rcpp::Named("numbers") = numbers,
                            Rcpp::Named("first") = to_r_positions(first));
}
