#ifndef OPENMMPOLAR_COMMON_SURROGATE_H_
#define OPENMMPOLAR_COMMON_SURROGATE_H_

#include "electrostatics/sites/MultipoleParameters.h"
#include "evaluation/Flight.h"
#include "neighbors/PartnerTable.h"
#include "neighbors/SpatialOrder.h"
#include "openmmapi/src/dynamics/SurrogateModel.h"
#include "pairs/VdwParameters.h"
#include <optional>

namespace OpenMMPolar {

/** Evaluates a SurrogateModel (surrogate.cc), with a pair list that lasts for one step. */
class Surrogate {
public:
    Surrogate(Device& device, SpatialOrder& order, Flight& flight, SurrogateModel newModel);

    void setControls(const SurrogateControls& newControls);
    /** Makes the kernels suit the box. Returns whether that has changed their launches. */
    bool suitBox();

    /** At either end of a step: lists the pairs of the spatial order, which must be current, and sums over them. */
    void enqueueListAndSums();
    /** Waits for that list. If it did not fit, this makes room and returns false. Not in a flight. */
    bool confirmList();
    /** Within a step: sums over the listed pairs at the Context's positions. */
    void enqueueSums();
    /** Adds weight times the forces of the last sums to the Context's. */
    void enqueueForces(double weight);

    SpatialOrder& order;

private:
    void uploadPartners();
    void setCapacity(double longestRow);
    KernelArgs orderArgs() { return kernelArgs(device.numAtomsArg(), order.box.array, positions, sortedIndex); }
    Workload work(int numLanes) const;
    void enqueuePairs();

    Device& device;
    Flight& flight;
    const SurrogateModel model;
    const VerletList::Reach reach;
    std::optional<SurrogateControls> controls;
    BoxShape shape = BoxShape::None;
    int capacity = 0;
    std::optional<Program> listProgram, program;
    MultipoleParameters multipoles;
    VdwParameters vdw;
    PartnerTable partners;
    DeviceArray classScales, pushes, softCore, rows, rowLengths, longest;
    DeviceArray positions, sortedIndex, contextSlots, places, sites, vdwScales, sums;
    std::unique_ptr<Backend::Readback> readback;
};

} // namespace OpenMMPolar

#endif
