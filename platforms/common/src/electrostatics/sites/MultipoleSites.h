#ifndef OPENMMPOLAR_COMMON_MULTIPOLESITES_H_
#define OPENMMPOLAR_COMMON_MULTIPOLESITES_H_

#include "electrostatics/sites/MultipoleParameters.h"
#include "evaluation/Results.h"
#include "evaluation/Totals.h"
#include "openmmapi/src/electrostatics/PredictorSchedule.h"

namespace OpenMMPolar {

/** Whether a pass has the field of the permanent moments and the dipoles. The others have that of `sources`. */
inline bool hasAllSources(int pass) {
    return pass == 0 || pass == ResultsPass;
}

/**
 * The sites: their dipole history in System order, and their state in sorted order. Runs the first and the last stage
 * of an evaluation (kernels/sites.cc), and the queries.
 */
class MultipoleSites {
public:
    static constexpr int SharesPerSite = 4;
    MultipoleSites(Device& device, SpatialOrder& order, Results& results, Totals& totals,
                   const MultipoleVariant& variant, const Defines& defines);
    /** The model must live until the next one comes. */
    void upload(const MultipoleModel& model);
    /** MultipoleVariant::seriesWeights() of that model. */
    const std::vector<double>& seriesWeights() const { return weights; }
    int numOrders() const { return static_cast<int>(weights.size()); }

    /** Not for replay. A storeSlot of -1 leaves the history alone. */
    void enqueueBeginning(const PredictorSchedule::Plan& newPlan);
    void enqueuePreparation();
    void enqueueFinish(Outputs wanted);
    /** The sites' terms of one of the model's derivatives. With a field, it needs SpatialOrder::updateUnwrapping(). */
    void enqueueDerivative(int index);
    /** Needs SpatialOrder::updateUnwrapping(). */
    void enqueueDipoleSums();

    /** MOMENT_ARGS */
    KernelArgs momentArgs() { return queryProgram.pack(moments, momentsYz); }
    /** Reads an array of sorted real4 into System order. */
    std::vector<OpenMM::Vec3> download(DeviceArray& vectors, int set = 0);
    size_t numDipoleScalars() const { return size_t{4} * variant.numSets * device.numAtoms(); }
    /** Contents for `dipoles` that give each set these dipoles, which are in System order. */
    std::vector<double> sortDipoles(const std::vector<OpenMM::Vec3>& ofParticles);
    std::vector<double> computePotential(const std::vector<OpenMM::Vec3>& points);

private:
    Device& device;
    SpatialOrder& order;
    Results& results;
    Totals& totals;
    MultipoleVariant variant;
    std::vector<double> weights;
    ResultPrograms programs;
    Program queryProgram, derivativeProgram;
    DeviceArray plan, pastDipoles, pastPositions, momentsYz;

public:
    MultipoleParameters parameters;
    DeviceArray moments, polarities, ranges;
    /// For each set. `sources` are the dipoles whose field a pass after the first computes.
    DeviceArray dipoles, residuals, sources;
    /// What the two spaces hand on: for each set, fields and (Extrapolated) Hessians; and for each site, a SiteSum.
    DeviceArray realField, reciprocalField, realHessians, reciprocalHessians, realSums, reciprocalSums;
    DeviceArray realVirials, reciprocalVirials;
    /// Direct and Extrapolated polarization: the weight of each order, the field that induces it, and their forces.
    DeviceArray orderWeights, orderFields, orderForces;
};

} // namespace OpenMMPolar

#endif
