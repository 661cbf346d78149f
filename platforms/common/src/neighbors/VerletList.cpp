#include "neighbors/VerletList.h"
#include "neighbors/SpatialOrder.h"
#include "openmmapi/src/core/PeriodicBox.h"
#include <algorithm>

namespace OpenMMPolar {

namespace {

/// In nm. A cluster of several atoms reaches as many others as a sphere does that is this much larger.
constexpr double ClusterRadius = 0.16;
constexpr double RoomToSpare = 1.2;

/// The place of rowNeeded in a SortState.
constexpr int RowNeeded = 3;

} // namespace

VerletList::VerletList(Device& device, SpatialOrder& order)
    : device(device), order(order), clusterSize(device.layout().warp / device.layout().search),
      numClusters(order.isPeriodic() ? (device.numAtoms() - 1) / clusterSize + 1 : 0),
      program(device, "neighbors/buildVerletList.cc", boxDefines(BoxShape::Triclinic)),
      rows(device, "verletRows", Types::Int, 0), lengths(device, "verletLengths", Types::Int2, numClusters),
      ownEntries(device, "ownEntries", Types::Int, static_cast<size_t>(numClusters) * clusterSize) {}

bool VerletList::followsHistory() const {
    return std::any_of(reaches.begin(), reaches.end(), [](const Reach* reach) { return reach->followsHistory; });
}

void VerletList::setCapacity(int entries) {
    capacity = entries;
    rows.resize(static_cast<size_t>(numClusters) * capacity);
}

bool VerletList::prepare(double skin) {
    const double longestCutoff = longestCutoffIn(currentBox(device.context()));
    const auto distanceOf = [&](const Reach* reach) { return reach->cutoff > longestCutoff ? 0.0 : reach->distance; };
    double inner = 0.0, outer = 0.0;
    for (const Reach* reach : reaches)
        outer = std::max(outer, distanceOf(reach));
    for (const Reach* reach : reaches)
        inner = distanceOf(reach) < outer ? std::max(inner, distanceOf(reach)) : inner;
    const std::array wanted = {inner > 0.0 ? inner : outer, outer, skin};
    if (isBuilt && wanted == distances)
        return false;
    // Another force may still be reading the rows. Should the device have failed, the next launch says so.
    device.backend().synchronize();
    const double expected = order.expectedNeighbors(outer + skin + (clusterSize > 1 ? ClusterRadius : 0.0));
    // What the rows have grown to stays, unless the reach has become shorter.
    setCapacity(std::max(outer < distances[1] ? 0 : capacity, static_cast<int>(RoomToSpare * expected) + clusterSize));
    distances = wanted;
    isBuilt = false;
    return true;
}

void VerletList::enqueueBuild(bool isForced) {
    const auto [inner, outer, skin] = distances;
    program.launchRange("buildVerletList", {device.numAtoms(), device.layout().search, 0.25 * capacity},
                        device.numAtomsArg(), order.box.array, order.sortedAt, order.cellStarts, args(),
                        named("innerReach", inner), named("outerReach", outer), named("skin", skin),
                        named("isForced", isForced ? 1 : 0));
    isBuilt = isBuilt || isForced;
}

void VerletList::grow() {
    const int needed = order.sortState.downloadInts()[RowNeeded], before = capacity;
    if (needed <= capacity)
        return;
    device.backend().synchronize();
    isBuilt = false;
    setCapacity(static_cast<int>(RoomToSpare * needed));
    device.requireMemory([&] { setCapacity(before); });
}

KernelArgs VerletList::args() {
    return kernelArgs(named("verletCapacity", capacity), rows, lengths, ownEntries, order.sortState);
}

} // namespace OpenMMPolar
