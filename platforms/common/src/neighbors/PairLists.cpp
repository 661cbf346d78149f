#include "neighbors/PairLists.h"
#include <algorithm>
#include <cmath>
#include <set>

namespace OpenMMPolar {

namespace {

/// The near row of an atom in a protein, with room to spare.
constexpr double UsualNearPairs = 64.0;

} // namespace

PairLists::PairLists(Device& device, SpatialOrder& order, double cutoff, bool keepsCouplings, const Defines& defines)
    : device(device), order(order), keepsCouplings(keepsCouplings), reach(order.neighbors, cutoff),
      program(device, "neighbors/buildLists.cc", defines), scaledPairs(device),
      scales(device, "scales", Types::Real4, 0), farLists(device, "farLists", Types::Int, 0),
      nearLists(device, "nearLists", Types::Int, 0), listLengths(device, "listLengths", Types::Int4, device.numAtoms()),
      ranges(device, "ranges", Types::Real2, device.numAtoms()), couplings(device, "couplings", Types::Int2, 0) {
    reach.cutoff = cutoff;
    setCapacities(order.isPeriodic() ? order.expectedNeighbors(cutoff) : 0.0, UsualNearPairs);
}

void PairLists::requireFewClasses(const std::vector<ScaledPair>& pairs) {
    constexpr size_t MaxClasses = (1U << (31 - IndexBits)) - 1;
    std::set<std::array<double, 4>> classes;
    for (const ScaledPair& pair : pairs)
        classes.insert({pair.permanent, pair.direct, pair.polar, pair.mutual});
    if (classes.size() > MaxClasses)
        throw OpenMM::OpenMMException("openmm-polar: the scaled pairs have " + std::to_string(classes.size()) +
                                      " combinations of scale factors, but a GPU takes at most " +
                                      std::to_string(MaxClasses) + ". Round the factors, or use the CPU platform.");
}

void PairLists::upload(double cutoff, const std::vector<ScaledPair>& pairs) {
    reach.distance = reach.cutoff = cutoff;
    // Pairs with the same scale factors form a class.
    std::vector<double> table = {1.0, 1.0, 1.0, 1.0};
    std::map<std::array<double, 4>, int> classes;
    std::vector<std::vector<int>> partners(device.numAtoms());
    for (const ScaledPair& pair : pairs) {
        const std::array<double, 4> factors = {pair.permanent, pair.direct, pair.polar, pair.mutual};
        const auto [known, isNew] = classes.try_emplace(factors, table.size() / 4);
        if (isNew)
            table.insert(table.end(), factors.begin(), factors.end());
        partners[pair.first].push_back(PartnerTable::entry(pair.second, known->second));
        partners[pair.second].push_back(PartnerTable::entry(pair.first, known->second));
    }
    scales.upload(std::move(table));
    scaledPairs.upload(partners);
}

void PairLists::setCapacities(double far, double near) {
    farCapacity = rowCapacity(far, device.numAtoms());
    nearCapacity = rowCapacity(near, device.numAtoms());
    const size_t numAtoms = device.numAtoms();
    farLists.resize(numAtoms * farCapacity);
    nearLists.resize(numAtoms * nearCapacity);
    couplings.resize(keepsCouplings ? numAtoms * nearCapacity : 0);
    expectedFar = far;
    expectedNear = near;
}

void PairLists::grow(const Status& status) {
    const double far = expectedFar, near = expectedNear;
    setCapacities(std::max<double>(far, status.farNeeded), std::max<double>(near, status.nearNeeded));
    device.requireMemory([&] { setCapacities(far, near); });
}

KernelArgs PairLists::rowArgs() {
    return kernelArgs(named("farCapacity", farCapacity), named("nearCapacity", nearCapacity), farLists, nearLists,
                      listLengths);
}

Workload PairLists::work(int numLanes) const {
    const int pairs = order.isPeriodic() ? farCapacity + nearCapacity : device.numAtoms();
    return {device.numAtoms(), numLanes, static_cast<double>(pairs)};
}

void PairLists::enqueueBuild(DeviceArray& polarizabilities, DeviceArray& coincidentWith, DeviceArray& status) {
    program.launchRange("buildPairLists", work(device.layout().search), args(), order.neighbors.args(),
                        named("cutoff", reach.distance), polarizabilities, coincidentWith, status);
}

} // namespace OpenMMPolar
