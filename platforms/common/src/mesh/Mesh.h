#ifndef OPENMMPOLAR_COMMON_MESH_H_
#define OPENMMPOLAR_COMMON_MESH_H_

#include "electrostatics/sites/MultipoleSites.h"

namespace OpenMMPolar {

/** The model's PME grid, rounded up to sizes that the platform's FFT handles. */
std::array<int, 3> legalGrid(OpenMM::ComputeContext& context, const MultipoleModel& model);

/** The mesh part of PME: spreading, convolution and gathering. */
class ReciprocalSpace {
public:
    ReciprocalSpace(Device& device, SpatialOrder& order, MultipoleSites& sites, Results& results, Totals& totals,
                    const MultipoleModel& model, const MultipoleVariant& variant, const Defines& defines);
    /** The model must have the same grid. */
    void upload(const MultipoleModel& model);
    /**
     * Follows the box and the factors of the moments. A headroom above 1 makes the fixed-point sums that much coarser,
     * against overflow.
     */
    void update(const std::vector<double>& momentFactors, double headroom);

    void enqueueSplines();
    /** See hasAllSources() for whose field a pass gives. */
    void enqueueField(int pass);
    void enqueueForces(Outputs wanted);
    /** The last stage of enqueueField(). In ResultsPass, it gives the field that enqueueForces() has computed. */
    void enqueueGather(int pass);

private:
    void enqueuePotential(int pass, bool withStress);
    KernelArgs splineArgs();

    Device& device;
    SpatialOrder& order;
    MultipoleSites& sites;
    Results& results;
    Totals& totals;
    std::array<int, 3> size;
    int numPoints, numChannels;
    int rowLength; ///< of the transform, along z
    double beta = 0.0;
    /** The unscaled moments of one group of sites. */
    struct GroupMoments {
        double netCharge = 0.0, largestCharge = 0.0, largestDipole = 0.0, largestQuadrupole = 0.0;
    };
    std::vector<GroupMoments> groups;
    std::vector<double> uploadedFactors;
    PeriodicBox uploadedBox{};
    double uploadedHeadroom = 0.0;
    Program splineProgram, spreadProgram, convolveProgram;
    ResultPrograms gatherPrograms;
    OpenMM::FFT3D fft;
    DeviceStruct mesh;
    DeviceArray inverseModuli, firstPoints, lowWeights, highWeights, meshMoments, sums, grid, transform;
};

} // namespace OpenMMPolar

#endif
