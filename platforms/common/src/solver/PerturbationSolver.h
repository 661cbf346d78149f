#ifndef OPENMMPOLAR_COMMON_PERTURBATIONSOLVER_H_
#define OPENMMPOLAR_COMMON_PERTURBATIONSOLVER_H_

#include "solver/DipoleSolver.h"

namespace OpenMMPolar {

/** Direct and Extrapolated polarization (perturbation.cc). */
class PerturbationSolver : public DipoleSolver {
public:
    /** `controls` holds the external field. */
    PerturbationSolver(Device& device, InducedDipoles& induced, DeviceArray& controls, DeviceArray& status,
                       bool isExtrapolated, const Defines& defines)
        : device(device), induced(induced), controls(controls), status(status), isExtrapolated(isExtrapolated),
          program(device, "solver/perturbation.cc", defines), orderHessians(device, "orderHessians", Types::Real4, 0) {}

    void upload(const MultipoleModel& /*model*/) override {
        orderHessians.resize(2 * induced.numVectors() * induced.numCouplings());
    }

    void enqueueUpdate(int pass, const Passes& /*enqueued*/) override {
        program.launch("addOrder", induced.numVectors(), device.numAtomsArg(), named("order", pass),
                       named("numOrders", induced.numOrders()), induced.orderWeights, induced.fieldArgs(),
                       induced.realHessians, induced.longRangeHessians, induced.polarizabilities, controls,
                       induced.dipoles, named("newestOrder", induced.sources), induced.orderFields, orderHessians,
                       status);
    }

    void enqueueForces() override {
        if (isExtrapolated)
            program.launch("computeOrderForces", device.numAtoms(), device.numAtomsArg(),
                           named("numOrders", induced.numOrders()), induced.orderWeights, induced.orderFields,
                           orderHessians, induced.polarizabilities, induced.orderForces);
    }

private:
    Device& device;
    InducedDipoles& induced;
    DeviceArray &controls, &status;
    bool isExtrapolated;
    Program program;
    DeviceArray orderHessians;
};

} // namespace OpenMMPolar

#endif
