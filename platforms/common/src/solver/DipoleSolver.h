#ifndef OPENMMPOLAR_COMMON_DIPOLESOLVER_H_
#define OPENMMPOLAR_COMMON_DIPOLESOLVER_H_

#include "openmmapi/src/electrostatics/model/MultipoleModel.h"
#include "runtime/Program.h"
#include "solver/InducedDipoles.h"
#include "solver/PassForecast.h"

namespace OpenMMPolar {

/** Turns the field of each pass into induced dipoles. It never waits for the device. */
class DipoleSolver {
public:
    DipoleSolver() = default;
    DipoleSolver(const DipoleSolver&) = delete;
    DipoleSolver& operator=(const DipoleSolver&) = delete;
    virtual ~DipoleSolver() = default;

    /** The InducedDipoles must have this model's series weights already. */
    virtual void upload(const MultipoleModel& /*model*/) {}
    /** Lets a solve go on that has run out of passes. With a margin of 0, it takes no more shortcuts. */
    virtual void enqueueResumption(double /*margin*/) {}
    /** Sets the sources of a pass after the first, or takes the last step in its place. */
    virtual void enqueueSources(int /*pass*/) {}
    /** Takes in the field of a pass. The solve pauses if the one that it wants next is not among those enqueued. */
    virtual void enqueueUpdate(int pass, const Passes& enqueued) = 0;
    /** Any forces beyond those at fixed dipoles. */
    virtual void enqueueForces() {}
};

} // namespace OpenMMPolar

#endif
