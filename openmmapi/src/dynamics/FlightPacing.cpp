#include "openmmapi/src/dynamics/FlightPacing.h"
#include "openmm/CMMotionRemover.h"
#include "openmmapi/src/forces/PolarForceImpl.h"
#include "openmmapi/src/interop/privates/OpenMMPrivates.h"
#include <algorithm>

namespace OpenMMPolar {

namespace {

constexpr int LongestFlight = 16, LongestPause = 1024;

} // namespace

int FlightPacing::quietSteps(OpenMM::ContextImpl& context) {
    int steps = LongestFlight;
    for (OpenMM::ForceImpl* impl : context.getForceImpls()) {
        const OpenMM::Force& force = impl->getOwner();
        if (const std::optional<BarostatClock> clock = findBarostatClock(*impl))
            steps = clock->frequency > 0 ? std::min(steps, clock->frequency - 1 - clock->sinceMove) : steps;
        else if (dynamic_cast<PolarForceImpl*>(impl) == nullptr && typeid(force) != typeid(OpenMM::CMMotionRemover))
            return 0;
    }
    return steps;
}

void FlightPacing::rewind(OpenMM::ContextImpl& context, int steps) {
    for (OpenMM::ForceImpl* impl : context.getForceImpls())
        if (const std::optional<BarostatClock> clock = findBarostatClock(*impl))
            clock->sinceMove -= steps;
}

int FlightPacing::nextLength() {
    return pause > 0 && pause-- > 0 ? 1 : length;
}

void FlightPacing::record(int enqueued, int succeeded) {
    if (succeeded == enqueued) {
        length = std::min(2 * length, LongestFlight);
        nextPause = std::max(nextPause / 2, 1);
    } else {
        length = 2;
        pause = nextPause;
        nextPause = std::min(2 * nextPause, LongestPause);
    }
}

} // namespace OpenMMPolar
