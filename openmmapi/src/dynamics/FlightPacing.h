#ifndef OPENMMPOLAR_FLIGHTPACING_H_
#define OPENMMPOLAR_FLIGHTPACING_H_

#include "openmm/internal/ContextImpl.h"

namespace OpenMMPolar {

/** How many steps a device may have in flight. A stall wastes those behind it, so flights are short after one. */
class FlightPacing {
public:
    /** The steps from now on in which no force needs the host, as a barostat does for its move. */
    static int quietSteps(OpenMM::ContextImpl& context);
    /** Takes back steps that have begun but not happened from what the forces have counted. */
    static void rewind(OpenMM::ContextImpl& context, int steps);

    /** The most steps for the next flight. Fewer than two mean one ordinary step. */
    int nextLength();
    void record(int enqueued, int succeeded);

private:
    int length = 2;
    int pause = 0, nextPause = 1; ///< in ordinary steps
};

} // namespace OpenMMPolar

#endif
