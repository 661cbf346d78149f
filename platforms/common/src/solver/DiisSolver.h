#ifndef OPENMMPOLAR_COMMON_DIISSOLVER_H_
#define OPENMMPOLAR_COMMON_DIISSOLVER_H_

#include "solver/DipoleSolver.h"
#include "solver/Preconditioner.h"

namespace OpenMMPolar {

/** Mutual polarization, by preconditioned DIIS (diis.cc). */
class DiisSolver : public DipoleSolver {
public:
    /** `controls` holds the external field. */
    DiisSolver(Device& device, InducedDipoles& induced, PairLists& lists, DeviceArray& controls, DeviceArray& status,
               const Defines& defines);

    void upload(const MultipoleModel& model) override;
    void enqueueSources(int pass) override { preconditioner.enqueue(packedResiduals, pass); }
    void enqueueUpdate(int pass) override;

private:
    Device& device;
    InducedDipoles& induced;
    DeviceArray &controls, &status;
    int blocksPerSet;
    double target2 = 0.0; ///< (e nm)^2
    Program program;
    Preconditioner preconditioner;
    DeviceArray packedResiduals, pastDirections, pastChanges, blockProducts, inverseNorms;
};

} // namespace OpenMMPolar

#endif
