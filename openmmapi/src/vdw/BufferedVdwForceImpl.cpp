#include "openmmapi/src/vdw/BufferedVdwForceImpl.h"
#include "openmmapi/src/analysis/ParticleGroups.h"
#include "openmmapi/src/core/PeriodicBox.h"
#include "openmmapi/src/core/Validation.h"
#include "openmmapi/src/vdw/DispersionCorrection.h"
#include "openmmapi/src/vdw/VdwPairSums.h"
#include <algorithm>
#include <numeric>

namespace OpenMMPolar {

namespace {

/// Up to this many alchemical sites, one sum of their pairs on the host is quicker than an evaluation for each lambda.
constexpr int MaxSitesOnHost = 200;

} // namespace

double BufferedVdwForceImpl::readLambda(OpenMM::ContextImpl& context) const {
    const double lambda = context.getParameter(model.lambdaName);
    if (!(lambda >= 0.0 && lambda <= 1.0))
        Validator(VdwForceName).fail("the parameter ", model.lambdaName, " is ", lambda, ". Set it between 0 and 1.");
    return lambda;
}

BufferedVdwForceImpl::BufferedVdwForceImpl(const BufferedVdwForce& owner)
    : PolarForceImpl(VdwForceName, KernelType::Name()), owner(owner) {}

void BufferedVdwForceImpl::initialize(OpenMM::ContextImpl& context) {
    VdwModel created = createVdwModel(context.getSystem(), owner);
    Tiling::requireAffordable(VdwForceName, created.boundary, getDefaultBox(context.getSystem()), created.sites.size());
    createKernel<KernelType>(context, created);
    if (boundary.allImages)
        onCopies = std::make_unique<SupercellVdwKernel>(getKernel<KernelType>());
    remember(std::move(created));
}

void BufferedVdwForceImpl::updateParameters(OpenMM::ContextImpl& context) {
    requireUpdatable(owner.getNumParticles());
    VdwModel created = createVdwModel(context.getSystem(), owner, getCurrentBox(context));
    Tiling::requireAffordable(VdwForceName, created.boundary, getCurrentBox(context), created.sites.size());
    updateKernel<KernelType>(context, created);
    remember(std::move(created));
}

void BufferedVdwForceImpl::remember(VdwModel accepted) {
    model = std::move(accepted);
    if (onCopies)
        onCopies->setModel(model);
}

std::vector<OpenMM::ContextImpl*> BufferedVdwForceImpl::listLinkedContexts() const {
    return onCopies ? onCopies->supercells.listContexts() : std::vector<OpenMM::ContextImpl*>();
}

CalcBufferedVdwForceKernel& BufferedVdwForceImpl::chooseKernel(OpenMM::ContextImpl& context) const {
    return needsSupercell(context) ? *onCopies : getKernel<KernelType>();
}

GlobalParameters BufferedVdwForceImpl::readParameters() const {
    GlobalParameters result(VdwForceName, {{owner.getLambdaName(), owner.getDefaultLambda()}});
    if (owner.getNumEnergyParameterDerivatives() > 0)
        result.addDerivative(owner.getLambdaName());
    return result;
}

double BufferedVdwForceImpl::getDispersionCorrection(OpenMM::ContextImpl& context) const {
    return boundary.periodic ? model.dispersion.at(readLambda(context)) / volumeOf(getCurrentBox(context)) : 0.0;
}

double BufferedVdwForceImpl::getCorrectionDerivative(OpenMM::ContextImpl& context) const {
    return boundary.periodic ? model.dispersion.alchemical / volumeOf(getCurrentBox(context)) : 0.0;
}

double BufferedVdwForceImpl::evaluate(OpenMM::ContextImpl& context, bool includeForces, bool includeEnergy) {
    const double energy = chooseKernel(context).execute(context, includeForces, includeEnergy, readLambda(context));
    if (!parameters.getDerivativeNames().empty())
        findKernel()->addDerivative(context, model.lambdaName, getCorrectionDerivative(context));
    return energy + getDispersionCorrection(context);
}

EnergyParts BufferedVdwForceImpl::getEnergyParts(OpenMM::ContextImpl& context) {
    requireReadyForQuery(context);
    return {{"vdw", chooseKernel(context).getEnergy(context, readLambda(context)) + getDispersionCorrection(context)}};
}

std::vector<double> BufferedVdwForceImpl::getEnergies(OpenMM::ContextImpl& context, const ParameterStates& states) {
    requireReadyForQuery(context);
    const std::vector<double> lambdas = states.collect([&] { return readLambda(context); });
    const auto numAlchemical =
        std::count_if(model.sites.begin(), model.sites.end(), [](const VdwSite& site) { return site.isAlchemical; });
    if (!states.varies(parameters.getNames()) || numAlchemical > MaxSitesOnHost || needsSupercell(context))
        return PolarForceImpl::getEnergies(context, states);

    // The kernel gives all other pairs. It takes the least lambda, at which overlaps cost the fewest digits.
    const auto least = std::min_element(lambdas.begin(), lambdas.end());
    const double whole = energyOrInfinity([&] { return getKernel<KernelType>().getEnergy(context, *least); });
    const std::vector<double> alchemical = VdwPairSums(model, {context, boundary.periodic}).sumAlchemical(lambdas);
    std::vector<double> energies = states.collect([&] { return getDispersionCorrection(context); });
    for (std::size_t k = 0; k < energies.size(); k++)
        energies[k] += whole + (alchemical[k] - alchemical[least - lambdas.begin()]);
    return energies;
}

std::vector<double> BufferedVdwForceImpl::sumPairsWith(OpenMM::ContextImpl& context, const std::vector<int>& particles,
                                                       const std::vector<bool>& isPartner) {
    requireKernel();
    requireReadyForQuery(context);
    if (needsSupercell(context))
        failBeyondHalfBox(VdwForceName, "The energy by atom or between groups", boundary);
    const double lambda = readLambda(context);
    std::vector<double> sums = VdwPairSums(model, {context, boundary.periodic}).sumWith(particles, isPartner, lambda);
    if (model.hasCorrection) {
        const std::vector<double> tails = sumDispersionWith(model, particles, isPartner, lambda);
        for (std::size_t i = 0; i < sums.size(); i++)
            sums[i] += tails[i] / volumeOf(getCurrentBox(context));
    }
    return sums;
}

std::vector<double> BufferedVdwForceImpl::getParticleEnergies(OpenMM::ContextImpl& context) {
    const std::vector<bool> all(model.sites.size(), true);
    std::vector<double> energies = sumPairsWith(context, listMarked(all), all);
    for (double& energy : energies)
        energy /= 2;
    return energies;
}

double BufferedVdwForceImpl::getInteractionEnergy(OpenMM::ContextImpl& context, const std::vector<int>& first,
                                                  const std::vector<int>& second) {
    const auto marks = markGroups(Validator(VdwForceName), first, second, model.sites.size());
    const int smaller = first.size() <= second.size() ? 0 : 1;
    const std::vector<double> sums = sumPairsWith(context, listMarked(marks[smaller]), marks[1 - smaller]);
    return std::accumulate(sums.begin(), sums.end(), 0.0);
}

Matrix3 BufferedVdwForceImpl::getVirial(OpenMM::ContextImpl& context) {
    requireReadyForQuery(context);
    Matrix3 virial = chooseKernel(context).getVirial(context, readLambda(context));
    if (boundary.periodic)
        for (int axis = 0; axis < 3; axis++)
            virial[axis][axis] += model.dispersionVirial.at(readLambda(context)) / volumeOf(getCurrentBox(context));
    return virial;
}

double BufferedVdwForceImpl::getDerivative(OpenMM::ContextImpl& context, const std::string& name) {
    requireReadyForQuery(context);
    parameters.findDerivative(name);
    return chooseKernel(context).getLambdaDerivative(context, readLambda(context)) + getCorrectionDerivative(context);
}

} // namespace OpenMMPolar
