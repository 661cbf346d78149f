#include "openmmpolar/internal/MultipoleModel.h"
#include "ControlRules.h"
#include "PeriodicBox.h"
#include "ScaledPairs.h"
#include "TholePairs.h"
#include "Validation.h"
#include "openmm/AmoebaGeneralizedKirkwoodForce.h"
#include "openmmpolar/internal/Constants.h"
#include <algorithm>
#include <cmath>
#include <numeric>

namespace OpenMMPolar {

namespace {

using Force = PolarizableMultipoleForce;

/// The largest trace or asymmetry that counts as rounding in a parameter file, in e nm^2.
constexpr double QuadrupoleTolerance = 1e-5;
constexpr double MinAutomaticGrid = 6;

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
        validator.requireNotNegative("Thole parameter", site.thole);
        validator.requireNotNegative("damping factor", site.dampingFactor);
        validator.requireNotNegative("polarizability", site.polarizability);
    }
    return sites;
}

/** Even a setting that the chosen methods do not use must be a finite number of the right sign. */
void checkSettings(const Force& force) {
    const Validator validator(MultipoleForceName);
    validator.requireNotNegative("cutoff", force.getCutoffDistance());
    validator.requireNotNegative("Ewald parameter alpha", force.getAEwald());
    validator.requireNotNegative("Ewald error tolerance", force.getEwaldErrorTolerance());
    validator.requireNotNegative("target epsilon", force.getMutualInducedTargetEpsilon());
    validator.requireNotNegative("iteration limit", force.getMutualInducedMaxIterations());
    std::vector<int> grid;
    force.getPmeGridDimensions(grid);
    for (const int size : grid)
        validator.requireNotNegative("PME grid size", size);
    for (const double coefficient : force.getExtrapolationCoefficients())
        validator.requireFinite("extrapolation coefficient", coefficient);
}

void readPolarization(const Force& force, MultipoleModel& model) {
    const Validator validator(MultipoleForceName);
    model.polarization = force.getPolarizationType();
    model.targetResidual = force.getMutualInducedTargetEpsilon();
    model.maxIterations = force.getMutualInducedMaxIterations();
    model.usePredictor = force.getUseDipolePredictor();
    if (model.polarization == Force::Mutual) {
        validator.requirePositive("target epsilon", model.targetResidual);
        validator.requirePositive("iteration limit", model.maxIterations);
    }
    const std::vector<double>& coefficients = force.getExtrapolationCoefficients();
    if (model.polarization == Force::Extrapolated && coefficients.empty())
        validator.fail("there are no extrapolation coefficients. Set at least one, or use another polarization type.");
    model.orderWeights.resize(coefficients.size());
    std::partial_sum(coefficients.rbegin(), coefficients.rend(), model.orderWeights.rbegin());
}

/** The sizes are real numbers, because those that follow from a bad tolerance do not fit in an int. */
std::array<int, 3> checkGrid(const OpenMM::Vec3& sizes) {
    const Validator validator(MultipoleForceName);
    const std::string description = concat("the PME grid of ", sizes[0], " x ", sizes[1], " x ", sizes[2]);
    if (std::min({sizes[0], sizes[1], sizes[2]}) < PmeOrder)
        validator.fail(description, " is too small. Use at least ", PmeOrder, " points along each axis.");
    const double points = sizes[0] * sizes[1] * sizes[2];
    if (!(points <= MaxGridPoints))
        validator.fail(description, " has ", points, " points, but the limit is ", MaxGridPoints,
                       ". Use a coarser grid, a larger Ewald error tolerance or a longer cutoff.");
    return {static_cast<int>(sizes[0]), static_cast<int>(sizes[1]), static_cast<int>(sizes[2])};
}

void readPme(const Force& force, const PeriodicBox& box, const PeriodicBox& gridBox, MultipoleModel& model) {
    const Validator validator(MultipoleForceName);
    model.usePme = true;
    model.cutoff = force.getCutoffDistance();
    validator.requirePositive("cutoff", model.cutoff);
    requireBoxFitsCutoff(MultipoleForceName, box, model.cutoff);

    int nx = 0, ny = 0, nz = 0;
    force.getPMEParameters(model.ewaldAlpha, nx, ny, nz);
    OpenMM::Vec3 sizes(nx, ny, nz);
    if (model.ewaldAlpha == 0.0 || nx == 0) {
        // For a tolerance t and a box width L: alpha = sqrt(-ln 2t) / cutoff, and size = 2 alpha L / (3 t^(1/5)).
        const double tolerance = force.getEwaldErrorTolerance();
        if (tolerance <= 0.0 || tolerance >= 0.5)
            validator.fail("the Ewald error tolerance is ", tolerance, ". Set it above 0 and below 0.5.");
        model.ewaldAlpha = std::sqrt(-std::log(2 * tolerance)) / model.cutoff;
        for (int axis = 0; axis < 3; axis++) {
            const double size = 2 * model.ewaldAlpha * gridBox[axis][axis] / (3 * std::pow(tolerance, 0.2));
            sizes[axis] = std::max(std::ceil(size), MinAutomaticGrid);
        }
    }
    model.grid = checkGrid(sizes);
}

void refuseImplicitSolvent(const OpenMM::System& system) {
    for (int i = 0; i < system.getNumForces(); i++)
        if (dynamic_cast<const OpenMM::AmoebaGeneralizedKirkwoodForce*>(&system.getForce(i)) != nullptr)
            Validator(MultipoleForceName)
                .fail("force ", i,
                      " of the System is a Generalized Kirkwood force, which works only with "
                      "AmoebaMultipoleForce. Use that force, or explicit solvent.");
}

} // namespace

MultipoleModel createMultipoleModel(const OpenMM::System& system, const Force& force) {
    const PeriodicBox box = getDefaultBox(system);
    return createMultipoleModel(system, force, box, box);
}

MultipoleModel createMultipoleModel(const OpenMM::System& system, const Force& force, const PeriodicBox& box,
                                    const PeriodicBox& gridBox) {
    Validator(MultipoleForceName).requireParticleCount(force.getNumMultipoles(), system.getNumParticles());
    refuseImplicitSolvent(system);
    checkSettings(force);
    MultipoleModel model;
    readPolarization(force, model);
    if (force.getNonbondedMethod() == Force::PME)
        readPme(force, box, gridBox, model);
    model.sites = readSites(force);
    model.scaledPairs = findScaledPairs(force);
    readTholePairs(force, model);
    ControlRules(force).describe(model);
    return model;
}

} // namespace OpenMMPolar
