// Written by tools/generate.R.
#include "models/robust.cpp"
#include "models/rotation.cpp"
#include "models/scores.cpp"
#include "models/sparse.cpp"
#include "models/supplementary.cpp"
#include "models/tracking.cpp"
#include "models/univariate.cpp"
#include "models/wide_em.cpp"
