#include "openmmapi/src/electrostatics/MultipoleFailures.h"
#include "openmmapi/src/core/Constants.h"
#include "openmmapi/src/core/Geometry.h"
#include "openmmapi/src/core/Validation.h"
#include <algorithm>
#include <cmath>

namespace OpenMMPolar {

namespace {

template <class... Parts>
[[noreturn]] void fail(const Parts&... parts) {
    throw StructureError(concat(MultipoleForceName, ": ", parts...));
}

/** The particles within two bonds. */
std::vector<int> findBonded(const MultipoleModel& model, int particle) {
    std::vector<int> bonded;
    for (const ScaledPair& pair : model.scaledPairs)
        if (pair.permanent == 0.0 && (pair.first == particle || pair.second == particle))
            bonded.push_back(pair.first + pair.second - particle);
    return bonded;
}

/// In kJ/mol. Weaker terms, as between sites that lambda has nearly switched off, throw no atom out of its place.
constexpr double CollapseEnergy = 1000.0;

double permanentScale(const MultipoleModel& model, int first, int second) {
    const auto found = std::find_if(model.scaledPairs.begin(), model.scaledPairs.end(), [&](const ScaledPair& pair) {
        return pair.first == std::min(first, second) && pair.second == std::max(first, second);
    });
    return found == model.scaledPairs.end() ? 1.0 : found->permanent;
}

/** The size of the terms of a pair's permanent energy, in kJ/mol. A site's potential is about (q + d/r + 3 Q/r^2)/r. */
double estimateEnergy(const MultipoleModel& model, const MultipoleControls& controls, int first, int second, double r) {
    double energy = CoulombConstant * permanentScale(model, first, second) / r;
    for (const MultipoleSite& site : {model.sites[first], model.sites[second]})
        energy *= std::abs(controls.momentFactors[site.momentGroup]) *
                  (std::abs(site.charge) + length(site.dipole) / r + 3 * site.quadrupoleNorm() / (r * r));
    return energy;
}

} // namespace

void requireNoCollapse(const Structure& structure, const MultipoleModel& model, const MultipoleControls& controls,
                       int particle) {
    for (int other = 0; other < static_cast<int>(model.sites.size()); other++) {
        const double r = getDistance(structure, particle, other);
        if (other != particle && r < ContactDistance &&
            estimateEnergy(model, controls, particle, other, r) > CollapseEnergy)
            fail("collapse: particle ", std::min(particle, other), " and particle ", std::max(particle, other), " are ",
                 r,
                 " nm apart. Their multipoles can then overcome the van der Waals wall, which is finite, and the "
                 "energy has "
                 "no floor. In an alchemical run, switch off the multipoles before the van der Waals terms.",
                 ClashRemedy);
    }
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
        "the local frame of particle ", particle, " is degenerate (axis type ", site.givenAxisType, "; ", atoms,
        "). The particle and its frame atoms coincide, are collinear or, for ZBisect and ThreeFold, "
        "planar. Move them out of that geometry, or use an axis type that suits it, such as ZOnly for a linear group.");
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
    fail("the induced dipoles did not converge in ", statistics.iterations,
         statistics.iterations == 1 ? " iteration" : " iterations", ": the residual is ", statistics.residual,
         " D, and the target is ", model.targetResidual, " D.", worst,
         " Raise setMutualInducedMaxIterations() or setMutualInducedTargetEpsilon().", ClashRemedy);
}

void failCatastrophe(const Structure& structure, const MultipoleModel& model, int particle) {
    requireUsablePositions(structure);
    const MultipoleSite& site = model.sites[particle];
    fail("polarization catastrophe: the induced dipoles grow without bound at particle ", particle, " (polarizability ",
         site.polarizability, " nm^3, Thole parameter ", site.thole, ", damping factor ", site.dampingFactor, ").",
         describeNeighbors(structure, particle, findBonded(model, particle)),
         " Check those parameters: a smaller Thole parameter damps more.", ClashRemedy);
}

} // namespace OpenMMPolar
