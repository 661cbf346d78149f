#ifndef OPENMMPOLAR_COMMON_DIPOLESOLVER_H_
#define OPENMMPOLAR_COMMON_DIPOLESOLVER_H_

#include "electrostatics/terms/RealSpace.h"

namespace OpenMMPolar {

/** Turns the field of each pass into induced dipoles. It never waits for the device. */
class DipoleSolver {
public:
    /** Null if the variant has no dipoles to find. */
    static std::unique_ptr<DipoleSolver> create(Device& device, MultipoleSites& sites, RealSpace& realSpace,
                                                Results& results, const MultipoleVariant& variant,
                                                const Defines& defines);
    DipoleSolver() = default;
    DipoleSolver(const DipoleSolver&) = delete;
    DipoleSolver& operator=(const DipoleSolver&) = delete;
    virtual ~DipoleSolver() = default;

    /** The sites must have this model already. */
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
