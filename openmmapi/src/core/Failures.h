#ifndef OPENMMPOLAR_FAILURES_H_
#define OPENMMPOLAR_FAILURES_H_

// The errors that an evaluation can end in. Platforms only detect them; the wording is here, so that it is the same
// everywhere. Each message names the particles, the value and the remedy.

#include "openmm/OpenMMException.h"
#include "openmm/Vec3.h"
#include "openmm/internal/ContextImpl.h"
#include "openmmapi/src/electrostatics/model/MultipoleModel.h"
#include "openmmpolar/SolverStatistics.h"
#include <array>
#include <string>
#include <vector>

namespace OpenMMPolar {

/** The force has no usable value at these positions. Other positions may be fine. */
class StructureError : public OpenMM::OpenMMException {
public:
    using OpenMMException::OpenMMException;
};

/** The positions and the box at which an evaluation failed. */
struct Structure {
    Structure(OpenMM::ContextImpl& context, bool periodic);
    bool operator==(const Structure& other) const { return positions == other.positions && box == other.box; }

    std::vector<OpenMM::Vec3> positions;
    std::array<OpenMM::Vec3, 3> box;
    bool periodic;
};

/** Throws if an edge is beyond MaxFixedPointEdge. */
void requireBoxFitsFixedPoint(const std::array<OpenMM::Vec3, 3>& box);
/** A coordinate is NaN or beyond MaxCoordinate. */
[[noreturn]] void failBadPosition(const Structure& structure);
/** The particle's frame atoms define no axes; see MinFrameVector. */
[[noreturn]] void failDegenerateFrame(const Structure& structure, const MultipoleModel& model, int particle);
/** Two sites that interact are within MinSeparation. forceName is the class name of the force. */
[[noreturn]] void failCoincidentSites(const std::string& forceName, const Structure& structure, int first, int second);
/** The solver reached its iteration limit. residuals holds each particle's, in Debye. */
[[noreturn]] void failNotConverged(const Structure& structure, const MultipoleModel& model,
                                   const SolverStatistics& statistics, const std::vector<double>& residuals);
/** The Mutual dipoles have no stable solution, or one beyond MaxInducedDipole, at or near this particle. */
[[noreturn]] void failCatastrophe(const Structure& structure, const MultipoleModel& model, int particle);
/** The force on this particle is beyond MaxForce, or it or the particle's energy is not finite. */
[[noreturn]] void failForceOverflow(const std::string& forceName, const Structure& structure, int particle);

} // namespace OpenMMPolar

#endif
