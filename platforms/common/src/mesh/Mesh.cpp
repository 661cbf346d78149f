#include "mesh/Mesh.h"
#include "openmmapi/src/core/Constants.h"
#include "openmmapi/src/core/PmeModuli.h"
#include "primitives/totalIndices.h"
#include <algorithm>
#include <cmath>

namespace OpenMMPolar {

using OpenMM::Vec3;

namespace {

/// The work of spreading or gathering one atom, in units of a pair's forces.
constexpr double CostPerAtom = 60.0;

size_t weightsFor(const Device& device) {
    return static_cast<size_t>(3 * PmeOrder) * device.numAtoms();
}

} // namespace

std::array<int, 3> legalGrid(OpenMM::ComputeContext& context, std::array<int, 3> size) {
    for (int& points : size)
        points = context.findLegalFFTDimension(points);
    return size;
}

Mesh::Mesh(Device& device, SpatialOrder& order, DeviceArray& status, const MeshSettings& settings)
    : device(device), order(order), status(status), size(legalGrid(device.context(), settings.grid)),
      numPoints(size[0] * size[1] * size[2]), numChannels(settings.numChannels),
      rowLength(numChannels == 1 ? size[2] / 2 + 1 : size[2]),
      splineProgram(device, "mesh/splines.cc", settings.defines()),
      spreadProgram(device, "mesh/spread.cc", settings.defines()),
      convolveProgram(device, "mesh/convolve.cc", settings.defines()), mesh(device, "mesh", "Mesh"),
      inverseModuli(device, "inverseModuli", Types::Real, size[0] + size[1] + size[2]),
      firstPoints(device, "firstPoints", Types::Int4, device.numAtoms()),
      lowWeights(device, "lowWeights", Types::Real2, weightsFor(device)),
      highWeights(device, "highWeights", Types::Real2, weightsFor(device)),
      sums(device, "sums", {"Accumulator", Scalar::Real, numChannels}, numPoints),
      grid(device, "grid", Types::Real, 2 * static_cast<size_t>(numPoints)),
      transform(device, "transform", Types::Real2, numPoints),
      meshMoments(device, "meshMoments", Types::Real4, 3 * static_cast<size_t>(device.numAtoms())) {}

void Mesh::update(double beta, const SourceBounds& bounds, double headroom) {
    if (!fft) {
        std::vector<double> inverses;
        for (int points : size)
            for (double modulus : computePmeModuli(points))
                inverses.push_back(1.0 / modulus);
        inverseModuli.upload(std::move(inverses));
        fft = device.context().createFFT(size[0], size[1], size[2], numChannels == 1);
    }
    const PeriodicBox box = currentBox(device.context());
    const std::array<double, 5> settings = {beta, bounds.charge, bounds.dipole, bounds.quadrupole, headroom};
    if (box == uploadedBox && settings == uploadedSettings)
        return;
    const double volume = volumeOf(box);
    const Vec3 x = box[1].cross(box[2]) * (size[0] / volume), y = box[2].cross(box[0]) * (size[1] / volume),
               z = box[0].cross(box[1]) * (size[2] / volume);

    // A point's density is at most that of one atom at its peak, times the atoms that crowd around the point. The
    // factors bound the products of three splines and their derivatives.
    const double perNm = std::max({length(x), length(y), length(z)});
    const double peak =
        std::max(0.22 * bounds.charge + 0.3 * perNm * bounds.dipole + 0.9 * perNm * perNm * bounds.quadrupole, 1e-20);
    const double crowd = 8.0 * headroom * std::max(1.0, 2.0 * device.numAtoms() / numPoints);

    mesh.add(Scalar::Real,
             {x[0], x[1], x[2], y[1], y[2], z[2], 1.0 / (crowd * peak), 1.0 / (crowd * perNm), 1.0 / volume, beta});
    mesh.add(Scalar::Int, {size.begin(), size.end()});
    mesh.upload();
    uploadedBox = box;
    uploadedSettings = settings;
}

KernelArgs Mesh::splineArgs() {
    return kernelArgs(device.numAtomsArg(), mesh.array, firstPoints, lowWeights, highWeights);
}

Workload Mesh::spreadWork() const {
    return {device.numAtoms(), PmeOrder * PmeOrder, CostPerAtom, device.layout().spreadAtoms};
}

Workload Mesh::gatherWork() const {
    return {device.numAtoms(), device.layout().gather, CostPerAtom};
}

void Mesh::enqueueSplines(const KernelArgs& moments) {
    splineProgram.launch("computeSplines", 3 * static_cast<size_t>(device.numAtoms()), order.args(), mesh.array,
                         moments, firstPoints, lowWeights, highWeights, meshMoments);
}

void Mesh::enqueueSpread(DeviceArray& dipoles, int pass) {
    spreadProgram.launchRange("spreadMultipoles", spreadWork(), splineArgs(), meshMoments, named("dipoles", dipoles),
                              sums, status, named("pass", pass));
}

void Mesh::enqueueSpreadDipoles(DeviceArray& sources, int pass) {
    spreadProgram.launchRange("spreadDipoles", spreadWork(), splineArgs(), sources, sums, status, named("pass", pass));
}

void Mesh::enqueueDensity(int pass) {
    spreadProgram.launch("finishSpreading", numPoints, named("numPoints", numPoints), mesh.array, sums, grid, status,
                         named("pass", pass));
}

void Mesh::enqueueConvolution(int pass, DeviceArray* blockSums) {
    enqueueDensity(pass);
    device.submit("forwardFFT", nullptr, [&] { fft->execFFT(grid.get(), transform.get(), true); });
    const int numWaves = size[0] * size[1] * rowLength;
    const KernelArgs waves =
        kernelArgs(named("numWaves", numWaves), named("rowLength", rowLength), mesh.array, inverseModuli, transform);
    if (blockSums != nullptr)
        convolveProgram.launch("sumMeshStress", std::min(numWaves, MaxSummingBlocks * device.layout().block), waves,
                               *blockSums);
    convolveProgram.launch("convolve", numWaves, waves);
    device.submit("inverseFFT", nullptr, [&] { fft->execFFT(transform.get(), grid.get(), false); });
}

} // namespace OpenMMPolar
