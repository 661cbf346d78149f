#ifndef OPENMMPOLAR_COMMON_PASSFORECAST_H_
#define OPENMMPOLAR_COMMON_PASSFORECAST_H_

#include "primitives/status.h"
#include <algorithm>
#include <array>
#include <deque>

namespace OpenMMPolar {

/** The passes of a solve that are enqueued together. The device picks the mesh, so a pass may offer both. */
struct Passes {
    int first = 0, last = 0;
    int lastFine = Unset, firstCoarse = Unset;

    bool hasFine(int pass) const { return pass <= std::min(last, lastFine); }
    bool hasCoarse(int pass) const { return pass >= firstCoarse && pass <= last; }
};

/** Guesses the passes that a solve will take from earlier solves of its kind. No result depends on the guess. */
class PassForecast {
public:
    /** The median of the last three. With playsSafe, it is what would have served all that are remembered. */
    Passes expected(bool playsSafe) const {
        const auto most = [&](const auto& valueOf) {
            std::array<int, 3> last = {valueOf(recent[0]), valueOf(recent[1]), valueOf(recent[2])};
            std::sort(last.begin(), last.end());
            int value = last[1];
            for (size_t k = 0; playsSafe && k < recent.size(); k++)
                value = std::max(value, valueOf(recent[k]));
            return value;
        };
        return {0, most([](const Passes& p) { return p.last; }), most([](const Passes& p) { return p.lastFine; }),
                -most([](const Passes& p) { return -p.firstCoarse; })};
    }

    void record(int last, int firstCoarse) {
        recent.push_front({0, last, std::min(last, firstCoarse - 1), firstCoarse});
        recent.resize(std::min(recent.size(), Remembered));
    }

private:
    static constexpr size_t Remembered = 40;

    std::deque<Passes> recent = std::deque<Passes>(3, {0, 0, 0, Unset});
};

} // namespace OpenMMPolar

#endif
