#ifndef OPENMMPOLAR_COMMON_DIISSOLVER_H_
#define OPENMMPOLAR_COMMON_DIISSOLVER_H_

#include "solver/DipoleSolver.h"
#include "solver/Preconditioner.h"

namespace OpenMMPolar {

/** Mutual polarization, by preconditioned DIIS (diis.cc). */
class DiisSolver : public DipoleSolver {
public:
    /** `controls` holds the external field, and the status the target. */
    DiisSolver(Device& device, InducedDipoles& induced, PairLists& lists, DeviceArray& controls, DeviceArray& status,
               const Defines& defines);

    void enqueueResumption(double margin) override;
    void enqueueSources(int pass) override { preconditioner.enqueue(packedResiduals, pass); }
    void enqueueUpdate(int pass, const Passes& enqueued) override;

private:
    Device& device;
    InducedDipoles& induced;
    DeviceArray &controls, &status;
    int blocksPerSet;
    Program program;
    Preconditioner preconditioner;
    DeviceArray packedResiduals, pastDirections, pastChanges, blockProducts, inverseNorms;
};

} // namespace OpenMMPolar

#endif
