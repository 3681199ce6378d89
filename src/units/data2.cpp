// Written by tools/generate.R.
#include "data/rows.cpp"
#include "data/sample.cpp"
#include "data/screen.cpp"
#include "data/small_cells.cpp"
#include "data/source.cpp"
#include "data/sparse_operator.cpp"
#include "data/sparse_source.cpp"
#include "data/standardized_operator.cpp"
