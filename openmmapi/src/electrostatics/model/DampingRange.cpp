#include "openmmapi/src/electrostatics/model/DampingRange.h"
#include <algorithm>
#include <cmath>

namespace OpenMMPolar {

double inverseDampingCube(const MultipoleSite& site) {
    return site.dampingFactor > 0.0 ? std::min(1e15, std::pow(site.dampingFactor, -3)) : 0.0;
}

std::vector<std::array<double, 2>> computeDampingRanges(const MultipoleModel& model, bool doublePrecision) {
    std::vector<double> leastOfType(model.numTholeTypes, HUGE_VAL);
    for (size_t k = 0; k < model.pairTholes.size(); k++)
        if (double& least = leastOfType[k / model.numTholeTypes]; model.pairTholes[k] >= 0.0)
            least = std::min(least, model.pairTholes[k]);

    const double undamped = doublePrecision ? 45.0 : 25.0;
    std::vector<std::array<double, 2>> ranges;
    for (const MultipoleSite& site : model.sites) {
        const double thole = std::max(std::min(site.thole, leastOfType[site.tholeType]), 1e-20);
        // Without damping, two sites are unstable while r^6 < 4 alpha_i alpha_j.
        const double size = std::max(site.dampingFactor * site.dampingFactor, std::cbrt(site.polarizability));
        const double range = site.dampingFactor > 0.0 ? std::pow(undamped / thole, 2.0 / 3.0) : 0.0;
        ranges.push_back({size, std::max(range, 1.001 * std::cbrt(4.0))});
    }
    return ranges;
}

} // namespace OpenMMPolar
