// Written by tools/generate.R.
#include "core/buffer.cpp"
#include "core/runtime.cpp"
