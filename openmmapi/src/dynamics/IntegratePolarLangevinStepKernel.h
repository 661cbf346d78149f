#ifndef OPENMMPOLAR_INTEGRATEPOLARLANGEVINSTEPKERNEL_H_
#define OPENMMPOLAR_INTEGRATEPOLARLANGEVINSTEPKERNEL_H_

#include "openmmapi/src/dynamics/Substeps.h"
#include "openmmapi/src/dynamics/SurrogateModel.h"
#include "openmmapi/src/forces/KernelFactory.h"
#include <cstdint>
#include <functional>

namespace OpenMMPolar {

/** What all the inner steps of one step share. */
struct StepConstants {
    double innerStep = 0.0; ///< h, in ps
    /// The thermostat is v -> v - loss v + noise xi/sqrt(m), with xi normal. noise is in sqrt(kJ/mol).
    double loss = 0.0, noise = 0.0;
    double constraintTolerance = 0.0;
    /// The key and the last two words of the counter of a NoiseIndex. The first two are the particle and the inner
    /// step.
    std::array<std::uint32_t, 4> noiseIndex{};
    bool isInFlight = false; ///< see longestFlight()
};

/** One pass over the particles, in the order of the members. It leaves the Context's forces zero. */
struct Advance {
    /// The total force becomes weight times the Context's, plus the last total if that is kept.
    double weight = 0.0;
    bool keepsTotal = true;
    /// Whether the Context's forces on virtual sites have yet to be passed on to their parents.
    bool distributes = false;
    /// The velocities gain this many inner steps' worth of the total force, and are constrained.
    double kick = 0.0;
    /// Unless negative, the number of an inner step: half a drift, the thermostat, half a drift, and the constraints.
    int drift = -1;
};

/** The parts of a PolarLangevinIntegrator's step on one platform. Stepper puts them in order. */
class IntegratePolarLangevinStepKernel : public PolarKernel {
public:
    static std::string Name() { return StepKernelName; }
    using PolarKernel::PolarKernel;

    virtual void setSurrogates(std::vector<SurrogateModel> models) = 0;
    /** One for each model. They come before the first evaluation, and again when they may have changed. */
    virtual void setControls(const std::vector<SurrogateControls>& controls) = 0;
    virtual void beginStep(const StepConstants& constants) = 0;
    virtual void advance(const Advance& what) = 0;
    /**
     * Runs a function that calls only advance(), addSurrogateForces() and the valence kernels. It does the same
     * whenever the substeps are the same, until forgetReplays(), so a platform may replay it.
     */
    virtual void replay(Substeps /*substeps*/, const std::function<void()>& innerSteps) { innerSteps(); }
    virtual void forgetReplays() {}
    /** Runs a function of the same kind, but which may differ from call to call. A platform may keep its threads awake.
     */
    virtual void runBackToBack(const std::function<void()>& calls) { calls(); }
    /** The positions are those of the step's end. */
    virtual void finishMoving() {}

    /** Evaluates the slow forces at either end of a step. A platform may compute the surrogates beside them. */
    virtual void besideSurrogates(const std::function<void()>& slowForces) { slowForces(); }
    /** Adds weight times their forces to the Context's. At an end, besideSurrogates() has seen these positions. */
    virtual void addSurrogateForces(double weight, bool isEnd) = 0;

    /**
     * The steps that may now be enqueued without a wait for the device, with this many nonbonded forces. land() must
     * follow them before anything else happens.
     */
    virtual int longestFlight(int /*numForces*/) { return 0; }
    /**
     * Waits for the steps in flight, and returns how many have succeeded. If that is not all, the next has moved the
     * particles, but its slow forces must be evaluated again.
     */
    virtual int land(int enqueued) { return enqueued; }

    /** Whether any position differs from that in the last advance() that neither drifted nor had a weight of 0. */
    virtual bool haveMoved() = 0;
    /** In kJ/mol. */
    virtual double computeKineticEnergy() = 0;
};

} // namespace OpenMMPolar

#endif
