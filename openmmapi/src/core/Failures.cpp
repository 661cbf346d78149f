#include "openmmapi/src/core/Failures.h"
#include "openmmapi/src/core/Constants.h"
#include "openmmapi/src/core/PeriodicBox.h"
#include "openmmapi/src/core/Validation.h"
#include <algorithm>
#include <limits>

namespace OpenMMPolar {

namespace {

template <class... Parts>
[[noreturn]] void fail(const std::string& forceName, const Parts&... parts) {
    throw StructureError(concat(forceName, ": ", parts...));
}

/** The nearest other particle that is not in the ignored list, or -1. */
int findNearest(const Structure& structure, int particle, const std::vector<int>& ignored) {
    int nearest = -1;
    double shortest = std::numeric_limits<double>::infinity();
    for (int i = 0; i < static_cast<int>(structure.positions.size()); i++) {
        const double distance = getDistance(structure, particle, i);
        if (i != particle && distance < shortest && std::find(ignored.begin(), ignored.end(), i) == ignored.end()) {
            nearest = i;
            shortest = distance;
        }
    }
    return nearest;
}

} // namespace

double getDistance(const Structure& structure, int first, int second) {
    return length(getDisplacement(structure, first, second));
}

std::string describePair(const Structure& structure, int first, int second) {
    const int one = structure.particleOf(first), other = structure.particleOf(second);
    return concat("particle ", std::min(one, other), " and particle ", std::max(one, other));
}

std::string describeNeighbors(const Structure& structure, int particle, const std::vector<int>& bonded) {
    const auto describe = [&](int other) {
        return concat("particle ", structure.particleOf(other), ", at ", getDistance(structure, particle, other),
                      " nm");
    };
    const int nearest = findNearest(structure, particle, {});
    if (nearest < 0)
        return "";
    std::string text = " Its nearest neighbor is " + describe(nearest);
    const int unbonded = findNearest(structure, particle, bonded);
    if (unbonded >= 0 && unbonded != nearest)
        text += "; the nearest that is not bonded to it is " + describe(unbonded);
    return text + ".";
}

void requireUsablePositions(const Structure& structure) {
    if (!std::all_of(structure.positions.begin(), structure.positions.end(), isUsablePoint))
        failBadPosition(structure);
}

Structure::Structure(OpenMM::ContextImpl& context, bool periodic)
    : box(getCurrentBox(context)), periodic(periodic),
      numParticles(cellContextOf(context).getSystem().getNumParticles()) {
    context.getPositions(positions);
}

void requireBoxFitsFixedPoint(const PeriodicBox& box) {
    const double edge = std::max({box[0][0], box[1][1], box[2][2]});
    if (edge > MaxFixedPointEdge)
        throw OpenMM::OpenMMException(concat("openmm-polar: the box is ", edge, " nm long, and single precision loses ",
                                             "the positions in one beyond ", MaxFixedPointEdge, " nm. Use a smaller ",
                                             "box, no box, or double precision."));
}

void failBadPosition(const Structure& structure) {
    const std::vector<OpenMM::Vec3>& positions = structure.positions;
    const auto bad = std::find_if_not(positions.begin(), positions.end(), isUsablePoint);
    const std::string culprit =
        bad == positions.end() ? "a particle"
                               : concat("particle ", structure.particleOf(static_cast<int>(bad - positions.begin())),
                                        ", at ", *bad, " nm,");
    fail("OpenMMPolar", "the position of ", culprit, " is NaN, infinite or beyond ", MaxCoordinate,
         " nm. Set finite positions. If this arose in a simulation, go back to a checkpoint, minimize the energy, "
         "and use a shorter time step.");
}

void failCoincidentSites(const std::string& forceName, const Structure& structure, int first, int second) {
    requireUsablePositions(structure);
    fail(forceName, "the sites of ", describePair(structure, first, second),
         " coincide: they interact, but are closer than ", MinSeparation, " nm (the particles are ",
         getDistance(structure, first, second),
         " nm apart). Move them apart (openmmpolar.relax() does that), or remove the duplicate.");
}

void failForceOverflow(const std::string& forceName, const Structure& structure, int particle) {
    requireUsablePositions(structure);
    fail(forceName, "overflow: the force on particle ", structure.particleOf(particle), " is beyond ", MaxForce,
         " kJ/mol/nm, or it or its energy is not finite.", describeNeighbors(structure, particle, {}),
         " Check the units of its parameters.", ClashRemedy);
}

} // namespace OpenMMPolar
