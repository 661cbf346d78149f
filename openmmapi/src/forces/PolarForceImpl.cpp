#include "openmmapi/src/forces/PolarForceImpl.h"
#include "openmm/CompoundIntegrator.h"
#include "openmm/CustomIntegrator.h"
#include "openmm/Force.h"
#include "openmmapi/src/core/Failures.h"
#include "openmmapi/src/core/PeriodicBox.h"
#include "openmmapi/src/core/Validation.h"
#include "openmmapi/src/interop/privates/OpenMMPrivates.h"
#include "openmmpolar/EnergyOnly.h"
#include "openmmpolar/Minimization.h"
#include <mutex>
#include <set>
#include <utility>

namespace OpenMMPolar {

namespace {

struct Registry {
    std::mutex mutex;
    std::set<PolarKernel*> kernels;
};

/** Never destroyed, because a Context may outlive this library's static objects. */
Registry& getRegistry() {
    static auto* registry = new Registry;
    return *registry;
}

/** Only a CustomIntegrator, such as an MTS one, has sub-steps that it does not announce. */
bool isCustom(const OpenMM::Integrator& integrator) {
    if (const auto* compound = dynamic_cast<const OpenMM::CompoundIntegrator*>(&integrator))
        return isCustom(compound->getIntegrator(compound->getCurrentIntegrator()));
    return dynamic_cast<const OpenMM::CustomIntegrator*>(&integrator) != nullptr;
}

} // namespace

PolarForceImpl::PolarForceImpl(const char* forceName, std::string kernelName)
    : parameters(forceName), forceName(forceName), kernelName(std::move(kernelName)) {}

PolarForceImpl::~PolarForceImpl() {
    const std::lock_guard lock(getRegistry().mutex);
    getRegistry().kernels.erase(activeKernel);
}

void PolarForceImpl::createKernel(OpenMM::ContextImpl& context, const Boundary& ofModel,
                                  const std::function<void(PolarKernel&)>& setModel) {
    OpenMM::Kernel created = context.getPlatform().createKernel(kernelName, context);
    setModel(created.getAs<PolarKernel>());
    parameters = readParameters();
    numParticles = context.getSystem().getNumParticles();
    boundary = ofModel;
    kernel = created;
    activeKernel = &kernel.getAs<PolarKernel>();
    const std::lock_guard lock(getRegistry().mutex);
    getRegistry().kernels.insert(activeKernel);
}

std::vector<PolarKernel*> PolarForceImpl::listKernels() const {
    return std::vector<PolarKernel*>(activeKernel != nullptr ? 1 : 0, activeKernel);
}

void PolarForceImpl::probeAll() noexcept {
    const std::lock_guard lock(getRegistry().mutex);
    for (PolarKernel* live : getRegistry().kernels)
        live->probeDevice();
}

void PolarForceImpl::updateContextState(OpenMM::ContextImpl& context, bool& /*forcesInvalid*/) {
    if (std::exchange(stepTime, context.getTime()) != context.getTime())
        evaluationsInStep = 0;
}

void PolarForceImpl::followStep(OpenMM::ContextImpl& context, bool forcesOnly) {
    if (stepTime != context.getTime())
        stepTime.reset();
    activeKernel->isStep = (stepTime || isSelected.has_value()) && forcesOnly;
    if (isCustom(context.getIntegrator()))
        activeKernel->setSubstep(activeKernel->isStep ? evaluationsInStep++ : 0);
}

ForceLimit::Use PolarForceImpl::judgeForces(OpenMM::ContextImpl& context, bool includeForces,
                                            bool includeEnergy) const {
    if (!includeForces)
        return ForceLimit::Unused;
    if (EnergyOnlyScope::isActive())
        return isCustom(context.getIntegrator()) || activeKernel->mayBeInner(context) ? ForceLimit::Kept
                                                                                      : ForceLimit::Unused;
    // An inner Context is always asked for its energy, and a leapfrog integrator's step never is.
    const bool mayBeUnused = activeKernel->mayBeInner(context) ||
                             (activeKernel->holdsLargeForces() && needsForcesForEnergy(context.getIntegrator()) &&
                              !isCustom(context.getIntegrator()));
    return includeEnergy && mayBeUnused ? ForceLimit::Unknown : ForceLimit::Used;
}

double PolarForceImpl::calcForcesAndEnergy(OpenMM::ContextImpl& context, bool includeForces, bool includeEnergy,
                                           int groups) {
    wantedGroups = static_cast<unsigned>(isSelected ? context.getIntegrator().getIntegrationForceGroups() : groups);
    if (!isSelected.value_or((wantedGroups & getGroups()) != 0))
        return 0.0;
    requireUsableBox(context);
    requireKernel();
    includeForces = includeForces && !ParameterStates::isActive();
    followStep(context, includeForces && !includeEnergy && !EnergyOnlyScope::isActive());
    try {
        activeKernel->forceLimit.begin(context, judgeForces(context, includeForces, includeEnergy));
        return evaluate(context, includeForces, includeEnergy);
    } catch (const StructureError&) {
        if (!MinimizationScope::isActive())
            throw;
        return MinimizationScope::RejectedEnergy;
    }
}

std::vector<double> PolarForceImpl::getEnergies(OpenMM::ContextImpl& context, const ParameterStates& states) {
    return states.evaluate(parameters.getNames(), [&] {
        double sum = 0.0;
        for (const auto& [name, energy] : getEnergyParts(context))
            sum += energy;
        return sum;
    });
}

void PolarForceImpl::requireKernel() const {
    if (activeKernel == nullptr)
        Validator(forceName).fail("the Context's last reinitialize() failed. Mend the error that it reported, and "
                                  "call reinitialize() again.");
}

void PolarForceImpl::requireUsableBox(OpenMM::ContextImpl& context) const {
    if (boundary.periodic)
        requireBoxFitsCutoff(forceName, getCurrentBox(context), boundary);
}

bool PolarForceImpl::needsSupercell(OpenMM::ContextImpl& context) const {
    return boundary.allImages && boundary.cutoff > longestCutoffIn(getCurrentBox(context));
}

void PolarForceImpl::requireReadyForQuery(OpenMM::ContextImpl& context) const {
    requirePositions(Validator(forceName), context);
    requireUsableBox(context);
}

void PolarForceImpl::requireUpdatable(int newNumParticles) const {
    requireKernel();
    const Validator validator(forceName);
    if (newNumParticles != numParticles)
        validator.fail("the number of particles has changed from ", numParticles, " to ", newNumParticles,
                       Reinitialize);
    if (getOwner().usesPeriodicBoundaryConditions() != boundary.periodic)
        validator.fail("the nonbonded method has changed", Reinitialize);
}

void PolarForceImpl::requireSameMethod(const Boundary& changed) const {
    const Validator validator(forceName);
    if (changed.hasCutoff() != boundary.hasCutoff() || changed.longRange != boundary.longRange)
        validator.fail("the nonbonded method has changed", Reinitialize);
    if (changed.allImages != boundary.allImages)
        validator.fail("the use of all images has changed", Reinitialize);
    if (changed.cutsScaledPairs != boundary.cutsScaledPairs)
        validator.fail("the scaling of distant pairs has changed", Reinitialize);
}

void requirePositions(const Validator& validator, OpenMM::ContextImpl& context) {
    if (!hasPositions(context))
        validator.fail("particle positions have not been set. Call Context.setPositions() first.");
}

void announceSubstep(OpenMM::ContextImpl& context, int index) {
    for (OpenMM::ForceImpl* impl : context.getForceImpls())
        if (const auto* ours = dynamic_cast<PolarForceImpl*>(impl); ours != nullptr && ours->findKernel() != nullptr)
            ours->findKernel()->setSubstep(index);
    for (OpenMM::Context* inner : getInnerContexts(context))
        announceSubstep(getImplOf(*inner), index);
}

} // namespace OpenMMPolar
