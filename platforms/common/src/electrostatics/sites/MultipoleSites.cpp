#include "electrostatics/sites/MultipoleSites.h"
#include <algorithm>

using OpenMM::Vec3;

namespace OpenMMPolar {

namespace {

/// Plan in kernels/predictor.cc.
struct DevicePlan {
    std::array<float, PredictorSchedule::NumSlots> weights;
    int newestSlot, storeSlot;
};

/// The atoms that one launch sums the potential of.
constexpr int PotentialSources = 1 << 16;

DeviceArray real4s(Device& device, const char* name, size_t perAtom) {
    return {device, name, Scalar::Real, 4, perAtom * device.numAtoms()};
}

} // namespace

MultipoleSites::MultipoleSites(Device& device, SpatialOrder& order, Results& results, Totals& totals,
                               const MultipoleVariant& variant, const Defines& defines)
    : device(device), order(order), results(results), totals(totals), variant(variant),
      programs(device, "electrostatics/sites/sites.cc", defines),
      queryProgram(device, "electrostatics/sites/observables.cc", defines),
      derivativeProgram(device, "electrostatics/sites/derivatives.cc", defines),
      plan(device, "plan", Scalar::Int, 1, sizeof(DevicePlan) / sizeof(int)),
      pastDipoles(real4s(device, "pastDipoles", variant.mutual ? PredictorSchedule::NumSlots * variant.numSets : 0)),
      pastPositions(real4s(device, "pastPositions", variant.mutual ? PredictorSchedule::NumSlots : 0)),
      momentsYz(device, "momentsYz", Scalar::Real, 1, device.numAtoms()), parameters(device),
      moments(real4s(device, "moments", 2)), polarities(real4s(device, "polarities", 1)),
      ranges(device, "ranges", Scalar::Real, 2, device.numAtoms()), dipoles(real4s(device, "dipoles", variant.numSets)),
      residuals(real4s(device, "residuals", variant.numSets)), sources(real4s(device, "sources", variant.numSets)),
      realField(real4s(device, "realField", variant.numSets)),
      reciprocalField(real4s(device, "reciprocalField", variant.numSets)),
      realHessians(real4s(device, "realHessians", variant.extrapolated ? 2 * variant.numSets : 0)),
      reciprocalHessians(real4s(device, "reciprocalHessians", variant.extrapolated ? 2 * variant.numSets : 0)),
      realSums(real4s(device, "realSums", 4)), reciprocalSums(real4s(device, "reciprocalSums", 4)),
      realVirials(device, "realVirials", Scalar::Real, 9, device.numAtoms()),
      reciprocalVirials(device, "reciprocalVirials", Scalar::Real, 9, device.numAtoms()),
      orderWeights(device, "orderWeights", Scalar::Real, 1, 0), orderFields(real4s(device, "orderFields", 0)),
      orderForces(real4s(device, "orderForces", variant.extrapolated ? 1 : 0)) {}

void MultipoleSites::upload(const MultipoleModel& model) {
    parameters.upload(model, variant.polarizable);
    std::vector<int> receivers;
    for (int particle = 0; particle < device.numAtoms(); particle++) {
        const MultipoleSite& site = model.sites[particle];
        receivers.insert(receivers.end(), {particle, site.atomZ, site.atomX, site.atomY});
    }
    results.setReceivers(receivers);

    weights = variant.seriesWeights(model);
    orderFields.resize(numOrders() * numDipoleScalars() / 4);
    orderWeights.upload(weights);
}

void MultipoleSites::enqueueBeginning(const PredictorSchedule::Plan& newPlan) {
    DevicePlan sent = {{}, newPlan.newestSlot, newPlan.storeSlot};
    std::copy(newPlan.weights.begin(), newPlan.weights.end(), sent.weights.begin());
    programs[ForcesOnly].launch("beginEvaluation", 1, KernelArg::ofValue(sent), plan, results.status);
}

void MultipoleSites::enqueuePreparation() {
    programs[ForcesOnly].launch("prepareSites", device.numAtoms(), order.args(), order.contextSlots, parameters.frames,
                                parameters.moments, parameters.momentsYz, parameters.polarities, parameters.ranges,
                                parameters.groups, parameters.controls, plan, pastDipoles, pastPositions, momentArgs(),
                                polarities, ranges, dipoles, totals.recordArgs(), results.status);
}

void MultipoleSites::enqueueFinish(Outputs wanted) {
    programs[wanted].launch("finishSites", device.numAtoms(), order.args(), parameters.frames, momentArgs(), polarities,
                            dipoles, residuals, realSums, reciprocalSums, realVirials, reciprocalVirials, orderForces,
                            parameters.controls, plan, pastDipoles, pastPositions, totals.terms, results.shares,
                            results.status);
}

void MultipoleSites::enqueueDerivative(int index) {
    derivativeProgram.launch("differentiateSites", device.numAtoms(), order.args(), order.contextArgs(),
                             parameters.frames, parameters.moments, parameters.momentsYz, parameters.polarities,
                             parameters.groups, parameters.controls, parameters.startOfSlopes(index), momentArgs(),
                             dipoles, realSums, reciprocalSums, realField, reciprocalField, numOrders(), orderWeights,
                             orderFields, totals.terms, results.status);
}

void MultipoleSites::enqueueDipoleSums() {
    queryProgram.launch("sumDipoles", totals.threadsFor(device.numAtoms()), order.args(), order.contextArgs(),
                        momentArgs(), dipoles, totals.blockSums);
}

std::vector<double> MultipoleSites::sortDipoles(const std::vector<Vec3>& ofParticles) {
    std::vector<double> values(numDipoleScalars());
    const std::vector<int> sortedIndex = order.sortedIndex.downloadInts();
    for (size_t set = 0; set < static_cast<size_t>(variant.numSets); set++)
        for (int particle = 0; particle < device.numAtoms(); particle++)
            for (int axis = 0; axis < 3; axis++)
                values[4 * (set * device.numAtoms() + sortedIndex[particle]) + axis] = ofParticles[particle][axis];
    return values;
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
        const Workload work = {static_cast<int>(points.size()), device.layout().warp, 0.25 * (end - first) + 32.0};
        queryProgram.launchRange("computePotential", work, first, end, order.args(), order.origin, momentArgs(),
                                 dipoles, devicePoints, potential);
    }
    std::vector<double> result = potential.downloadReals();
    result.resize(points.size());
    return result;
}

} // namespace OpenMMPolar
