#pragma once

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "core/index.h"

namespace briskpca {

// A job that cannot be done. R turns the status into a message; see R/failures.R.
struct Failure : std::runtime_error {
  explicit Failure(const std::string& status, std::vector<Index> at_columns = {},
                   std::vector<Index> at_rows = {})
      : std::runtime_error(status), columns(std::move(at_columns)), rows(std::move(at_rows)) {}

  std::vector<Index> columns;
  std::vector<Index> rows;
};

template <class Predicate>
std::vector<Index> which(Index count, const Predicate& holds) {
  std::vector<Index> found;
  for (Index i = 0; i < count; ++i) {
    if (holds(i)) found.push_back(i);
  }
  return found;
}

// Fails with the columns for which `holds` is true, if there are any.
template <class Predicate>
void refuse_columns(const char* status, Index count, const Predicate& holds) {
  std::vector<Index> columns = which(count, holds);
  if (!columns.empty()) throw Failure(status, std::move(columns));
}

}  // namespace briskpca
