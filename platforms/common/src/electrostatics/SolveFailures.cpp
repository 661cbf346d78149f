#include "electrostatics/SolveFailures.h"
#include "openmmapi/src/core/Constants.h"
#include "openmmapi/src/core/ForceTable.h"
#include "openmmapi/src/electrostatics/MultipoleFailures.h"
#include <algorithm>
#include <cmath>

namespace OpenMMPolar {

namespace {

int indexOfLargest(const std::vector<double>& values) {
    return static_cast<int>(std::max_element(values.begin(), values.end()) - values.begin());
}

} // namespace

std::vector<double> SolveFailures::longestVectors(DeviceArray& vectors) {
    std::vector<double> longest(model.sites.size());
    for (int set = 0; set < numSets; set++) {
        const std::vector<OpenMM::Vec3> values = sites.download(vectors, set);
        for (size_t i = 0; i < longest.size(); i++) {
            const double size = length(values[i]);
            longest[i] = std::max(longest[i], std::isnan(size) ? HUGE_VAL : size);
        }
    }
    return longest;
}

void SolveFailures::checkStability(const Status& status) {
    int particle = status.culprit[Catastrophe];
    if (particle == Unset) {
        const std::vector<double> sizes =
            longestVectors(status.negativeCurvature != 0 ? sites.induced.residuals : sites.induced.dipoles);
        particle = indexOfLargest(sizes);
        if (status.failed == 0 && sizes[particle] <= MaxInducedDipole)
            return;
    }
    failCatastrophe(results.structure(), model, particle);
}

void SolveFailures::reportNotConverged(const SolverStatistics& statistics) {
    std::vector<double> residuals = longestVectors(sites.induced.residuals);
    for (double& residual : residuals)
        residual *= ResidualDebyePerENm;
    failNotConverged(results.structure(), model, statistics, residuals);
}

void SolveFailures::reportMeshOverflow() {
    const int particle = indexOfLargest(longestVectors(sites.induced.dipoles));
    failForceOverflow(MultipoleForceName, results.structure(), particle);
}

} // namespace OpenMMPolar
