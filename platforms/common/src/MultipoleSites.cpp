#include "MultipoleSites.h"
#include "openmmpolar/internal/Constants.h"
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

/// The places in a table of kernels/controls.cc after the field: a factor that is always 0, and the groups' factors.
constexpr int ZeroFactor = 3, FirstFactor = 4;

template <class Controls>
void appendTable(std::vector<double>& tables, const Controls& values) {
    const Vec3 field = values.field / CoulombConstant;
    tables.insert(tables.end(), {field[0], field[1], field[2], 0.0});
    tables.insert(tables.end(), values.momentFactors.begin(), values.momentFactors.end());
    tables.insert(tables.end(), values.polarizabilityFactors.begin(), values.polarizabilityFactors.end());
}

DeviceArray real4s(Device& device, const char* name, size_t perAtom) {
    return {device, name, Scalar::Real, 4, perAtom * device.numAtoms()};
}

/** Polarity in kernels/multipoles.cc. The bound keeps a product of two within the range of a float. */
std::array<double, 4> polarityOf(const MultipoleSite& site) {
    const double inverseCube = site.dampingFactor > 0.0 ? std::min(1e15, std::pow(site.dampingFactor, -3)) : 0.0;
    const bool hasMoments = site.charge != 0.0 || site.dipole != Vec3() || site.quadrupole != std::array<double, 6>{};
    const bool varies = site.polarizabilityGroup != 0 && site.polarizability > 0.0;
    return {inverseCube, site.thole, site.polarizability,
            (hasMoments ? 1.0 : 0.0) + (varies ? 2.0 : 0.0) + 4.0 * site.tholeType};
}

/**
 * (f^2, t) with t = (x/a)^(2/3), for the value x of Thole's exponent from which damping changes nothing at the working
 * precision. A pair is damped while r^2 < f_i^2 f_j^2 max(t_i, t_j).
 */
std::array<double, 2> reachOf(const MultipoleSite& site, double leastThole, bool isDouble) {
    const double undamped = isDouble ? 45.0 : 25.0;
    return {site.dampingFactor * site.dampingFactor, std::pow(undamped / std::max(leastThole, 1e-20), 2.0 / 3.0)};
}

/** For each Thole type, the smallest Thole parameter of its pairs. */
std::vector<double> leastPairTholes(const MultipoleModel& model) {
    std::vector<double> least(model.numTholeTypes, HUGE_VAL);
    for (size_t k = 0; k < model.pairTholes.size(); k++)
        if (model.pairTholes[k] >= 0.0)
            least[k / model.numTholeTypes] = std::min(least[k / model.numTholeTypes], model.pairTholes[k]);
    return least;
}

} // namespace

MultipoleSites::MultipoleSites(Device& device, SpatialOrder& order, Results& results, Totals& totals,
                               const MultipoleVariant& variant, const Defines& defines)
    : device(device), order(order), results(results), totals(totals), variant(variant),
      programs(device, "sites.cc", defines), queryProgram(device, "observables.cc", defines),
      derivativeProgram(device, "derivatives.cc", defines), frames(device, "frames", Scalar::Int, 4, device.numAtoms()),
      localMoments(real4s(device, "localMoments", 2)),
      localMomentsYz(device, "localMomentsYz", Scalar::Real, 1, device.numAtoms()),
      particlePolarities(real4s(device, "particlePolarities", 1)),
      particleReaches(device, "particleReaches", Scalar::Real, 2, device.numAtoms()),
      groups(device, "groups", Scalar::Int, 2, device.numAtoms()),
      plan(device, "plan", Scalar::Int, 1, sizeof(DevicePlan) / sizeof(int)),
      pastDipoles(real4s(device, "pastDipoles", variant.mutual ? PredictorSchedule::NumSlots * variant.numSets : 0)),
      pastPositions(real4s(device, "pastPositions", variant.mutual ? PredictorSchedule::NumSlots : 0)),
      momentsYz(device, "momentsYz", Scalar::Real, 1, device.numAtoms()),
      controls(device, "controls", Scalar::Real, 1, 0), moments(real4s(device, "moments", 2)),
      polarities(real4s(device, "polarities", 1)), reaches(device, "reaches", Scalar::Real, 2, device.numAtoms()),
      dipoles(real4s(device, "dipoles", variant.numSets)), residuals(real4s(device, "residuals", variant.numSets)),
      sources(real4s(device, "sources", variant.numSets)), realField(real4s(device, "realField", variant.numSets)),
      reciprocalField(real4s(device, "reciprocalField", variant.numSets)),
      realHessians(real4s(device, "realHessians", variant.extrapolated ? 2 * variant.numSets : 0)),
      reciprocalHessians(real4s(device, "reciprocalHessians", variant.extrapolated ? 2 * variant.numSets : 0)),
      realSums(real4s(device, "realSums", 4)), reciprocalSums(real4s(device, "reciprocalSums", 4)),
      realVirials(device, "realVirials", Scalar::Real, 9, device.numAtoms()),
      reciprocalVirials(device, "reciprocalVirials", Scalar::Real, 9, device.numAtoms()),
      orderWeights(device, "orderWeights", Scalar::Real, 1, 0), orderFields(real4s(device, "orderFields", 0)),
      orderForces(real4s(device, "orderForces", variant.extrapolated ? 1 : 0)) {}

void MultipoleSites::upload(const MultipoleModel& newModel) {
    model = &newModel;
    const std::vector<double> leastTholes = leastPairTholes(newModel);
    std::vector<int> definitions, receivers;
    std::vector<double> low, high, yz, polarity, reach;
    for (int particle = 0; particle < device.numAtoms(); particle++) {
        const MultipoleSite& site = model->sites[particle];
        const std::array<double, 6>& q = site.quadrupole;
        const std::array<double, 4> values = polarityOf(site);
        definitions.insert(definitions.end(), {site.atomZ, site.atomX, site.atomY, site.axisType});
        receivers.insert(receivers.end(), {particle, site.atomZ, site.atomX, site.atomY});
        low.insert(low.end(), {site.dipole[0], site.dipole[1], site.dipole[2], site.charge});
        high.insert(high.end(), {q[0], q[1], q[2], q[3]});
        yz.push_back(q[4]);
        polarity.insert(polarity.end(), values.begin(), values.end());
        for (double value :
             reachOf(site, std::min(site.thole, leastTholes[site.tholeType]), device.context().getUseDoublePrecision()))
            reach.push_back(variant.polarizable ? value : 0.0);
    }
    low.insert(low.end(), high.begin(), high.end());
    frames.upload(std::move(definitions));
    localMoments.upload(std::move(low));
    localMomentsYz.upload(std::move(yz));
    particlePolarities.upload(std::move(polarity));
    particleReaches.upload(std::move(reach));
    results.setReceivers(receivers);
    exclude({});

    const std::vector<double> weights = variant.seriesWeights(newModel);
    numOrders = static_cast<int>(weights.size());
    orderFields.resize(numOrders * numDipoleScalars() / 4);
    orderWeights.upload(weights);
}

void MultipoleSites::uploadControls(const MultipoleControls& values) {
    std::vector<double> tables;
    appendTable(tables, values);
    for (const Slopes& slopes : values.slopes)
        appendTable(tables, slopes);
    controls.upload(std::move(tables));
}

void MultipoleSites::exclude(const std::vector<int>& particles) {
    std::vector<int> places;
    for (const MultipoleSite& site : model->sites)
        places.insert(places.end(), {FirstFactor + site.momentGroup,
                                     FirstFactor + model->numMomentGroups + site.polarizabilityGroup});
    for (size_t particle : particles)
        places[2 * particle] = ZeroFactor;
    groups.upload(std::move(places));
}

void MultipoleSites::enqueueBeginning(const PredictorSchedule::Plan& newPlan) {
    DevicePlan sent = {{}, newPlan.newestSlot, newPlan.storeSlot};
    std::copy(newPlan.weights.begin(), newPlan.weights.end(), sent.weights.begin());
    programs[Preparation].launch("beginEvaluation", 1, KernelArg::ofValue(sent), plan, results.status);
}

void MultipoleSites::enqueuePreparation() {
    programs[Preparation].launch("prepareSites", device.numAtoms(), order.args(), order.contextSlots, frames,
                                 localMoments, localMomentsYz, particlePolarities, particleReaches, groups, controls,
                                 plan, pastDipoles, pastPositions, momentArgs(), polarities, reaches, dipoles,
                                 totals.recordArgs(), results.status);
}

void MultipoleSites::enqueueFinish(Wanted wanted) {
    programs[wanted].launch("finishSites", device.numAtoms(), order.args(), frames, momentArgs(), polarities, dipoles,
                            residuals, realSums, reciprocalSums, realVirials, reciprocalVirials, orderForces, controls,
                            plan, pastDipoles, pastPositions, totals.terms, results.shares, results.status);
}

void MultipoleSites::enqueueDerivative(int index) {
    const int tableSize = FirstFactor + model->numMomentGroups + model->numPolarizabilityGroups;
    derivativeProgram.launch("differentiateSites", device.numAtoms(), order.args(), order.contextArgs(), frames,
                             localMoments, localMomentsYz, particlePolarities, groups, controls,
                             (index + 1) * tableSize, momentArgs(), dipoles, realSums, reciprocalSums, realField,
                             reciprocalField, numOrders, orderWeights, orderFields, totals.terms, results.status);
}

void MultipoleSites::enqueueDipoleSums() {
    queryProgram.launch("sumDipoles", totals.threadsFor(device.numAtoms()), order.args(), order.contextArgs(),
                        momentArgs(), dipoles, totals.blockSums);
}

std::vector<double> MultipoleSites::dipolesWithout(const std::vector<int>& particles) {
    std::vector<double> values = dipoles.downloadReals();
    const std::vector<int> places = order.sortedIndex.downloadInts();
    for (size_t set = 0; set < static_cast<size_t>(variant.numSets); set++)
        for (int particle : particles)
            std::fill_n(&values[4 * (set * device.numAtoms() + places[particle])], 4, 0.0);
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
        const Teamwork work = {static_cast<int>(points.size()), device.layout().warp, 0.25 * (end - first) + 32.0};
        queryProgram.launchTeams("computePotential", work, first, end, order.args(), order.origin, momentArgs(),
                                 dipoles, devicePoints, potential);
    }
    std::vector<double> result = potential.downloadReals();
    result.resize(points.size());
    return result;
}

} // namespace OpenMMPolar
