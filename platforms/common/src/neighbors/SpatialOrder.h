#ifndef OPENMMPOLAR_COMMON_SPATIALORDER_H_
#define OPENMMPOLAR_COMMON_SPATIALORDER_H_

#include "neighbors/VerletList.h"
#include "openmmapi/src/core/Geometry.h"
#include "runtime/DeviceStruct.h"
#include "runtime/Program.h"
#include "runtime/Scheduling.h"
#include <optional>

namespace OpenMMPolar {

/** The box of the Context now. */
PeriodicBox currentBox(const OpenMM::ComputeContext& context);

/**
 * The atoms in the plugin's own order, sorted into cells if there is a box (sort.cc). All forces search
 * one Verlet list, which is built with the order and kept as long. Kernels find OpenMM's slots through contextSlots, so
 * OpenMM may reorder its atoms as it likes.
 */
class SpatialOrder {
public:
    SpatialOrder(Device& device, bool periodic);

    bool isPeriodic() const { return periodic; }
    /** The shape that kernels must handle for the current box. */
    BoxShape shape() const;
    /** The atoms within this distance of one, at the mean density; all of them without a box. */
    double expectedNeighbors(double distance) const;

    /** The positions may have changed. */
    void invalidate() { isCurrent = false; }
    /** What an evaluation is for. An integrator may keep the forces that someone else has asked for. */
    enum Purpose { Query, Forces, Step };
    static Purpose purposeOf(bool wantsForces, bool isStep) { return isStep ? Step : wantsForces ? Forces : Query; }
    /** Enqueues what brings the order and the list up to date. */
    void update(Purpose purpose = Query);
    /** The part of that which lets kernels read OpenMM's positions. The cells then mean nothing until the next sort. */
    void updateBox();
    long long numSorts() const { return sorts; }
    /** Makes sure that kernels can undo OpenMM's wrapping of the positions. Returns whether they could not yet. */
    bool updateUnwrapping();
    /** CONTEXT_ARGS */
    KernelArgs contextArgs();
    /** ORDER_ARGS */
    KernelArgs args() { return kernelArgs(device.numAtomsArg(), box.array, positions, sortedIndex); }

private:
    double chooseSkin() const;
    void uploadBox();
    bool alwaysUnwraps() const;
    Workload rankingWork() const;
    void enqueueSort(bool hasAnchors, bool isStep);

    Device& device;
    bool periodic;
    int maxRows, maxCells, numRows = 1;
    bool isCurrent = false, isUploaded = false;
    double skin = 0.0;                       ///< nm
    std::optional<PeriodicBox> boxOfAnchors; ///< empty before the first step
    double timeOfAnchors = 0.0;              ///< ps; when they last could have moved
    long long sorts = 0;
    PeriodicBox uploadedBox{}, unwrappedBox{};
    std::vector<OpenMM::mm_int4> uploadedOffsets;
    Program program;
    GraphCache graphs;
    DeviceArray unwrapping, current, anchors, unsorted, rowSizes, arrivals, keys;

public:
    DeviceStruct box;
    DeviceArray loaded, positions, sortedIndex, rowStarts, contextSlots, origin;
    DeviceArray sortedAt, cellStarts, sortState;
    VerletList neighbors;
};

} // namespace OpenMMPolar

#endif
