#ifndef OPENMMPOLAR_COMMON_REALSPACE_H_
#define OPENMMPOLAR_COMMON_REALSPACE_H_

#include "electrostatics/sites/MultipoleSites.h"
#include "neighbors/PairLists.h"

namespace OpenMMPolar {

/** Every pass over the pair lists, with the model's pair physics. */
class RealSpace {
public:
    RealSpace(Device& device, PairLists& lists, MultipoleSites& sites, DeviceArray& status, const Defines& defines);
    void upload(const MultipoleModel& model) { beta = model.ewaldAlpha; }

    /** See hasAllSources() for whose field a pass gives. Pass 0 also fills the lists' couplings. */
    void enqueueField(int pass);
    void enqueueForces(Outputs wanted);

private:
    /** LOOP_ARGS */
    KernelArgs loopArgs();

    Device& device;
    PairLists& lists;
    MultipoleSites& sites;
    DeviceArray& status;
    double beta = 0.0;
    Program fieldProgram;
    ResultPrograms forcePrograms;
};

} // namespace OpenMMPolar

#endif
