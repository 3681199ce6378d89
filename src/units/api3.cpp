// Written by tools/generate.R.
#include "api/robust.cpp"
#include "api/scales.cpp"
#include "api/scaling.cpp"
#include "api/screen.cpp"
#include "api/sparse.cpp"
#include "api/supplementary.cpp"
