#ifndef OPENMMPOLAR_RECIPROCALSPACE_H_
#define OPENMMPOLAR_RECIPROCALSPACE_H_

#include "MultipoleSites.h"

namespace OpenMMPolar {

/** The model's PME grid, rounded up to sizes that the platform's FFT handles. */
std::array<int, 3> legalGrid(OpenMM::ComputeContext& context, const MultipoleModel& model);

/** The mesh part of PME: spreading, convolution and gathering. */
class ReciprocalSpace {
public:
    ReciprocalSpace(Device& device, SpatialOrder& order, MultipoleSites& sites, Results& results,
                    const MultipoleModel& model, const Defines& defines);
    /** The model must have the same grid. */
    void upload(const MultipoleModel& model);
    /** Follows the box. A headroom above 1 makes the fixed-point sums that much coarser, against overflow. */
    void update(double headroom);

    void enqueueSplines();
    /** Pass 0 is the field of the permanent moments and the dipoles; the others are that of the sources. */
    void enqueueField(int pass);
    void enqueueForces(Wanted wanted);

private:
    void enqueuePotential(int pass);
    KernelArgs splineArgs();

    Device& device;
    SpatialOrder& order;
    MultipoleSites& sites;
    Results& results;
    std::array<int, 3> size;
    int numPoints, numChannels;
    int rowLength; ///< of the transform, along z
    double beta = 0.0, netCharge = 0.0;
    std::array<double, 3> largestMoments{}; ///< charge, dipole and quadrupole
    BoxVectors uploadedBox{};
    double uploadedHeadroom = 0.0;
    Program splineProgram, spreadProgram, convolveProgram;
    ResultPrograms gatherPrograms;
    OpenMM::FFT3D fft;
    DeviceStruct mesh;
    DeviceArray inverseModuli, firstPoints, lowWeights, highWeights, meshMoments, sums, grid, transform;
};

} // namespace OpenMMPolar

#endif
