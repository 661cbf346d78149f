#ifndef OPENMMPOLAR_COMMON_PAIRSUM_H_
#define OPENMMPOLAR_COMMON_PAIRSUM_H_

#include "evaluation/Results.h"
#include "neighbors/PartnerTable.h"
#include "openmmapi/src/core/Boundary.h"
#include "openmmapi/src/vdw/VdwModel.h"

namespace OpenMMPolar {

/** The search for pairs, with a function of the distance that a program supplies; see pairSum.cc. */
class PairSum {
public:
    /** The kernel's name is the program's PAIR_SUM_KERNEL. Its sums go to the totals and the results. */
    PairSum(Device& device, SpatialOrder& order, Totals& totals, Results& results, std::string kernel);
    /** Takes each particle's exclusions, sorted. The boundary must be of the program's variant. */
    void upload(const Boundary& newBoundary, const std::vector<std::vector<int>>& excluded);
    Workload work() const;

    /** This comes first, and is not for replay. */
    void enqueueBeginning(Program& program, const SoftCore& factors);
    /** PLACE_ARGS, for the program's kernel that comes next. */
    KernelArgs placeArgs();
    void enqueueSum(Program& program, const KernelArgs& functionArgs);

private:
    Device& device;
    SpatialOrder& order;
    Totals& totals;
    Results& results;
    std::string kernel;
    Boundary boundary;
    PartnerTable exclusions;
    DeviceArray softCore, sites;
};

} // namespace OpenMMPolar

#endif
