#include "mesh/Mesh.h"
#include "openmmapi/src/core/Constants.h"
#include "openmmapi/src/core/PmeModuli.h"
#include <algorithm>
#include <cmath>

using OpenMM::Vec3;

namespace OpenMMPolar {

namespace {

/// The work of spreading or gathering one atom, in units of a pair's forces.
constexpr double CostPerAtom = 60.0;

size_t weightsFor(const Device& device) {
    return static_cast<size_t>(3 * PmeOrder) * device.numAtoms();
}

} // namespace

std::array<int, 3> legalGrid(OpenMM::ComputeContext& context, const MultipoleModel& model) {
    std::array<int, 3> size = model.grid;
    if (model.boundary.periodic)
        for (int& points : size)
            points = context.findLegalFFTDimension(points);
    return size;
}

ReciprocalSpace::ReciprocalSpace(Device& device, SpatialOrder& order, MultipoleSites& sites, Results& results,
                                 Totals& totals, const MultipoleModel& model, const MultipoleVariant& variant,
                                 const Defines& defines)
    : device(device), order(order), sites(sites), results(results), totals(totals),
      size(legalGrid(device.context(), model)), numPoints(size[0] * size[1] * size[2]), numChannels(variant.numSets),
      rowLength(numChannels == 1 ? size[2] / 2 + 1 : size[2]), splineProgram(device, "mesh/splines.cc", defines),
      spreadProgram(device, "mesh/spread.cc", defines), convolveProgram(device, "mesh/convolve.cc", defines),
      gatherPrograms(device, "mesh/interpolate.cc", defines), mesh(device, "mesh"),
      inverseModuli(device, "inverseModuli", Scalar::Real, 1, size[0] + size[1] + size[2]),
      firstPoints(device, "firstPoints", Scalar::Int, 4, device.numAtoms()),
      lowWeights(device, "lowWeights", Scalar::Real, 2, weightsFor(device)),
      highWeights(device, "highWeights", Scalar::Real, 2, weightsFor(device)),
      meshMoments(device, "meshMoments", Scalar::Real, 4, 3 * static_cast<size_t>(device.numAtoms())),
      sums(device, "meshSums", Scalar::Real, numChannels, numPoints), grid(device, "grid", Scalar::Real, 2, numPoints),
      transform(device, "transform", Scalar::Real, 2, numPoints) {}

void ReciprocalSpace::upload(const MultipoleModel& model) {
    beta = model.ewaldAlpha;
    groups.assign(model.numMomentGroups, {});
    for (const MultipoleSite& site : model.sites) {
        const std::array<double, 6>& q = site.quadrupole;
        const double quadrupole = length({q[0], q[3], q[5]}) + 2.0 * length({q[1], q[2], q[4]});
        GroupMoments& group = groups[site.momentGroup];
        group = {group.netCharge + site.charge, std::max(group.largestCharge, std::abs(site.charge)),
                 std::max(group.largestDipole, length(site.dipole)), std::max(group.largestQuadrupole, quadrupole)};
    }
    uploadedHeadroom = 0.0;
    if (fft)
        return;
    std::vector<double> inverses;
    for (int points : size)
        for (double modulus : computePmeModuli(points))
            inverses.push_back(1.0 / modulus);
    inverseModuli.upload(std::move(inverses));
    fft = device.context().createFFT(size[0], size[1], size[2], numChannels == 1);
}

void ReciprocalSpace::update(const std::vector<double>& momentFactors, double headroom) {
    const PeriodicBox box = currentBox(device.context());
    if (box == uploadedBox && momentFactors == uploadedFactors && headroom == uploadedHeadroom)
        return;
    const double volume = volumeOf(box);
    const Vec3 x = box[1].cross(box[2]) * (size[0] / volume), y = box[2].cross(box[0]) * (size[1] / volume),
               z = box[0].cross(box[1]) * (size[2] / volume);

    // A point's density is at most that of one atom at its peak, times the atoms that crowd around the point. The
    // factors bound the products of three splines and their derivatives.
    const double perNm = std::max({length(x), length(y), length(z)});
    double peak = 0.0, netCharge = 0.0;
    for (size_t g = 0; g < groups.size(); g++) {
        const GroupMoments& group = groups[g];
        netCharge += momentFactors[g] * group.netCharge;
        peak = std::max(peak,
                        std::abs(momentFactors[g]) * (0.22 * group.largestCharge + 0.3 * perNm * group.largestDipole +
                                                      0.9 * perNm * perNm * group.largestQuadrupole));
    }
    peak += 0.3 * perNm * 2.0 * OrdinaryDipole;
    const double crowd = 8.0 * headroom * std::max(1.0, 2.0 * device.numAtoms() / numPoints);

    mesh.add(Scalar::Real, {x[0], x[1], x[2], y[1], y[2], z[2], 1.0 / (crowd * peak), 1.0 / (crowd * perNm),
                            1.0 / volume, -Pi * netCharge / (volume * beta * beta), beta});
    mesh.add(Scalar::Int, {size.begin(), size.end()});
    mesh.upload();
    uploadedBox = box;
    uploadedFactors = momentFactors;
    uploadedHeadroom = headroom;
}

KernelArgs ReciprocalSpace::splineArgs() {
    return splineProgram.pack(device.numAtoms(), mesh.array, firstPoints, lowWeights, highWeights);
}

void ReciprocalSpace::enqueueSplines() {
    splineProgram.launch("computeSplines", 3 * static_cast<size_t>(device.numAtoms()), order.args(), mesh.array,
                         sites.momentArgs(), firstPoints, lowWeights, highWeights, meshMoments);
}

void ReciprocalSpace::enqueuePotential(int pass, bool withStress) {
    const Workload columns = {device.numAtoms(), PmeOrder * PmeOrder, CostPerAtom, device.layout().spreadAtoms};
    if (hasAllSources(pass))
        spreadProgram.launchRange("spreadMultipoles", columns, splineArgs(), meshMoments, sites.dipoles, sums,
                                  results.status, pass);
    else
        spreadProgram.launchRange("spreadDipoles", columns, splineArgs(), sites.sources, sums, results.status, pass);
    spreadProgram.launch("finishSpreading", numPoints, numPoints, mesh.array, sums, grid, results.status, pass);
    device.submit("forwardFFT", nullptr, [&] { fft->execFFT(grid.get(), transform.get(), true); });
    const int numWaves = size[0] * size[1] * rowLength;
    const KernelArgs waves = convolveProgram.pack(numWaves, rowLength, mesh.array, inverseModuli, transform);
    if (withStress)
        convolveProgram.launch("sumMeshStress", totals.threadsFor(numWaves), waves, totals.blockSums);
    convolveProgram.launch("convolve", numWaves, waves);
    device.submit("inverseFFT", nullptr, [&] { fft->execFFT(transform.get(), grid.get(), false); });
}

void ReciprocalSpace::enqueueField(int pass) {
    enqueuePotential(pass, false);
    enqueueGather(pass);
}

void ReciprocalSpace::enqueueGather(int pass) {
    gatherPrograms[ForcesOnly].launchRange("gatherField", {device.numAtoms(), device.layout().gather, CostPerAtom},
                                           splineArgs(), grid, sites.momentArgs(), sites.polarities,
                                           hasAllSources(pass) ? sites.dipoles : sites.sources, sites.reciprocalField,
                                           sites.reciprocalHessians, results.status, pass);
}

void ReciprocalSpace::enqueueForces(Outputs wanted) {
    enqueuePotential(ResultsPass, wanted.virial);
    gatherPrograms[wanted].launchRange("gatherForces", {device.numAtoms(), device.layout().gather, CostPerAtom},
                                       splineArgs(), grid, sites.momentArgs(), meshMoments, sites.dipoles,
                                       sites.reciprocalSums, sites.reciprocalVirials, results.status);
}

} // namespace OpenMMPolar
