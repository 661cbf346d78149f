#include "electrostatics/sites/MultipoleSites.h"
#include <algorithm>

using OpenMM::Vec3;

namespace OpenMMPolar {

namespace {

/// The atoms that one launch sums the potential of.
constexpr int PotentialSources = 1 << 16;

DeviceArray real4s(Device& device, const char* name, size_t perAtom) {
    return {device, name, Types::Real4, perAtom * device.numAtoms()};
}

} // namespace

MultipoleSites::MultipoleSites(Device& device, SpatialOrder& order, Results& results, Totals& totals,
                               const MultipoleVariant& variant, const Defines& defines)
    : device(device), order(order), results(results), totals(totals), variant(variant),
      programs(device, "electrostatics/sites/sites.cc", defines),
      queryProgram(device, "electrostatics/sites/observables.cc", defines),
      derivativeProgram(device, "electrostatics/sites/derivatives.cc", defines, Use::Rare),
      history(device, variant.iterates() ? variant.numSets : 0),
      momentsYz(device, "momentsYz", Types::Real, device.numAtoms()), parameters(device),
      induced(device, variant.numSets, variant.mutual, variant.extrapolated), moments(real4s(device, "moments", 2)),
      mergedSites(real4s(device, "mergedSites", 2)), pairRecords(real4s(device, "pairRecords", 1)),
      realSums(real4s(device, "realSums", 4)), longRangeSums(real4s(device, "longRangeSums", 4)),
      realVirials(device, "realVirials", Types::Real, size_t{9} * device.numAtoms()),
      longRangeVirials(device, "longRangeVirials", Types::Real, size_t{9} * device.numAtoms()) {}

void MultipoleSites::upload(const MultipoleModel& model) {
    parameters.upload(model, variant.polarizable || model.penetration || model.overlap);
    results.setReceivers(model.listReceivers());

    induced.setSeriesWeights(variant.seriesWeights(model));
}

void MultipoleSites::enqueueBeginning(const Beginning& values, const Flight::Reader& read) {
    programs[ForcesOnly].launch("beginEvaluation", 1, history.newPlanArgs(values.plan),
                                named("hasGuess", values.plan.hasGuess ? 1 : 0), named("target2", values.target2),
                                named("margin", values.margin), named("coarseError", values.coarseError),
                                named("isExtreme", values.isExtreme ? 1 : 0), results.enroll(read));
}

void MultipoleSites::enqueuePreparation(DeviceArray& ranges) {
    programs[ForcesOnly].launch("prepareSites", device.numAtoms(), order.args(), order.contextSlots, parameters.frames,
                                parameters.moments, parameters.momentsYz, parameters.polarizabilities,
                                parameters.records, parameters.ranges, parameters.groups, parameters.controls,
                                history.args(), momentArgs(), induced.polarizabilities, pairRecords, ranges,
                                induced.dipoles, mergedSites, totals.recordArgs(), results.status);
}

void MultipoleSites::enqueueFinish(Outputs wanted) {
    programs[wanted].launch("finishSites", device.numAtoms(), order.args(), parameters.frames, momentArgs(),
                            induced.polarizabilities, induced.dipoles, induced.residuals, induced.fieldArgs(), realSums,
                            longRangeSums, realVirials, longRangeVirials, induced.orderForces, parameters.controls,
                            history.args(), totals.terms, results.shares, results.status);
}

void MultipoleSites::enqueueDerivative(int index) {
    derivativeProgram.launch("differentiateSites", device.numAtoms(), order.args(), order.contextArgs(),
                             parameters.frames, parameters.moments, parameters.momentsYz, parameters.polarizabilities,
                             parameters.groups, parameters.controls,
                             named("slopeStart", parameters.startOfSlopes(index)), momentArgs(), induced.dipoles,
                             realSums, longRangeSums, induced.fieldArgs(), named("numOrders", induced.numOrders()),
                             induced.orderWeights, induced.orderFields, totals.terms, results.status);
}

void MultipoleSites::enqueueDipoleSums() {
    queryProgram.launch("sumDipoles", totals.threadsFor(device.numAtoms()), order.args(), order.contextArgs(),
                        momentArgs(), induced.dipoles, totals.blockSums);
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
    DeviceArray devicePoints(device, "points", Types::Mixed4, points.size());
    DeviceArray potential(device, "potential", Types::Mixed, points.size());
    devicePoints.upload(std::move(coordinates));
    for (int first = 0; first < device.numAtoms(); first += PotentialSources) {
        const int end = std::min(device.numAtoms(), first + PotentialSources);
        const Workload work = {static_cast<int>(points.size()), device.layout().warp, 0.25 * (end - first) + 32.0};
        queryProgram.launchRange("computePotential", work, named("firstSource", first), named("endSource", end),
                                 order.args(), order.origin, momentArgs(), induced.dipoles, devicePoints, potential);
    }
    std::vector<double> result = potential.downloadReals();
    result.resize(points.size());
    return result;
}

} // namespace OpenMMPolar
