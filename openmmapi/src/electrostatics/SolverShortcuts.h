#ifndef OPENMMPOLAR_SOLVERSHORTCUTS_H_
#define OPENMMPOLAR_SOLVERSHORTCUTS_H_

#include "openmmapi/src/core/Geometry.h"
#include "openmmapi/src/core/Instant.h"
#include "openmmapi/src/electrostatics/model/MultipoleModel.h"
#include <optional>

namespace OpenMMPolar {

/**
 * When a Mutual solve may take the shortcuts of physics/core/shortcuts.h: passes on a coarse mesh, and a last step
 * without a pass.
 *
 * The solver then only estimates its residual. The sums for the forces give the true one, and if that misses the
 * target, the solve goes on with exact passes. Such a miss costs time, so it makes the following steps more cautious.
 */
class SolverShortcuts {
public:
    /** The least sizes of the coarse mesh in this box, if one would save enough. */
    static std::optional<std::array<int, 3>> coarseGrid(const MultipoleModel& model, const PeriodicBox& box);

    /** The relative error that a mesh of these sizes makes in a correction to the dipoles of a liquid. */
    static double meshError(double beta, const std::array<int, 3>& grid, const PeriodicBox& box);

    /** Whether the true residual stands clear of rounding at the model's target. */
    static bool canVerify(const MultipoleModel& model, bool doublePrecision);

    /** The factor on the estimated errors. All evaluations of one instant get the same, so a query leaves no trace. */
    double margin(Instant now) const { return now == newestInstant ? newestMargin : nextMargin; }

    /** Takes in a solve that was for a step of dynamics. */
    void record(Instant now, bool hasMissed);

private:
    static constexpr double LeastMargin = 1.2;

    Instant newestInstant;
    double newestMargin = LeastMargin, nextMargin = LeastMargin;
};

} // namespace OpenMMPolar

#endif
