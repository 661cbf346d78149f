#ifndef OPENMMPOLAR_MULTIPOLESITES_H_
#define OPENMMPOLAR_MULTIPOLESITES_H_

#include "Results.h"
#include "openmmpolar/internal/PredictorSchedule.h"

namespace OpenMMPolar {

/**
 * The sites: their parameters and dipole history in System order, and their state in sorted order. Runs the first
 * and the last stage of an evaluation (kernels/sites.cc), and the queries.
 */
class MultipoleSites {
public:
    static constexpr int SharesPerSite = 4;
    MultipoleSites(Device& device, SpatialOrder& order, Results& results, const MultipoleVariant& variant,
                   const Defines& defines);
    void upload(const MultipoleModel& model);

    /** Not for replay. A storeSlot of -1 leaves the history alone. */
    void enqueueBeginning(const PredictorSchedule::Plan& newPlan);
    void enqueuePreparation();
    void enqueueFinish(Wanted wanted);

    /** MOMENT_ARGS */
    KernelArgs momentArgs() { return programs[{}].pack(moments, momentsYz); }
    /** Reads an array of sorted real4 into System order. */
    std::vector<OpenMM::Vec3> download(DeviceArray& vectors, int set = 0);
    std::vector<double> computePotential(const std::vector<OpenMM::Vec3>& points);

private:
    Device& device;
    SpatialOrder& order;
    Results& results;
    bool isPolarizable;
    ResultPrograms programs;
    Program potentialProgram;
    DeviceArray frames, localMoments, localMomentsYz, particlePolarities, particleReaches, plan, pastDipoles,
        pastPositions, momentsYz;

public:
    DeviceArray moments, polarities, reaches;
    /// For each set. `sources` are the dipoles whose field a pass after the first computes.
    DeviceArray dipoles, residuals, sources;
    /// What the two spaces hand on: for each set, fields and (Extrapolated) Hessians; and for each site, a SiteSum.
    DeviceArray realField, reciprocalField, realHessians, reciprocalHessians, realSums, reciprocalSums;
    DeviceArray orderForces;
};

} // namespace OpenMMPolar

#endif
