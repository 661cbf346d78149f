#include "openmmapi/src/electrostatics/SolverShortcuts.h"
#include <algorithm>
#include <cmath>

namespace OpenMMPolar {

namespace {

/// The spacing of the coarse mesh times Ewald's beta. Its error is then about 1e-3.
constexpr double CoarseSpacing = 0.72;
constexpr int LeastCoarseSize = 8;

/// A miss raises the margin by the first factor, and each step without one lowers it by the second. So at most about
/// one step in eighty misses, where a miss costs as much as ten passes.
constexpr double AfterMiss = 1.04, AfterHit = 0.9995, LargestMargin = 10.0;

} // namespace

std::optional<std::array<int, 3>> SolverShortcuts::coarseGrid(const MultipoleModel& model, const PeriodicBox& box) {
    if (!model.boundary.usesEwald())
        return std::nullopt;
    std::array<int, 3> grid{};
    double share = 1.0;
    for (int axis = 0; axis < 3; axis++) {
        const double size = std::ceil(model.ewaldAlpha * length(box[axis]) / CoarseSpacing);
        grid[axis] = static_cast<int>(std::min<double>(std::max<double>(size, LeastCoarseSize), model.grid[axis]));
        share *= static_cast<double>(grid[axis]) / model.grid[axis];
    }
    return share <= 0.5 ? std::optional(grid) : std::nullopt;
}

double SolverShortcuts::meshError(double beta, const std::array<int, 3>& grid, const PeriodicBox& box) {
    double spacing = 0.0;
    for (int axis = 0; axis < 3; axis++)
        spacing = std::max(spacing, length(box[axis]) / grid[axis]);
    // Splines of order 5 err with (beta h)^5. The factor, in nm^2, is a fit for AMOEBA water.
    return 5.6e-4 * beta * beta * std::pow(beta * spacing, 5);
}

bool SolverShortcuts::canVerify(const MultipoleModel& model, bool doublePrecision) {
    return model.targetResidual >= (doublePrecision ? 1e-10 : 5e-6);
}

void SolverShortcuts::record(Instant now, bool hasMissed) {
    if (now == newestInstant && !hasMissed)
        return;
    newestMargin = margin(now);
    newestInstant = now;
    nextMargin = std::clamp(newestMargin * (hasMissed ? AfterMiss : AfterHit), LeastMargin, LargestMargin);
}

} // namespace OpenMMPolar
