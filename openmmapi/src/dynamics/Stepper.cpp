#include "openmmapi/src/dynamics/Stepper.h"
#include "openmm/CompoundIntegrator.h"
#include "openmm/internal/OSRngSeed.h"
#include "openmmapi/src/core/Constants.h"
#include "openmmapi/src/dynamics/Freezing.h"
#include "openmmapi/src/interop/privates/OpenMMPrivates.h"
#include <algorithm>
#include <cmath>
#include <utility>

namespace OpenMMPolar {

namespace {

/// The surrogates are fitted at the first step, again once a poor start has settled, and then at this interval of
/// steps.
constexpr std::uint64_t SettlingSteps = 256, FreezingInterval = 8192;

/** Announces an inner step to the plugin's forces inside other forces, for as long as it lives. */
class SubstepScope {
public:
    SubstepScope(OpenMM::ContextImpl& context, int index) : context(context) { announceSubstep(context, index); }
    SubstepScope(const SubstepScope&) = delete;
    SubstepScope& operator=(const SubstepScope&) = delete;
    ~SubstepScope() { announceSubstep(context, 0); }

private:
    OpenMM::ContextImpl& context;
};

} // namespace

Stepper::Stepper(OpenMM::ContextImpl& context, FastMotions motions, int seed)
    : motions(std::move(motions)), context(context),
      handle(context.getPlatform().createKernel(IntegratePolarLangevinStepKernel::Name(), context)),
      kernel(handle.getAs<IntegratePolarLangevinStepKernel>()) {
    memory.seed = static_cast<std::uint32_t>(seed != 0 ? seed : osrngseed());
}

void Stepper::restore(std::optional<Memory> stored) {
    if (stored)
        memory = std::move(*stored);
    hasSurrogates = hasForces = false;
}

void Stepper::run(const Settings& newSettings, int steps) {
    if (steps <= 0)
        return;
    requirePositions(Validator(IntegratorName), context);
    adopt(newSettings);
    // The minimizer, applyConstraints() and other integrators move the particles without notice.
    hasForces = hasForces && timeOfForces == context.getTime() && !kernel.haveMoved();
    while (steps > 0) {
        const int length = std::min({steps, longestFlight(), pacing.nextLength()});
        if (length < 2)
            step(false);
        steps -= length < 2 ? 1 : fly(length);
    }
    // A CustomIntegrator beside this one would go on with the forces that it has kept.
    if (dynamic_cast<const OpenMM::CompoundIntegrator*>(&context.getIntegrator()) != nullptr) {
        context.systemChanged();
        hasForces = true;
    }
}

void Stepper::adopt(const Settings& newSettings) {
    Levels newLevels(context, newSettings.integrationGroups, newSettings.slowGroups);
    const bool lacksSurrogate =
        newLevels.hasOtherNonbonded || (newSettings.substeps.middle == 1 && !newLevels.nonbonded.empty());
    requireBearableSlowForces(newSettings.stepSize, newSettings.integrationGroups & newSettings.slowGroups,
                              lacksSurrogate, motions);
    if (!(newLevels == levels)) {
        levels = std::move(newLevels);
        hasSurrogates = hasForces = false;
        kernel.forgetReplays();
    }
    const Substeps &before = settings.substeps, &after = newSettings.substeps;
    hasForces = hasForces && before.middle == after.middle && before.inner == after.inner;
    settings = newSettings;
}

int Stepper::longestFlight() {
    if (!hasForces || boxOfForces != getCurrentBox(context) || levels.needsSupercell(context) ||
        (usesSurrogates() && (!hasSurrogates || isFreezingDue())))
        return 0;
    const std::uint64_t taken = memory.stepsTaken;
    const std::uint64_t untilFreezing =
        taken < SettlingSteps ? SettlingSteps - taken : FreezingInterval - taken % FreezingInterval;
    const int onDevice = kernel.longestFlight(levels.numSlowKernels);
    if (onDevice < 2)
        return 0;
    const int length = std::min(onDevice, FlightPacing::quietSteps(context));
    return usesSurrogates() ? std::min(length, static_cast<int>(untilFreezing)) : length;
}

int Stepper::fly(int steps) {
    std::vector<Clock> ends;
    try {
        while (static_cast<int>(ends.size()) < steps) {
            step(true);
            ends.push_back({context.getTime(), context.getStepCount(), memory.stepsTaken});
        }
    } catch (...) {
        // A step before this one may have stalled, and then has the better error. A lost device has none.
        if (kernel.probeDevice())
            land(ends, static_cast<int>(ends.size()) + 1);
        throw;
    }
    return land(ends, steps);
}

int Stepper::land(const std::vector<Clock>& ends, int begun) {
    const bool hadForces = std::exchange(hasForces, false);
    const int enqueued = static_cast<int>(ends.size()), succeeded = kernel.land(enqueued);
    pacing.record(enqueued, succeeded);
    if (succeeded == enqueued) {
        hasForces = hadForces;
        return enqueued;
    }
    context.setTime(ends[succeeded].time);
    context.setStepCount(ends[succeeded].stepCount);
    memory.stepsTaken = ends[succeeded].stepsTaken;
    FlightPacing::rewind(context, begun - succeeded - 1);
    endStep();
    return succeeded + 1;
}

void Stepper::step(bool isInFlight) {
    const bool stateChanged = context.updateContextState();
    const bool isCurrent = std::exchange(hasForces, false) && !stateChanged && boxOfForces == getCurrentBox(context);
    followBox();
    const bool rebuilds = usesSurrogates() && (!hasSurrogates || isFreezingDue());
    if (rebuilds)
        prepareSurrogates();
    for (CalcValenceForceKernel* valence : levels.valence)
        valence->beginStep(context);
    kernel.beginStep(makeConstants(isInFlight));
    if (!isCurrent || rebuilds) {
        if (usesSurrogates())
            setControls();
        evaluateEnd(0.0);
    }

    if (levels.hasFastForces)
        takeInnerSteps();
    else
        kernel.replay(settings.substeps, [this] { takeInnerSteps(); });

    // The time advances first, so that a query after the step finds this evaluation to be that of its own instant.
    context.setTime(context.getTime() + settings.stepSize);
    context.setStepCount(context.getStepCount() + 1);
    memory.stepsTaken++;
    kernel.finishMoving();
    endStep();
}

void Stepper::followBox() {
    const double range = levels.needsSupercell(context) ? fitSurrogateRange(getCurrentBox(context)) : SurrogateRange;
    if (range == 0.0)
        requireBearableInSmallBox(settings.stepSize, motions);
    if (std::exchange(longestRange, range) == range)
        return;
    hasSurrogates = false;
    kernel.setSurrogates({});
    kernel.forgetReplays();
}

void Stepper::endStep() {
    evaluateEnd(0.5);
    hasForces = true;
    boxOfForces = getCurrentBox(context);
    timeOfForces = context.getTime();
}

StepConstants Stepper::makeConstants(bool isInFlight) const {
    const double h = settings.stepSize / settings.substeps.total();
    const double variance = -std::expm1(-2 * settings.friction * h) * GasConstant * settings.temperature;
    // With the Context's step count, a run that goes on from a State with the same seed does not repeat its noise.
    const auto low = [](auto count) { return static_cast<std::uint32_t>(count); };
    return {h,
            -std::expm1(-settings.friction * h),
            std::sqrt(variance),
            settings.constraintTolerance,
            {memory.seed, low(memory.stepsTaken >> 32), low(memory.stepsTaken), low(context.getStepCount())},
            isInFlight};
}

bool Stepper::isFreezingDue() const {
    return memory.stepsTaken == SettlingSteps || memory.stepsTaken % FreezingInterval == 0;
}

void Stepper::prepareSurrogates() {
    hasSurrogates = false;
    std::vector<std::vector<FrozenSite>> frozen = memory.frozenSites;
    frozen.resize(levels.nonbonded.size());
    std::vector<size_t> refrozen;
    for (size_t k = 0; k < frozen.size(); k++) {
        PolarizableMultipoleForceImpl* multipoles = levels.nonbonded[k].multipoles;
        if (multipoles == nullptr) {
            frozen[k].clear();
        } else if (const MultipoleModel& model = multipoles->getModel();
                   isFreezingDue() || frozen[k].size() != model.sites.size()) {
            // The dipoles must be those of a step's solve, whichever solves queries have made since.
            if (refrozen.empty())
                levels.evaluateSlowForces(context);
            frozen[k] =
                freezeDipoles(model, {context, model.boundary.periodic}, multipoles->getDipoles(context).induced);
            refrozen.push_back(k);
        }
    }
    setSurrogates(frozen);
    // With several surrogates, the first that has both parts takes over the whole mean.
    const auto pusher =
        std::find_if(refrozen.begin(), refrozen.end(), [&](size_t k) { return levels.nonbonded[k].vdw != nullptr; });
    if (pusher != refrozen.end()) {
        const auto& [multipoles, vdw] = levels.nonbonded[*pusher];
        freezePushes(context.getSystem(), multipoles->getModel(), vdw->getModel(),
                     {context, vdw->getModel().boundary.periodic}, computeOuterForces(), frozen[*pusher]);
        setSurrogates(frozen);
    }
    memory.frozenSites = std::move(frozen);
    hasSurrogates = true;
}

void Stepper::setSurrogates(const std::vector<std::vector<FrozenSite>>& frozen) {
    std::vector<SurrogateModel> models;
    for (const auto& [multipoles, vdw] : levels.nonbonded)
        models.push_back(createSurrogateModel(multipoles != nullptr ? &multipoles->getModel() : nullptr,
                                              frozen[models.size()], vdw != nullptr ? &vdw->getModel() : nullptr,
                                              longestRange));
    kernel.setSurrogates(std::move(models));
    kernel.forgetReplays();
}

void Stepper::setControls() {
    std::vector<SurrogateControls> controls;
    for (const auto& [multipoles, vdw] : levels.nonbonded)
        controls.push_back({multipoles != nullptr ? multipoles->getControls(context) : MultipoleControls(),
                            vdw != nullptr ? vdw->readLambda(context) : 1.0});
    kernel.setControls(controls);
}

std::vector<OpenMM::Vec3> Stepper::computeOuterForces() {
    setControls();
    kernel.besideSurrogates([this] { levels.evaluateSlowForces(context); });
    kernel.addSurrogateForces(-1.0, true);
    std::vector<OpenMM::Vec3> forces;
    context.getForces(forces);
    return forces;
}

void Stepper::takeInnerSteps() {
    const auto [middle, inner] = settings.substeps;
    kernel.advance({0.0, true, false, 0.5, 0});
    for (int index = 1; index < middle * inner; index++) {
        const SubstepScope scope(context, index);
        evaluateAndAdvance(index % inner == 0 ? inner : 0, false, {1.0, false, true, 1.0, index});
    }
}

void Stepper::evaluateEnd(double kick) {
    if (usesSurrogates())
        kernel.besideSurrogates([this] { levels.evaluateSlowForces(context); });
    else
        levels.evaluateSlowForces(context);
    const auto addInnerForces = [&] {
        const auto [middle, inner] = settings.substeps;
        kernel.advance({1.0 * middle * inner, false});
        evaluateAndAdvance(inner * (1 - middle), true, {1.0, true, true, kick});
    };
    if (levels.hasFastForces)
        addInnerForces();
    else
        kernel.runBackToBack(addInnerForces);
}

void Stepper::evaluateAndAdvance(double surrogateWeight, bool isEnd, Advance advance) {
    if (levels.hasFastForces) {
        levels.evaluateFastForces(context);
        kernel.advance({1.0, std::exchange(advance.keepsTotal, true)});
    }
    for (CalcValenceForceKernel* valence : levels.valence)
        valence->addStepForces(context);
    if (usesSurrogates() && surrogateWeight != 0.0)
        kernel.addSurrogateForces(surrogateWeight, isEnd);
    kernel.advance(advance);
}

} // namespace OpenMMPolar
