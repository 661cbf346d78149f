#ifndef OPENMMPOLAR_COMMON_REALSPACE_H_
#define OPENMMPOLAR_COMMON_REALSPACE_H_

#include "electrostatics/sites/MultipoleSites.h"
#include "neighbors/PartnerTable.h"

namespace OpenMMPolar {

/** The pair lists, and every pass over them. */
class RealSpace {
public:
    RealSpace(Device& device, SpatialOrder& order, MultipoleSites& sites, Results& results, const MultipoleModel& model,
              const MultipoleVariant& variant, const Defines& defines);
    void upload(const MultipoleModel& model);
    /** Makes room for the rows that did not fit. */
    void grow(const Status& status);

    void enqueueLists();
    /** See hasAllSources() for whose field a pass gives. */
    void enqueueField(int pass);
    /** result = residuals + weight N source, with source and result in bfloat16 */
    void enqueueNearField(DeviceArray& source, double weight, DeviceArray& result, int pass);
    void enqueueForces(Outputs wanted);

private:
    void setCapacities(double far, double near);
    KernelArgs listArgs();
    KernelArgs pairArgs();
    Workload work(int numLanes) const;

    Device& device;
    SpatialOrder& order;
    MultipoleSites& sites;
    Results& results;
    bool keepsCouplings;
    double cutoff = 0.0, beta = 0.0;
    double expectedFar = 0.0, expectedNear = 0.0; ///< the longest rows, without the margin
    int farCapacity = 0, nearCapacity = 0, numTholeTypes = 1;
    Program listProgram, fieldProgram, nearProgram;
    ResultPrograms forcePrograms;
    PartnerTable scaledPairs;
    DeviceArray scales, pairTholes, farLists, nearLists, listLengths, couplings;
};

} // namespace OpenMMPolar

#endif
