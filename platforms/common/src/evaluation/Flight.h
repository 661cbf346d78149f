#ifndef OPENMMPOLAR_COMMON_FLIGHT_H_
#define OPENMMPOLAR_COMMON_FLIGHT_H_

#include "primitives/flight.h"
#include "runtime/Device.h"
#include <functional>
#include <vector>

namespace OpenMMPolar {

/**
 * Several steps of dynamics that are enqueued without a wait.
 *
 * The forces assume that each evaluation is routine, and the device logs its status. The first that is not stalls the
 * flight, and all that follows does nothing. The integrator then repeats that evaluation with the usual wait, so a
 * retry or an error happens at its own step, and the trajectory is the same as without flights.
 */
class Flight {
public:
    using Reader = std::function<void(const Status&)>;

    explicit Flight(Device& device);

    /** Adds a step, and returns its number for the record. The first begins the flight. */
    int addStep() { return ++numSteps; }
    bool isOn() const { return numSteps > 0; }
    /** Differs from one flight to the next. */
    long long number() const { return numLandings; }

    /** Returns a slot in the log for an evaluation of this step. If the step succeeds, `read` gets the status. */
    int enroll(Reader read);

    /** Waits for the device, and ends the flight. Returns how many of the steps that were enqueued whole have
     * succeeded. */
    int land(int enqueued);

    DeviceArray record;

private:
    struct Entry {
        int step;
        Reader read;
    };

    Device& device;
    int numSteps = 0;
    long long numLandings = 0;
    std::vector<Entry> entries;
    std::unique_ptr<Backend::Readback> readback;
};

} // namespace OpenMMPolar

#endif
