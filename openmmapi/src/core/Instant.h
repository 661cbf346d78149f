#ifndef OPENMMPOLAR_INSTANT_H_
#define OPENMMPOLAR_INSTANT_H_

#include <tuple>

namespace OpenMMPolar {

/** When in a trajectory an evaluation happens. The time stands still within a step, so sub-steps are counted too. */
struct Instant {
    double time = 0.0; ///< ps
    int substep = 0;

    bool operator==(const Instant& other) const { return time == other.time && substep == other.substep; }
    bool operator<(const Instant& other) const { return std::tie(time, substep) < std::tie(other.time, other.substep); }
};

} // namespace OpenMMPolar

#endif
