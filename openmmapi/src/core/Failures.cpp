#include "openmmapi/src/core/Failures.h"
#include "openmmapi/src/core/Constants.h"
#include "openmmapi/src/core/PeriodicBox.h"
#include "openmmapi/src/core/Validation.h"
#include <algorithm>
#include <cmath>
#include <limits>

namespace OpenMMPolar {

namespace {

constexpr const char* ClashRemedy =
    " If particles clash, move them apart (openmmpolar.relax() does that). If this arose in a simulation, go back to "
    "a checkpoint and use a shorter time step.";

template <class... Parts>
[[noreturn]] void fail(const std::string& forceName, const Parts&... parts) {
    throw StructureError(concat(forceName, ": ", parts...));
}

double getDistance(const Structure& structure, int first, int second) {
    return length(getDisplacement(structure, first, second));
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

/** The particles within two bonds. */
std::vector<int> findBonded(const MultipoleModel& model, int particle) {
    std::vector<int> bonded;
    for (const ScaledPair& pair : model.scaledPairs)
        if (pair.permanent == 0.0 && (pair.first == particle || pair.second == particle))
            bonded.push_back(pair.first + pair.second - particle);
    return bonded;
}

/** A sentence on the nearest neighbor and, if that is bonded, on the nearest that is not: the likelier culprit. */
std::string describeNeighbors(const Structure& structure, int particle, const std::vector<int>& bonded) {
    const auto describe = [&](int other) {
        return concat("particle ", other, ", at ", getDistance(structure, particle, other), " nm");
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

/** A position that is not finite is the cause of whatever else a platform has noticed. */
void requireUsablePositions(const Structure& structure) {
    if (!std::all_of(structure.positions.begin(), structure.positions.end(), isUsablePoint))
        failBadPosition(structure);
}

} // namespace

Structure::Structure(OpenMM::ContextImpl& context, bool periodic) : box(getCurrentBox(context)), periodic(periodic) {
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
        bad == positions.end() ? "a particle" : concat("particle ", bad - positions.begin(), ", at ", *bad, " nm,");
    fail("OpenMMPolar", "the position of ", culprit, " is NaN, infinite or beyond ", MaxCoordinate,
         " nm. Set finite positions. If this arose in a simulation, go back to a checkpoint, minimize the energy, "
         "and use a shorter time step.");
}

void failDegenerateFrame(const Structure& structure, const MultipoleModel& model, int particle) {
    requireUsablePositions(structure);
    const MultipoleSite& site = model.sites[particle];
    std::string atoms;
    for (const auto& [name, atom] : {std::pair('Z', site.atomZ), {'X', site.atomX}, {'Y', site.atomY}})
        if (atom >= 0)
            atoms += concat(atoms.empty() ? "" : ", ", name, " is particle ", atom, " at ",
                            getDistance(structure, particle, atom), " nm");
    fail(
        MultipoleForceName, "the local frame of particle ", particle, " is degenerate (axis type ", site.axisType, "; ",
        atoms,
        "). The particle and its frame atoms coincide, are collinear or, for ZBisect and ThreeFold, "
        "planar. Move them out of that geometry, or use an axis type that suits it, such as ZOnly for a linear group.");
}

void failCoincidentSites(const std::string& forceName, const Structure& structure, int first, int second) {
    requireUsablePositions(structure);
    fail(forceName, "the sites of particle ", std::min(first, second), " and particle ", std::max(first, second),
         " coincide: they interact, but are closer than ", MinSeparation, " nm (the particles are ",
         getDistance(structure, first, second),
         " nm apart). Move them apart (openmmpolar.relax() does that), or remove the duplicate.");
}

void failNotConverged(const Structure& structure, const MultipoleModel& model, const SolverStatistics& statistics,
                      const std::vector<double>& residuals) {
    requireUsablePositions(structure);
    std::string worst;
    if (!residuals.empty()) {
        const auto isBetter = [](double a, double b) { return !std::isnan(a) && (std::isnan(b) || a < b); };
        const auto largest = std::max_element(residuals.begin(), residuals.end(), isBetter);
        const int particle = static_cast<int>(largest - residuals.begin());
        worst = concat(" The worst is particle ", particle, ", with ", *largest, " D.",
                       describeNeighbors(structure, particle, findBonded(model, particle)));
    }
    fail(MultipoleForceName, "the induced dipoles did not converge in ", statistics.iterations,
         statistics.iterations == 1 ? " iteration" : " iterations", ": the residual is ", statistics.residual,
         " D, and the target is ", model.targetResidual, " D.", worst,
         " Raise setMutualInducedMaxIterations() or setMutualInducedTargetEpsilon().", ClashRemedy);
}

void failCatastrophe(const Structure& structure, const MultipoleModel& model, int particle) {
    requireUsablePositions(structure);
    const MultipoleSite& site = model.sites[particle];
    fail(MultipoleForceName, "polarization catastrophe: the induced dipoles grow without bound at particle ", particle,
         " (polarizability ", site.polarizability, " nm^3, Thole parameter ", site.thole, ", damping factor ",
         site.dampingFactor, ").", describeNeighbors(structure, particle, findBonded(model, particle)),
         " Check those parameters: a smaller Thole parameter damps more.", ClashRemedy);
}

void failForceOverflow(const std::string& forceName, const Structure& structure, int particle) {
    requireUsablePositions(structure);
    fail(forceName, "overflow: the force on particle ", particle, " is beyond ", MaxForce,
         " kJ/mol/nm, or it or its energy is not finite.", describeNeighbors(structure, particle, {}),
         " Check the units of its parameters.", ClashRemedy);
}

} // namespace OpenMMPolar
