#ifndef OPENMMPOLAR_SYSTEMMOMENTS_H_
#define OPENMMPOLAR_SYSTEMMOMENTS_H_

#include "openmm/System.h"
#include "openmmapi/src/core/Failures.h"
#include "openmmapi/src/core/Geometry.h"
#include "openmmapi/src/electrostatics/model/MultipoleModel.h"
#include <vector>

namespace OpenMMPolar {

/** A site's local x, y and z axes in the lab frame. A mirrored chiral site has a left-handed set. */
Matrix3 getLocalAxes(const Structure& structure, int particle, const MultipoleSite& site);
/** The sum of the sites' quadrupoles in the lab frame, in e nm^2. No frame may be degenerate. */
Matrix3 sumQuadrupoles(const Structure& structure, const std::vector<MultipoleSite>& sites);
/** A particle's quadrupole in the lab frame, in e nm^2. Its frame must not be degenerate. */
Matrix3 rotateQuadrupole(const Structure& structure, int particle, const MultipoleSite& site);

/**
 * The 13 numbers of PolarizableMultipoleForce::getSystemMultipoleMoments(). dipoles holds each site's total dipole in
 * the lab frame, in e nm. quadrupoles is the sum above.
 */
std::vector<double> computeSystemMoments(const OpenMM::System& system, const Structure& structure,
                                         const std::vector<MultipoleSite>& sites,
                                         const std::vector<OpenMM::Vec3>& dipoles, const Matrix3& quadrupoles);

} // namespace OpenMMPolar

#endif
