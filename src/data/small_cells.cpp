#include "data/small_cells.h"

#include <unordered_map>

#include "core/failure.h"
#include "data/chosen_columns.h"

namespace briskpca {
namespace {

// Nearly every column has enough exceptions in this many rows, and the rest are then never read.
constexpr Index kFirstRows = 1024;
constexpr Index kCellRun = 64;

// Calls visit(value, person) for the values of a column, until that returns false.
template <class Visit>
void visit_values(const Source& source, Index column, const Sample& sample, const int* people,
                  const Visit& visit) {
  std::vector<double> scratch(kCellRun);
  for (const Range run : Blocks(sample.size(), kCellRun)) {
    const double* x = source.read(column, sample, run, scratch.data());
    for (Index i = 0; i < run.size; ++i) {
      const auto row = static_cast<int>(sample.row(run.begin + i));
      if (!std::isnan(x[i]) && !visit(x[i], people != nullptr ? people[row] : row)) return;
    }
  }
}

int column_exceptions(const Source& source, Index column, const Sample& sample, const int* people,
                      int enough) {
  std::vector<int> seen;
  const auto is_new = [&](int person) {
    if (people != nullptr && std::find(seen.rbegin(), seen.rend(), person) != seen.rend())
      return false;
    seen.push_back(person);
    return true;
  };
  // If few differ from a value, it wins Boyer and Moore's majority vote among twice as many.
  double usual = 0;
  int lead = 0;
  visit_values(source, column, sample, people, [&](double x, int person) {
    if (!is_new(person)) return true;
    if (lead == 0) usual = x;
    lead += x == usual ? 1 : -1;
    return static_cast<int>(seen.size()) < 2 * enough;
  });
  seen.clear();
  visit_values(source, column, sample, people, [&](double x, int person) {
    return x == usual || !is_new(person) || static_cast<int>(seen.size()) < enough;
  });
  return static_cast<int>(seen.size());
}

int changing_people(const Source& source, Index column, const Sample& sample, const int* people,
                    int enough) {
  // Each person's first value, which becomes NaN once they are counted.
  std::unordered_map<int, double> first;
  int count = 0;
  visit_values(source, column, sample, people, [&](double x, int person) {
    double& known = first.try_emplace(person, x).first->second;
    if (known != x && !std::isnan(known)) {
      known = kNaN;
      ++count;
    }
    return count < enough;
  });
  return count;
}

}  // namespace

std::vector<int> count_exceptions(Runtime& runtime, const Source& source, const CellRule& rule) {
  std::vector<int> counts(source.cols());
  for (const Index rows : {std::min(kFirstRows, source.rows()), source.rows()}) {
    const std::vector<Index> open =
        which(source.cols(), [&](Index j) { return counts[j] < rule.enough; });
    if (open.empty()) break;
    const bool whole = rows == source.rows();
    const ChosenColumns head(rows, ChosenColumns::all(source));
    const Sample sample(
        rows, rule.weights,
        rule.complete ? head.audit(runtime).incomplete : std::vector<std::uint8_t>{});
    const auto count = static_cast<Index>(open.size());
    runtime.for_each(count, volume(rows, count), [&](Index k) {
      int& found = counts[open[k]];
      found = column_exceptions(head, open[k], sample, rule.people, rule.enough);
      if (!rule.within) return;
      const int changing = changing_people(head, open[k], sample, rule.people, rule.enough);
      if (changing > 0 || !whole) found = std::min(found, changing);
    });
    if (whole) break;
  }
  return counts;
}

}  // namespace briskpca
