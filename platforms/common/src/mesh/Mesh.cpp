#include "mesh/Mesh.h"
#include "openmmapi/src/core/PmeModuli.h"
#include "primitives/totalIndices.h"
#include <algorithm>

namespace OpenMMPolar {

using OpenMM::Vec3;

namespace {

/// The work of spreading or gathering one atom, in units of a pair's forces.
constexpr double CostPerAtom = 60.0;

/// Tiles are made smaller until there are this many, but keep at least so many lines.
constexpr int EnoughTiles = 256, FewestLines = 4;

/** There are two sizes, so that most meshes share a program and a small one takes little room. */
int roomForPlane(Device& device, const std::array<int, 3>& size) {
    if (*std::max_element(size.begin(), size.end()) > MaxFusedSize || !FourierPlan::of(size))
        return 0;
    const bool isDouble = device.isDouble(Scalar::Real);
    for (const int points : {1280, isDouble ? 2432 : 5376}) {
        const size_t bytes = 2 * device.bytesOf(Scalar::Real) * (points + 4 * MaxFusedSize);
        if (size[2] * (size[1] | 1) <= points && bytes <= device.backend().localMemory())
            return points;
    }
    return 0;
}

/** For the programs that see only the grid, so that more meshes share them. */
MeshSettings withoutSources(MeshSettings settings) {
    settings.rank = 0;
    return settings;
}

std::array<int, 2> chooseTile(Device& device, const std::array<int, 3>& size) {
    const int room = MeshSettings::tilePoints(device.isDouble(Scalar::Real)), width = std::min(size[0], room - 2);
    const int lines = std::min(room / ((width + 1) | 1), std::max(FewestLines, size[1] * size[2] / EnoughTiles));
    const int alongY = (size[1] - 1) / lines + 1;
    return {width, (size[1] - 1) / alongY + 1};
}

} // namespace

std::array<int, 3> legalGrid(OpenMM::ComputeContext& context, std::array<int, 3> size) {
    for (int& points : size)
        points = context.findLegalFFTDimension(points);
    return size;
}

Mesh::Mesh(Device& device, SpatialOrder& order, DeviceArray& status, const MeshSettings& settings)
    : size(legalGrid(device.context(), settings.grid)), device(device), order(order), status(status),
      numPoints(size[0] * size[1] * size[2]), numChannels(settings.numChannels), isCoarse(settings.isCoarse),
      splines(settings.splines), planePoints(settings.mayFuse ? roomForPlane(device, size) : 0),
      plan(planePoints > 0 ? *FourierPlan::of(size) : FourierPlan()), tile(chooseTile(device, size)),
      momentProgram(device, "mesh/spread.cc", definesOf(settings, true)),
      dipoleProgram(device, "mesh/spread.cc", definesOf(settings, false)),
      planeProgram(device, "mesh/planes.cc", definesOf(withoutSources(settings), true),
                   planePoints > 0 ? Use::Usual : Use::Rare),
      convolveProgram(device, "mesh/convolve.cc", withoutSources(settings).defines(device.isDouble(Scalar::Real)),
                      planePoints > 0 ? Use::Rare : Use::Usual),
      mesh(device, "mesh", "Mesh"), inverseModuli(device, "inverseModuli", Types::Real, size[0] + size[1] + size[2]),
      twiddles(device, "twiddles", Types::Real2, plan.waves.size()),
      waves(device, "waves", Types::Int, plan.waves.size()),
      grid(device, "grid", Types::Real, 2 * static_cast<size_t>(numPoints)),
      transform(device, "transform", Types::Real2, numPoints) {}

std::vector<int> Mesh::shape() const {
    return {size[0], size[1], size[2], tile[0], tile[1], plan.radices[0], plan.radices[1], plan.radices[2]};
}

Defines Mesh::definesOf(const MeshSettings& settings, bool spreadsMoments) const {
    Defines defines = settings.defines(device.isDouble(Scalar::Real), spreadsMoments);
    defines["PLANE_POINTS"] = std::to_string(planePoints);
    // OpenCL on a processor compiles slowly, so there all meshes share their programs.
    if (!device.context().getIsCPU())
        for (const int value : shape())
            defines["FIXED_SHAPE"] += std::to_string(value) + ',';
    return defines;
}

void Mesh::uploadTables() {
    std::vector<double> inverses;
    for (int points : size)
        for (double modulus : computePmeModuli(points, splines))
            inverses.push_back(1.0 / modulus);
    inverseModuli.upload(std::move(inverses));
    twiddles.upload(plan.twiddles);
    waves.upload(plan.waves);
    hasTables = true;
}

void Mesh::update(double beta, const SourceBounds& bounds, double headroom) {
    if (!hasTables)
        uploadTables();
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
    for (const int value : shape())
        mesh.add(Scalar::Int, {static_cast<double>(value)});
    mesh.add(Scalar::Int, {isCoarse ? 1.0 : 0.0});
    mesh.upload();
    uploadedBox = box;
    uploadedSettings = settings;
}

KernelArgs Mesh::gatherArgs() {
    return kernelArgs(device.numAtomsArg(), order.box.array, order.positions, mesh.array, grid);
}

Workload Mesh::gatherWork() const {
    return {device.numAtoms(), device.layout().gather, CostPerAtom};
}

int Mesh::numTiles() const {
    return ((size[0] - 1) / tile[0] + 1) * ((size[1] - 1) / tile[1] + 1) * size[2];
}

void Mesh::enqueueSpread(bool wholeSites, const KernelArgs& moments, DeviceArray& dipoles, DeviceArray& sources,
                         int pass) {
    const Workload work = {numTiles(), MeshBlock, CostPerAtom * device.numAtoms() / numTiles() + tile[0] * tile[1],
                           MeshBlock};
    (wholeSites ? momentProgram : dipoleProgram)
        .launchRange(wholeSites ? "spreadMultipoles" : "spreadDipoles", work, device.numAtomsArg(), order.box.array,
                     order.positions, order.rowStarts, mesh.array, moments, named("dipoles", dipoles), sources,
                     twiddles, grid, transform, status, named("pass", pass));
}

void Mesh::enqueueStress(DeviceArray& spectrum, int rowLength, DeviceArray& blockSums) {
    const int numWaves = rowLength * size[1] * size[2];
    convolveProgram.launch("sumMeshStress", std::min(numWaves, MaxSummingBlocks * device.layout().block),
                           named("numWaves", numWaves), named("rowLength", rowLength), mesh.array, inverseModuli,
                           borrowed("transform", Types::Real2, spectrum.get()), blockSums);
}

void Mesh::enqueueTransform(bool isForward) {
    const auto enqueue = [this, isForward] {
        fft->execFFT((isForward ? grid : transform).get(), (isForward ? transform : grid).get(), isForward);
    };
    device.submit(isForward ? "forwardFFT" : "inverseFFT", nullptr, [&] { device.backend().callLibrary(enqueue); });
}

void Mesh::enqueueConvolution(int pass, DeviceArray* blockSums) {
    if (planePoints > 0) {
        planeProgram.launchBlocks("convolvePlanes", size[0], MeshBlock, mesh.array, twiddles, waves, inverseModuli,
                                  transform, grid, named("keepsSpectrum", blockSums != nullptr ? 1 : 0), status,
                                  named("pass", pass));
        if (blockSums != nullptr)
            enqueueStress(grid, size[0], *blockSums);
        planeProgram.launchBlocks("restoreTiles", numTiles(), MeshBlock, mesh.array, twiddles, transform, grid, status,
                                  named("pass", pass));
        return;
    }
    if (!fft)
        fft = device.context().createFFT(size[2], size[1], size[0], numChannels == 1);
    const int rowLength = numChannels == 1 ? size[0] / 2 + 1 : size[0], numWaves = rowLength * size[1] * size[2];
    enqueueTransform(true);
    if (blockSums != nullptr)
        enqueueStress(transform, rowLength, *blockSums);
    convolveProgram.launch("convolve", numWaves, named("numWaves", numWaves), named("rowLength", rowLength), mesh.array,
                           inverseModuli, transform);
    enqueueTransform(false);
}

} // namespace OpenMMPolar
