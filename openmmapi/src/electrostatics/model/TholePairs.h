#ifndef OPENMMPOLAR_THOLEPAIRS_H_
#define OPENMMPOLAR_THOLEPAIRS_H_

#include "openmmapi/src/electrostatics/model/MultipoleModel.h"

namespace OpenMMPolar {

/**
 * Checks the force's Thole pairs, and sets the types and the table of a model that has its sites. A pair is left out
 * if no particle has one of its types.
 */
void readTholePairs(const PolarizableMultipoleForce& force, MultipoleModel& model);

} // namespace OpenMMPolar

#endif
