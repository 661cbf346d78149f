#include "MultipoleSites.h"
#include <algorithm>
#include <cmath>

using OpenMM::Vec3;

namespace OpenMMPolar {

namespace {

/// Plan in kernels/predictor.cc.
struct DevicePlan {
    std::array<float, PredictorSchedule::NumSlots> weights;
    int newestSlot, storeSlot;
};

/// The preparation is the same in every version of the program. This is the one that dynamics compiles anyway.
constexpr Wanted Preparation = {false, true};

/// The atoms that one launch sums the potential of.
constexpr int PotentialSources = 1 << 16;

DeviceArray real4s(Device& device, const char* name, size_t perAtom) {
    return {device, name, Scalar::Real, 4, perAtom * device.numAtoms()};
}

/** Polarity in kernels/multipoles.cc. The bound keeps a product of two within the range of a float. */
std::array<double, 4> polarityOf(const MultipoleSite& site) {
    const double inverseCube = site.dampingFactor > 0.0 ? std::min(1e15, std::pow(site.dampingFactor, -3)) : 0.0;
    const bool hasMoments = site.charge != 0.0 || site.dipole != Vec3() || site.quadrupole != std::array<double, 6>{};
    return {inverseCube, site.thole, site.polarizability, hasMoments ? 1.0 : 0.0};
}

/**
 * (f^2, t) with t = (x/a)^(2/3), for the value x of Thole's exponent from which damping changes nothing at the working
 * precision. A pair is damped while r^2 < f_i^2 f_j^2 max(t_i, t_j).
 */
std::array<double, 2> reachOf(const MultipoleSite& site, bool isDouble) {
    const double undamped = isDouble ? 45.0 : 25.0;
    return {site.dampingFactor * site.dampingFactor, std::pow(undamped / std::max(site.thole, 1e-20), 2.0 / 3.0)};
}

} // namespace

MultipoleSites::MultipoleSites(Device& device, SpatialOrder& order, Results& results, const MultipoleVariant& variant,
                               const Defines& defines)
    : device(device), order(order), results(results), isPolarizable(variant.polarizable),
      programs(device, "sites.cc", defines), potentialProgram(device, "potential.cc", defines),
      frames(device, "frames", Scalar::Int, 4, device.numAtoms()), localMoments(real4s(device, "localMoments", 2)),
      localMomentsYz(device, "localMomentsYz", Scalar::Real, 1, device.numAtoms()),
      particlePolarities(real4s(device, "particlePolarities", 1)),
      particleReaches(device, "particleReaches", Scalar::Real, 2, device.numAtoms()),
      plan(device, "plan", Scalar::Int, 1, sizeof(DevicePlan) / sizeof(int)),
      pastDipoles(real4s(device, "pastDipoles", variant.mutual ? PredictorSchedule::NumSlots * variant.numSets : 0)),
      pastPositions(real4s(device, "pastPositions", variant.mutual ? PredictorSchedule::NumSlots : 0)),
      momentsYz(device, "momentsYz", Scalar::Real, 1, device.numAtoms()), moments(real4s(device, "moments", 2)),
      polarities(real4s(device, "polarities", 1)), reaches(device, "reaches", Scalar::Real, 2, device.numAtoms()),
      dipoles(real4s(device, "dipoles", variant.numSets)), residuals(real4s(device, "residuals", variant.numSets)),
      sources(real4s(device, "sources", variant.numSets)), realField(real4s(device, "realField", variant.numSets)),
      reciprocalField(real4s(device, "reciprocalField", variant.numSets)),
      realHessians(real4s(device, "realHessians", variant.extrapolated ? 2 * variant.numSets : 0)),
      reciprocalHessians(real4s(device, "reciprocalHessians", variant.extrapolated ? 2 * variant.numSets : 0)),
      realSums(real4s(device, "realSums", 4)), reciprocalSums(real4s(device, "reciprocalSums", 4)),
      orderForces(real4s(device, "orderForces", variant.extrapolated ? 1 : 0)) {}

void MultipoleSites::upload(const MultipoleModel& model) {
    std::vector<int> definitions, receivers;
    std::vector<double> low, high, yz, polarity, reach;
    for (int particle = 0; particle < device.numAtoms(); particle++) {
        const MultipoleSite& site = model.sites[particle];
        const std::array<double, 6>& q = site.quadrupole;
        const std::array<double, 4> values = polarityOf(site);
        definitions.insert(definitions.end(), {site.atomZ, site.atomX, site.atomY, site.axisType});
        receivers.insert(receivers.end(), {particle, site.atomZ, site.atomX, site.atomY});
        low.insert(low.end(), {site.dipole[0], site.dipole[1], site.dipole[2], site.charge});
        high.insert(high.end(), {q[0], q[1], q[2], q[3]});
        yz.push_back(q[4]);
        polarity.insert(polarity.end(), values.begin(), values.end());
        for (double value : reachOf(site, device.context().getUseDoublePrecision()))
            reach.push_back(isPolarizable ? value : 0.0);
    }
    low.insert(low.end(), high.begin(), high.end());
    frames.upload(std::move(definitions));
    localMoments.upload(std::move(low));
    localMomentsYz.upload(std::move(yz));
    particlePolarities.upload(std::move(polarity));
    particleReaches.upload(std::move(reach));
    results.setReceivers(receivers);
}

void MultipoleSites::enqueueBeginning(const PredictorSchedule::Plan& newPlan) {
    DevicePlan sent = {{}, newPlan.newestSlot, newPlan.storeSlot};
    std::copy(newPlan.weights.begin(), newPlan.weights.end(), sent.weights.begin());
    programs[Preparation].launch("beginEvaluation", 1, KernelArg::ofValue(sent), plan, results.status);
}

void MultipoleSites::enqueuePreparation() {
    programs[Preparation].launch("prepareSites", device.numAtoms(), order.args(), order.contextSlots, frames,
                                 localMoments, localMomentsYz, particlePolarities, particleReaches, plan, pastDipoles,
                                 pastPositions, momentArgs(), polarities, reaches, dipoles, results.status);
}

void MultipoleSites::enqueueFinish(Wanted wanted) {
    programs[wanted].launch("finishSites", device.numAtoms(), order.args(), frames, momentArgs(), polarities, dipoles,
                            residuals, realSums, reciprocalSums, orderForces, plan, pastDipoles, pastPositions,
                            results.energies, results.shares, results.status);
}

std::vector<Vec3> MultipoleSites::download(DeviceArray& vectors, int set) {
    const std::vector<double> values = vectors.downloadReals();
    std::vector<Vec3> result;
    for (int place : order.sortedIndex.downloadInts()) {
        const size_t first = 4 * (static_cast<size_t>(set) * device.numAtoms() + place);
        result.emplace_back(values[first], values[first + 1], values[first + 2]);
    }
    return result;
}

std::vector<double> MultipoleSites::computePotential(const std::vector<Vec3>& points) {
    std::vector<double> coordinates;
    for (const Vec3& point : points)
        coordinates.insert(coordinates.end(), {point[0], point[1], point[2], 0.0});
    DeviceArray devicePoints(device, "points", Scalar::Mixed, 4, points.size());
    DeviceArray potential(device, "potential", Scalar::Mixed, 1, points.size());
    devicePoints.upload(std::move(coordinates));
    for (int first = 0; first < device.numAtoms(); first += PotentialSources) {
        const int end = std::min(device.numAtoms(), first + PotentialSources);
        const Teamwork work = {static_cast<int>(points.size()), device.layout().warp, 0.25 * (end - first) + 32.0};
        potentialProgram.launchTeams("computePotential", work, first, end, order.args(), order.origin, momentArgs(),
                                     dipoles, devicePoints, potential);
    }
    std::vector<double> result = potential.downloadReals();
    result.resize(points.size());
    return result;
}

} // namespace OpenMMPolar
