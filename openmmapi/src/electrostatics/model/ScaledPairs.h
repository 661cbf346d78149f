#ifndef OPENMMPOLAR_SCALEDPAIRS_H_
#define OPENMMPOLAR_SCALEDPAIRS_H_

#include "openmmapi/src/electrostatics/model/MultipoleModel.h"
#include <vector>

namespace OpenMMPolar {

/**
 * Checks the covalent maps and the scale factors, and turns them into MultipoleModel::scaledPairs. A relation holds if
 * either particle lists the other, and the nearest of each kind wins. The force may have at most MaxParticles
 * particles.
 */
std::vector<ScaledPair> findScaledPairs(const PolarizableMultipoleForce& force);

} // namespace OpenMMPolar

#endif
