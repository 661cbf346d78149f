#ifndef OPENMMPOLAR_SYSTEMMOMENTS_H_
#define OPENMMPOLAR_SYSTEMMOMENTS_H_

#include "openmm/System.h"
#include "openmmapi/src/core/Failures.h"
#include "openmmapi/src/electrostatics/model/MultipoleModel.h"
#include <vector>

namespace OpenMMPolar {

/**
 * The 13 numbers of PolarizableMultipoleForce::getSystemMultipoleMoments(). dipoles holds each site's total dipole in
 * the lab frame, in e nm. No frame may be degenerate.
 */
std::vector<double> computeSystemMoments(const OpenMM::System& system, const Structure& structure,
                                         const std::vector<MultipoleSite>& sites,
                                         const std::vector<OpenMM::Vec3>& dipoles);

} // namespace OpenMMPolar

#endif
