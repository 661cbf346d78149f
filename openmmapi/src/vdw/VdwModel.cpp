#include "openmmapi/src/vdw/VdwModel.h"
#include "openmmapi/src/core/PeriodicBox.h"
#include "openmmapi/src/core/Validation.h"
#include "openmmapi/src/vdw/DispersionCorrection.h"
#include "openmmapi/src/vdw/VdwPairs.h"
#include "openmmapi/src/vdw/VdwTypes.h"
#include <algorithm>
#include <cmath>
#include <limits>

namespace OpenMMPolar {

namespace {

/// By default the taper starts at this fraction of the cutoff.
constexpr double TaperStart = 0.9;
/// In nm. Without a box, pairs that are left out are put at the cutoff, where single precision must not overflow.
constexpr double MaxCutoffWithoutBox = 100.0;
/// Beyond these buffering constants, single precision overflows at contact, or the correction's series diverges.
constexpr double MinBuffer = 0.001, MaxBuffer = 1.0;

void requireBetween(const char* name, double value, double least, double most) {
    if (!(value >= least && value <= most))
        Validator(VdwForceName).fail("the ", name, " is ", value, ". Set it between ", least, " and ", most, ".");
}

/** Boundary::switching, which is 0 for a sharp cutoff. */
double readSwitching(const BufferedVdwForce& force) {
    const double distance = force.getSwitchingDistance(), cutoff = force.getCutoffDistance();
    if (distance < 0.0)
        return TaperStart * cutoff;
    // This allows for the rounding of a conversion between units.
    if (std::abs(distance - cutoff) < 1e-12 * cutoff)
        return 0.0;
    if (distance > cutoff)
        Validator(VdwForceName)
            .fail("the switching distance of ", distance, " nm lies beyond the cutoff of ", cutoff,
                  " nm. Set it to at most the cutoff, or to a negative number for ", TaperStart, " of the cutoff.");
    return std::max(distance, std::numeric_limits<double>::min());
}

Boundary readBoundary(const BufferedVdwForce& force, const PeriodicBox& box) {
    const Validator validator(VdwForceName);
    validator.requireNotNegative("cutoff", force.getCutoffDistance());
    validator.requireFinite("switching distance", force.getSwitchingDistance());
    Boundary boundary;
    if (force.getNonbondedMethod() == BufferedVdwForce::NoCutoff)
        return boundary;
    boundary.periodic = force.usesPeriodicBoundaryConditions();
    boundary.cutoff = force.getCutoffDistance();
    boundary.allImages = boundary.periodic && force.getUseAllImages();
    validator.requirePositive("cutoff", boundary.cutoff);
    if (boundary.periodic)
        requireBoxFitsCutoff(VdwForceName, box, boundary);
    else if (boundary.cutoff > MaxCutoffWithoutBox)
        validator.fail("the cutoff is ", boundary.cutoff, " nm. Set it to at most ", MaxCutoffWithoutBox,
                       " nm, or use NoCutoff.");
    boundary.switching = readSwitching(force);
    return boundary;
}

void readSettings(const BufferedVdwForce& force, const PeriodicBox& box, VdwModel& model) {
    const Validator validator(VdwForceName);
    model.potential = force.getPotentialFunction();
    force.getBufferingConstants(model.buffering.delta, model.buffering.gamma);
    model.correctionMethod = force.getDispersionCorrectionMethod();
    model.alchemicalMethod = force.getAlchemicalMethod();
    model.softcorePower = force.getSoftcorePower();
    model.softcoreAlpha = force.getSoftcoreAlpha();
    model.lambdaName = force.getLambdaName();
    model.wantsLambdaDerivative = force.getNumEnergyParameterDerivatives() > 0;

    validator.requireNotNegative("softcore power", model.softcorePower);
    validator.requireNotNegative("softcore alpha", model.softcoreAlpha);
    requireBetween("default lambda", force.getDefaultLambda(), 0.0, 1.0);
    requireBetween("buffering constant delta", model.buffering.delta, MinBuffer, MaxBuffer);
    requireBetween("buffering constant gamma", model.buffering.gamma, MinBuffer, MaxBuffer);
    model.boundary = readBoundary(force, box);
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

} // namespace

std::vector<int> VdwModel::listReceivers() const {
    std::vector<int> receivers;
    for (int particle = 0; particle < static_cast<int>(sites.size()); particle++)
        receivers.insert(receivers.end(), {particle, sites[particle].reduction == 1.0 ? -1 : sites[particle].parent});
    return receivers;
}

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
    readVdwPairs(force, model);
    model.numTypes = types.getNumInUse();
    model.pairParameters = types.combine();
    model.hasCorrection = model.boundary.periodic && force.getUseDispersionCorrection();
    if (model.hasCorrection) {
        model.dispersion = computeDispersionCoefficient(model);
        model.dispersionVirial = computeDispersionVirial(model);
    }
    if (!std::isfinite(model.dispersion.constant + model.dispersion.alchemical))
        validator.fail("the dispersion correction is not finite. Give sigma and the cutoff in nm, and epsilon in "
                       "kJ/mol.");
    return model;
}

} // namespace OpenMMPolar
