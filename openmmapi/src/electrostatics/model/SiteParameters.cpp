#include "openmmapi/src/electrostatics/model/SiteParameters.h"
#include "openmmapi/src/core/Validation.h"
#include <algorithm>
#include <cmath>

namespace OpenMMPolar {

namespace {

using Force = PolarizableMultipoleForce;

/// The largest trace or asymmetry that counts as rounding in a parameter file, in e nm^2.
constexpr double QuadrupoleTolerance = 1e-5;

std::array<double, 6> readQuadrupole(const Validator& validator, const std::vector<double>& q) {
    for (const double component : q)
        validator.requireFinite("quadrupole component", component);
    const double trace = q[0] + q[4] + q[8];
    if (std::abs(trace) > QuadrupoleTolerance)
        validator.fail("the quadrupole has a trace of ", trace,
                       " e nm^2. Make it traceless by subtracting a third of that from each diagonal element.");
    const double asymmetry = std::max({std::abs(q[1] - q[3]), std::abs(q[2] - q[6]), std::abs(q[5] - q[7])});
    if (asymmetry > QuadrupoleTolerance)
        validator.fail("the quadrupole differs from its transpose by ", asymmetry, " e nm^2. Make it symmetric.");
    // This keeps zz and xx - yy, the two diagonal components of the spherical form.
    const double xx = q[0] - trace / 2, yy = q[4] - trace / 2;
    return {xx, q[1], q[2], yy, q[5], -(xx + yy)};
}

/** Checks the frame atoms, and clears those that the axis type does not use. */
void resolveFrame(const Validator& validator, int particle, int numParticles, MultipoleSite& site) {
    constexpr std::array<int, Force::LastAxisTypeIndex> AtomsNeeded = {2, 2, 3, 3, 1, 0};
    constexpr std::array<const char*, 3> Names = {"Z frame atom", "X frame atom", "Y frame atom"};
    const std::array<int*, 3> atoms = {&site.atomZ, &site.atomX, &site.atomY};
    const bool isChiral = site.axisType == Force::ZThenX && site.atomY != -1;
    const int numUsed = isChiral ? 3 : AtomsNeeded[site.axisType];
    for (int k = 0; k < 3; k++) {
        int& atom = *atoms[k];
        if (atom != -1)
            validator.requireIndex(Names[k], atom, numParticles);
        if (k >= numUsed) {
            atom = -1;
            continue;
        }
        if (atom == -1)
            validator.fail("the ", Names[k], " is -1, but axis type ", site.axisType,
                           " needs one. Set it, or use another axis type.");
        if (atom == particle)
            validator.fail("the ", Names[k], " ", atom, " is the particle itself. Use another particle.");
        for (int earlier = 0; earlier < k; earlier++)
            if (atom == *atoms[earlier])
                validator.fail("the ", Names[earlier], " and the ", Names[k], " are both particle ", atom,
                               ". Use different particles.");
    }
}

/** Drops the axes that the moments do not depend on, so that no geometry is refused for their sake. */
void simplifyFrame(MultipoleSite& site) {
    site.givenAxisType = site.axisType;
    const auto& [xx, xy, xz, yy, yz, zz] = site.quadrupole;
    const bool isAxial = site.dipole[0] == 0.0 && site.dipole[1] == 0.0 && xy == 0.0 && xz == 0.0 && yz == 0.0 &&
                         std::abs(xx - yy) <= 1e-12 * std::abs(zz);
    if (!isAxial || site.axisType == Force::NoAxisType)
        return;
    if (site.dipole[2] == 0.0 && zz == 0.0) {
        site.axisType = Force::NoAxisType;
        site.atomZ = site.atomX = site.atomY = -1;
    } else if (site.axisType == Force::Bisector) {
        site.axisType = BisectorOnly;
    } else if (site.axisType == Force::ThreeFold) {
        site.axisType = ThreeFoldOnly;
    } else {
        site.axisType = Force::ZOnly;
        site.atomX = site.atomY = -1;
    }
}

} // namespace

std::vector<MultipoleSite> readSites(const Force& force) {
    std::vector<MultipoleSite> sites(force.getNumMultipoles());
    std::vector<double> dipole, quadrupole;
    for (int i = 0; i < force.getNumMultipoles(); i++) {
        MultipoleSite& site = sites[i];
        force.getMultipoleParameters(i, site.charge, dipole, quadrupole, site.axisType, site.atomZ, site.atomX,
                                     site.atomY, site.thole, site.dampingFactor, site.polarizability);
        const Validator validator(MultipoleForceName, "particle", i);
        validator.requireFinite("charge", site.charge);
        for (int axis = 0; axis < 3; axis++) {
            validator.requireFinite("dipole component", dipole[axis]);
            site.dipole[axis] = dipole[axis];
        }
        site.quadrupole = readQuadrupole(validator, quadrupole);
        resolveFrame(validator, i, force.getNumMultipoles(), site);
        simplifyFrame(site);
        validator.requireNotNegative("Thole parameter", site.thole);
        validator.requireNotNegative("damping factor", site.dampingFactor);
        validator.requireNotNegative("polarizability", site.polarizability);
    }
    return sites;
}

} // namespace OpenMMPolar
