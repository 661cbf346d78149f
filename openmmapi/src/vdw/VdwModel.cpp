#include "openmmapi/src/vdw/VdwModel.h"
#include "openmmapi/src/core/PeriodicBox.h"
#include "openmmapi/src/core/SortedLists.h"
#include "openmmapi/src/core/Validation.h"
#include "openmmapi/src/vdw/DispersionCorrection.h"
#include "openmmapi/src/vdw/VdwTypes.h"
#include <algorithm>
#include <cmath>

namespace OpenMMPolar {

namespace {

/// The taper starts at this fraction of the cutoff.
constexpr double TaperStart = 0.9;

void readSettings(const BufferedVdwForce& force, const PeriodicBox& box, VdwModel& model) {
    const Validator validator(VdwForceName);
    model.potential = force.getPotentialFunction();
    model.alchemicalMethod = force.getAlchemicalMethod();
    model.softcorePower = force.getSoftcorePower();
    model.softcoreAlpha = force.getSoftcoreAlpha();
    model.wantsLambdaDerivative = force.getNumEnergyParameterDerivatives() > 0;

    validator.requireNotNegative("softcore power", model.softcorePower);
    validator.requireNotNegative("softcore alpha", model.softcoreAlpha);
    validator.requireNotNegative("cutoff", force.getCutoffDistance());
    if (force.usesPeriodicBoundaryConditions()) {
        const double cutoff = force.getCutoffDistance();
        validator.requirePositive("cutoff", cutoff);
        requireBoxFitsCutoff(VdwForceName, box, cutoff);
        model.boundary = {true, cutoff, TaperStart * cutoff, LongRange::None};
    }
}

VdwSite readSite(const BufferedVdwForce& force, int particle, VdwTypes& types) {
    VdwSite site;
    double sigma = 0.0, epsilon = 0.0;
    force.getParticleParameters(particle, site.parent, sigma, epsilon, site.reduction, site.isAlchemical, site.type,
                                site.scale);
    const Validator validator(VdwForceName, "particle", particle);
    validator.requireIndex("parent index", site.parent, force.getNumParticles());
    validator.requireNotNegative("reduction factor", site.reduction);
    validator.requireNotNegative("scale factor", site.scale);
    site.type = force.getUseParticleTypes() ? types.useType(validator, site.type)
                                            : types.useParameters(validator, sigma, epsilon);
    // By AMOEBA's convention a factor of 0, like 1, means that the site is not moved.
    if (site.parent == particle || site.reduction == 0.0 || site.reduction == 1.0) {
        site.parent = particle;
        site.reduction = 1.0;
    }
    return site;
}

std::vector<std::vector<int>> readExclusions(const BufferedVdwForce& force) {
    const int numParticles = force.getNumParticles();
    std::vector<std::vector<int>> exclusions(numParticles);
    for (int i = 0; i < numParticles; i++) {
        std::vector<int>& list = exclusions[i];
        force.getParticleExclusions(i, list);
        for (const int j : list)
            Validator(VdwForceName, "particle", i).requireIndex("exclusion index", j, numParticles);
        list.erase(std::remove(list.begin(), list.end(), i), list.end());
        sortDistinct(list);
    }
    // Complete the pairs that only one particle lists.
    for (int i = 0; i < numParticles; i++)
        for (const int j : exclusions[i]) {
            std::vector<int>& other = exclusions[j];
            const auto place = std::lower_bound(other.begin(), other.end(), i);
            if (place == other.end() || *place != i)
                other.insert(place, i);
        }
    return exclusions;
}

} // namespace

SoftCore softCoreAt(const VdwModel& model, double lambda) {
    const int n = model.softcorePower;
    const double alpha = model.potential == BufferedVdwForce::Buffered147 ? model.softcoreAlpha : 0.0;
    return {std::pow(lambda, n), alpha * (1 - lambda) * (1 - lambda), n == 0 ? 0.0 : n * std::pow(lambda, n - 1),
            -2 * alpha * (1 - lambda)};
}

VdwModel createVdwModel(const OpenMM::System& system, const BufferedVdwForce& force) {
    return createVdwModel(system, force, getDefaultBox(system));
}

VdwModel createVdwModel(const OpenMM::System& system, const BufferedVdwForce& force, const PeriodicBox& box) {
    const Validator validator(VdwForceName);
    validator.requireParticleCount(force.getNumParticles(), system.getNumParticles());
    VdwModel model;
    readSettings(force, box, model);
    VdwTypes types(force);
    model.sites.reserve(force.getNumParticles());
    for (int i = 0; i < force.getNumParticles(); i++)
        model.sites.push_back(readSite(force, i, types));
    model.exclusions = readExclusions(force);
    model.numTypes = types.getNumInUse();
    model.pairParameters = types.combine();
    if (model.boundary.periodic && force.getUseDispersionCorrection())
        model.dispersion = computeDispersionCoefficient(model);
    if (!std::isfinite(model.dispersion.constant + model.dispersion.alchemical))
        validator.fail("the dispersion correction is not finite. Give sigma and the cutoff in nm, and epsilon in "
                       "kJ/mol.");
    return model;
}

} // namespace OpenMMPolar
