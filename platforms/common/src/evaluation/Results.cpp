#include "evaluation/Results.h"

namespace OpenMMPolar {

Results::Results(SharedStages& stages, SpatialOrder& order, Totals& totals, const char* forceName, int sharesPerSite)
    : device(stages.device), flight(stages.flight), order(order), totals(totals), forceName(forceName),
      program(device, "evaluation/results.cc", {}), readback(device.backend().createReadback(sizeof(Status))),
      shareStarts(device, "shareStarts", Types::Int, device.numAtoms() + 1),
      shareIndices(device, "shareIndices", Types::Int, 0),
      status(device, "status", {"Status", Scalar::Int, sizeof(Status) / sizeof(int)}, 1),
      coincidentWith(device, "coincidentWith", Types::Int, device.numAtoms()),
      shares(device, "shares", Types::Real4, static_cast<size_t>(sharesPerSite) * device.numAtoms()) {}

void Results::setReceivers(const std::vector<int>& receivers) {
    std::vector<std::vector<int>> received(device.numAtoms());
    for (int share = 0; share < static_cast<int>(receivers.size()); share++)
        if (receivers[share] >= 0)
            received[receivers[share]].push_back(share);
    uploadLists(received, shareStarts, shareIndices);
}

void Results::beginEvaluation(ForceLimit* newLimit) {
    limit = newLimit;
    if (isUnfinished && !flight.isOn())
        status.clear();
    isUnfinished = true;
    numEvaluations++;
}

KernelArgs Results::enroll(const Flight::Reader& read) {
    const auto land = [this, read, number = numEvaluations](const Status& reported) {
        read(reported);
        if (number == numEvaluations)
            endEvaluation(reported);
    };
    return kernelArgs(flight.record, status, named("logSlot", flight.isOn() ? flight.enroll(land) : -1));
}

void Results::enqueueForces() {
    program.launch("addForces", device.numAtoms(), device.numAtomsArg(), order.contextSlots, shareStarts, shareIndices,
                   shares, device.forceArgs(), status, flight.record);
}

Status Results::waitForStatus() {
    const Status early = readStatus();
    if (early.extreme == 0 || early.solved == 0)
        return early;
    enqueueStatus();
    return readStatus();
}

Structure Results::structure() {
    return {*device.context().getContextImpl(), order.isPeriodic()};
}

void Results::checkPositions(const Status& reported) {
    if (reported.culprit[BadPosition] != Unset)
        failBadPosition(structure());
}

void Results::checkSeparations(const Status& reported) {
    const int particle = reported.culprit[CoincidentSites];
    if (particle != Unset)
        failCoincidentSites(forceName, structure(), particle, coincidentWith.downloadInts()[particle]);
}

void Results::endEvaluation(const Status& reported) {
    isUnfinished = reported.notFinite != 0 || reported.forceTooLarge != 0;
    if (reported.notFinite != 0)
        failForceOverflow(forceName, structure(), reported.notFinite - 1);
    ForceLimit ofQuery;
    if (reported.forceTooLarge != 0)
        (limit != nullptr ? *limit : ofQuery).report(forceName, structure(), reported.forceTooLarge - 1);
    else
        totals.remember();
}

} // namespace OpenMMPolar
