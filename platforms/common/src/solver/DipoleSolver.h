#ifndef OPENMMPOLAR_COMMON_DIPOLESOLVER_H_
#define OPENMMPOLAR_COMMON_DIPOLESOLVER_H_

#include "openmmapi/src/electrostatics/model/MultipoleModel.h"
#include "runtime/Program.h"
#include "solver/InducedDipoles.h"

namespace OpenMMPolar {

/** Turns the field of each pass into induced dipoles. It never waits for the device. */
class DipoleSolver {
public:
    DipoleSolver() = default;
    DipoleSolver(const DipoleSolver&) = delete;
    DipoleSolver& operator=(const DipoleSolver&) = delete;
    virtual ~DipoleSolver() = default;

    /** The InducedDipoles must have this model's series weights already. */
    virtual void upload(const MultipoleModel& model) = 0;
    /** Sets the sources of a pass after the first. */
    virtual void enqueueSources(int /*pass*/) {}
    /** Takes in the field of a pass. */
    virtual void enqueueUpdate(int pass) = 0;
    /** Any forces beyond those at fixed dipoles. */
    virtual void enqueueForces() {}
};

} // namespace OpenMMPolar

#endif
