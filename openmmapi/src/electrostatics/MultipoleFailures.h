#ifndef OPENMMPOLAR_MULTIPOLEFAILURES_H_
#define OPENMMPOLAR_MULTIPOLEFAILURES_H_

// The errors that only the multipoles can end in; see Failures.h.

#include "openmmapi/src/core/Failures.h"
#include "openmmapi/src/electrostatics/model/MultipoleControls.h"
#include "openmmapi/src/electrostatics/model/MultipoleModel.h"
#include "openmmpolar/SolverStatistics.h"

namespace OpenMMPolar {

/** The particle's frame atoms define no axes; see MinFrameVector. */
[[noreturn]] void failDegenerateFrame(const Structure& structure, const MultipoleModel& model, int particle);
/** The solver reached its iteration limit. residuals holds each particle's, in Debye. */
[[noreturn]] void failNotConverged(const Structure& structure, const MultipoleModel& model,
                                   const SolverStatistics& statistics, const std::vector<double>& residuals);
/** The Mutual dipoles have no stable solution, or one beyond MaxInducedDipole, at or near this particle. */
[[noreturn]] void failCatastrophe(const Structure& structure, const MultipoleModel& model, int particle);

/**
 * Throws if the particle's permanent moments interact strongly with those of another within ContactDistance. A harmless
 * contact must not hide a collapse elsewhere, so in some steps this examines all particles.
 */
void requireNoCollapse(const Structure& structure, const MultipoleModel& model, const MultipoleControls& controls,
                       int particle, long long step);

} // namespace OpenMMPolar

#endif
