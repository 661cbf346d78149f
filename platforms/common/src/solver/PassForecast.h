#ifndef OPENMMPOLAR_COMMON_PASSFORECAST_H_
#define OPENMMPOLAR_COMMON_PASSFORECAST_H_

#include <algorithm>
#include <array>

namespace OpenMMPolar {

/** Guesses the passes that a solve will take: the median of the last three solves of its kind. */
class PassForecast {
public:
    int expected(bool hasGuess, bool withForces) const {
        Recent sorted = recent.at(kind(hasGuess, withForces));
        std::sort(sorted.begin(), sorted.end());
        return sorted[1];
    }

    void record(bool hasGuess, bool withForces, int passes) {
        Recent& last = recent.at(kind(hasGuess, withForces));
        last = {passes, last[0], last[1]};
    }

private:
    using Recent = std::array<int, 3>;
    static int kind(bool hasGuess, bool withForces) { return (hasGuess ? 2 : 0) + (withForces ? 1 : 0); }

    std::array<Recent, 4> recent{};
};

} // namespace OpenMMPolar

#endif
