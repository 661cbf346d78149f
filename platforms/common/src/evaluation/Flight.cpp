#include "evaluation/Flight.h"
#include <algorithm>
#include <utility>

namespace OpenMMPolar {

Flight::Flight(Device& device)
    : record(device, "flight", {"FlightRecord", Scalar::Int, sizeof(FlightRecord) / sizeof(int)}, 1), device(device) {}

int Flight::enroll(Reader read) {
    entries.push_back({numSteps, std::move(read)});
    return static_cast<int>(entries.size()) - 1;
}

int Flight::land(int enqueued) {
    numSteps = 0;
    const std::vector<Entry> enrolled = std::exchange(entries, {});
    numLandings++;
    if (!readback)
        readback = device.backend().createReadback(record.bytes());
    readback->start(record.get());
    record.clear();
    const auto& outcome = *static_cast<const FlightRecord*>(readback->wait());
    const int succeeded = outcome.stalledAt == 0 ? enqueued : std::min(enqueued, outcome.stalledAt - 1);
    for (size_t slot = 0; slot < enrolled.size() && enrolled[slot].step <= succeeded; slot++)
        enrolled[slot].read(outcome.log[slot]);
    return succeeded;
}

} // namespace OpenMMPolar
