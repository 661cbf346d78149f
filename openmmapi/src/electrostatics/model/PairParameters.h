#ifndef OPENMMPOLAR_PAIRPARAMETERS_H_
#define OPENMMPOLAR_PAIRPARAMETERS_H_

#include "openmmapi/src/electrostatics/model/MultipoleModel.h"
#include <array>
#include <vector>

namespace OpenMMPolar {

/** Two sites are a near pair while r^2 < size_i size_j max(factor_i, factor_j). Beyond, they are plain multipoles. */
struct PairRange {
    double size; ///< nm
    double factor;
};

/** What a pair model makes of the sites. Only the model knows what its records and its table mean. */
struct PairParameters {
    std::vector<std::array<double, 4>> records; ///< for each particle
    std::vector<PairRange> ranges;              ///< for each particle
    std::vector<double> table;                  ///< may be empty
};

/**
 * Asks the model's pair model, for the working precision, and throws if there is none of that name. The ranges are then
 * raised to cover every pair with a polarization catastrophe too.
 */
PairParameters computePairParameters(const MultipoleModel& model, bool doublePrecision);

} // namespace OpenMMPolar

#endif
