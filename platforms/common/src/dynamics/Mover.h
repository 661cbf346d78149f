#ifndef OPENMMPOLAR_COMMON_MOVER_H_
#define OPENMMPOLAR_COMMON_MOVER_H_

#include "evaluation/Flight.h"
#include "openmmapi/src/dynamics/IntegratePolarLangevinStepKernel.h"
#include "runtime/DeviceStruct.h"
#include "runtime/Program.h"

namespace OpenMMPolar {

/** Moves OpenMM's particles (advance.cc), with its constraints and virtual sites. See IntegratePolarLangevinStepKernel.
 */
class Mover {
public:
    Mover(Device& device, Flight& flight);

    /** OpenMM's constraints may wait for the device, and its virtual sites take the box by value. */
    bool canBeReplayed() const { return !isConstrained && !hasVirtualSites; }
    void enqueueBeginning(const StepConstants& values);
    void enqueueAdvance(const Advance& what);
    /** Gives back the velocities with which a flight has stalled. */
    void enqueueRecall();
    bool haveMoved();

private:
    KernelArgs stateArgs();
    KernelArgs moveArgs();
    KernelArg particlesArg();
    void launchAdvance(const Advance& what);

    Device& device;
    Flight& flight;
    const bool isConstrained, hasVirtualSites;
    double tolerance = 0.0;
    int numChecks = 0;
    Program program;
    DeviceStruct constants;
    DeviceArray total, evaluatedAt, freeMoves, lastMoved;
    std::unique_ptr<Backend::Readback> readback;
};

} // namespace OpenMMPolar

#endif
