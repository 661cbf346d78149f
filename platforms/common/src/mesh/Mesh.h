#ifndef OPENMMPOLAR_COMMON_MESH_H_
#define OPENMMPOLAR_COMMON_MESH_H_

#include "mesh/MeshSettings.h"
#include "neighbors/SpatialOrder.h"

namespace OpenMMPolar {

/** Rounds a grid up to sizes that the platform's FFT handles. */
std::array<int, 3> legalGrid(OpenMM::ComputeContext& context, std::array<int, 3> size);

/** Turns sources at the atoms into their potential on a grid. A kernel reads that through interpolate.cc. */
class Mesh {
public:
    /** The sizes that no source exceeds, in e, e nm and e nm^2. They set the scale of the fixed-point sums. */
    struct SourceBounds {
        double charge = 0.0, dipole = 0.0, quadrupole = 0.0;
    };

    /** Spreading follows the status's passes, and reports an overflow there. */
    Mesh(Device& device, SpatialOrder& order, DeviceArray& status, const MeshSettings& settings);
    /**
     * Follows the box; not for replay. beta is the influence function's parameter, in 1/nm. A headroom above 1 makes
     * the sums that much coarser, against overflow.
     */
    void update(double beta, const SourceBounds& bounds, double headroom);

    /** Takes MOMENT_ARGS. This comes first, once for each set of positions and moments. */
    void enqueueSplines(const KernelArgs& moments);
    /** Spreads the moments together with each channel's dipoles. */
    void enqueueSpread(DeviceArray& dipoles, int pass);
    void enqueueSpreadDipoles(DeviceArray& sources, int pass);
    /** Follows either. With blockSums, it also sums the influence function's virial into MeshStressTotal. */
    void enqueueConvolution(int pass, DeviceArray* blockSums = nullptr);
    /** The first step of enqueueConvolution(). It moves what has been spread to the grid. */
    void enqueueDensity(int pass);

    /** GATHER_ARGS */
    KernelArgs gatherArgs() { return kernelArgs(splineArgs(), grid); }
    Workload gatherWork() const;

private:
    KernelArgs splineArgs();
    Workload spreadWork() const;

    Device& device;
    SpatialOrder& order;
    DeviceArray& status;
    std::array<int, 3> size;
    int numPoints, numChannels;
    int rowLength; ///< of the transform, along z
    PeriodicBox uploadedBox{};
    std::array<double, 5> uploadedSettings{};
    Program splineProgram, spreadProgram, convolveProgram;
    OpenMM::FFT3D fft;
    DeviceStruct mesh;
    DeviceArray inverseModuli, firstPoints, lowWeights, highWeights, sums, grid, transform;

public:
    DeviceArray meshMoments; ///< the moments in mesh units; see splines.cc
};

} // namespace OpenMMPolar

#endif
