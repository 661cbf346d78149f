// The set-up of one pair model. The build compiles this file once for each.
#include "openmmapi/src/electrostatics/model/PairParameters.h"
#include <algorithm>
#include <cmath>

namespace OpenMMPolar::PairModels::POLAR_PAIR_MODEL {

#define PAIR_MODEL_SETUP
#include POLAR_PAIR_MODEL_HEADER

} // namespace OpenMMPolar::PairModels::POLAR_PAIR_MODEL
