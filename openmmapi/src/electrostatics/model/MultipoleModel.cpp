#include "openmmapi/src/electrostatics/model/MultipoleModel.h"
#include "openmm/AmoebaGeneralizedKirkwoodForce.h"
#include "openmmapi/src/core/PeriodicBox.h"
#include "openmmapi/src/core/Validation.h"
#include "openmmapi/src/electrostatics/model/ControlRules.h"
#include "openmmapi/src/electrostatics/model/PmeParameters.h"
#include "openmmapi/src/electrostatics/model/ScaledPairs.h"
#include "openmmapi/src/electrostatics/model/SiteParameters.h"
#include "openmmapi/src/electrostatics/model/TholePairs.h"
#include <algorithm>
#include <numeric>

namespace OpenMMPolar {

namespace {

using Force = PolarizableMultipoleForce;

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

Boundary readBoundary(const Force& force, const PeriodicBox& box) {
    Boundary boundary;
    if (force.getNonbondedMethod() == Force::NoCutoff)
        return boundary;
    boundary.periodic = force.usesPeriodicBoundaryConditions();
    boundary.cutoff = force.getCutoffDistance();
    boundary.longRange = force.getNonbondedMethod() == Force::PME ? LongRange::Ewald : LongRange::None;
    boundary.allImages = boundary.periodic && force.getUseAllImages();
    boundary.cutsScaledPairs = boundary.usesEwald() && !force.getScaleDistantPairs();
    Validator(MultipoleForceName).requirePositive("cutoff", boundary.cutoff);
    if (boundary.periodic)
        requireBoxFitsCutoff(MultipoleForceName, box, boundary);
    return boundary;
}

void refuseImplicitSolvent(const OpenMM::System& system) {
    for (int i = 0; i < system.getNumForces(); i++)
        if (dynamic_cast<const OpenMM::AmoebaGeneralizedKirkwoodForce*>(&system.getForce(i)) != nullptr)
            Validator(MultipoleForceName)
                .fail("force ", i,
                      " of the System is OpenMM's Generalized Kirkwood force, which works only with "
                      "AmoebaMultipoleForce. Call accelerate(), or use a GeneralizedKirkwoodForce.");
}

} // namespace

bool MultipoleModel::setsDiffer() const {
    return std::any_of(scaledPairs.begin(), scaledPairs.end(),
                       [](const ScaledPair& pair) { return pair.polar != pair.direct; });
}

std::vector<int> MultipoleModel::listReceivers() const {
    std::vector<int> receivers;
    for (int particle = 0; particle < static_cast<int>(sites.size()); particle++) {
        const MultipoleSite& site = sites[particle];
        receivers.insert(receivers.end(), {particle, site.atomZ, site.atomX, site.atomY});
    }
    return receivers;
}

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
    model.boundary = readBoundary(force, box);
    if (model.boundary.usesEwald())
        readPme(force, gridBox, model);
    model.sites = readSites(force);
    model.scaledPairs = findScaledPairs(force);
    for (int i = 0; model.boundary.allImages && i < force.getNumMultipoles(); i++)
        force.getCovalentMap(i, Force::Covalent12, model.bonds.emplace_back());
    readTholePairs(force, model);
    ControlRules(force).fillIn(model);
    return model;
}

void requireComputableBoundary(const MultipoleModel& model) {
    const Boundary& boundary = model.boundary;
    if (boundary.hasSwitch() || (boundary.periodic && !boundary.hasCutoff()) ||
        (boundary.hasMesh() && !boundary.periodic))
        Validator(MultipoleForceName)
            .fail("the boundary is not supported. A cutoff must be sharp, a box needs one, and Ewald needs a box.");
}

} // namespace OpenMMPolar
