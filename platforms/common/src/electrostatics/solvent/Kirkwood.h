#ifndef OPENMMPOLAR_COMMON_KIRKWOOD_H_
#define OPENMMPOLAR_COMMON_KIRKWOOD_H_

#include "electrostatics/sites/MultipoleSites.h"
#include "electrostatics/terms/LongRangeTerm.h"

namespace OpenMMPolar {

/** Generalized Kirkwood solvent (bornRadii.cc and kirkwood.cc). It adds nothing to Hessians or the virial. */
class Kirkwood : public LongRangeTerm {
public:
    Kirkwood(Device& device, SpatialOrder& order, MultipoleSites& sites, DeviceArray& status, const Defines& defines);

    void upload(const MultipoleModel& model) override;
    void enqueuePreparation() override;
    void enqueueField(int pass, const Passes& enqueued) override;
    void enqueueForces(Outputs wanted) override;

private:
    /** BORN_ARGS */
    KernelArgs bornArgs() { return kernelArgs(order.args(), descreenRecords, neckPlaces, necks, bornRadii); }
    /** KIRKWOOD_ARGS */
    KernelArgs pairArgs();
    Workload work(int numLanes) const { return {device.numAtoms(), numLanes, 1.0 * device.numAtoms()}; }
    Device& device;
    SpatialOrder& order;
    MultipoleSites& sites;
    DeviceArray& status;
    Program bornProgram;
    ResultPrograms programs;
    DeviceArray solventSettings, descreenRecords, radiiAndWeights, neckPlaces, necks;
    DeviceArray bornRadii, byIntegral, orderPairs;
};

} // namespace OpenMMPolar

#endif
