#ifndef OPENMMPOLAR_PREDICTORSCHEDULE_H_
#define OPENMMPOLAR_PREDICTORSCHEDULE_H_

#include "openmm/Vec3.h"
#include "openmmapi/src/core/Instant.h"
#include <array>

namespace OpenMMPolar {

/**
 * Decides how past solutions make the solver's first guess, and which solutions become history.
 *
 * The platform keeps NumSlots sets of dipoles, each with the positions it belongs to, in System order. The guess is
 * the always stable predictor (Kolafa 2004) over the last Depth steps or announced sub-steps. Minimizers, barostat
 * trials, ring polymer beads and setPositions() all arrive unannounced, so time steps are told from them by the time,
 * the box and the positions.
 */
class PredictorSchedule {
public:
    static constexpr int Depth = 6;
    /// One more for the step being redone, and one that a solve may fill without harming the history.
    static constexpr int NumSlots = Depth + 2;
    using Box = std::array<OpenMM::Vec3, 3>;

    struct Plan {
        /// The guess is the sum over slots of weight times dipoles. Slots of weight zero may hold anything.
        std::array<double, NumSlots> weights{};
        bool hasGuess = false;
        /// The slot with the latest positions, or -1 if there is none.
        int newestSlot = -1;
        /// The slot in which to store this solve's dipoles and positions.
        int storeSlot = 0;
    };

    /** What a converged solve found out. */
    struct Outcome {
        /// Whether an atom is further than MovedDistance from where newestSlot has it.
        bool moved;
        /// The norm of the guess's residual over that of the guess; ignored without a guess.
        double guessError;
    };
    /// nm. Well above the rounding that wrapping into the box causes, and well below the motion in a time step.
    static constexpr double MovedDistance = 2e-5;
    /// A guess whose relative residual exceeds this did not come from the same trajectory.
    static constexpr double PoorGuess = 0.3;

    /** Plans a solve at this instant. Changes nothing. */
    Plan plan(Instant now) const;
    /** Takes in the solve that followed plan(now). Call it only for evaluations that compute forces. */
    void record(Instant now, const Box& box, const Outcome& outcome);
    /** Forgets the history. */
    void clear() { size = 0; }

private:
    bool replacesNewest(Instant now) const;
    bool followsInnerLoop(Instant now) const;
    bool followsLongStep(Instant now) const;

    int size = 0;
    Instant newestInstant;
    Box newestBox{};
    double newestGuessError = 0.0;
    bool newestFollowsLongStep = false;
    /// Whether the newest entry had a poor guess. The older ones then serve only to give it that guess again.
    bool newestStartsAnew = false;
    /// Whether the newest entry came with a new box. A barostat may have only rescaled the step before.
    bool newestIsProvisional = false;
    /// Whether a step begins where the inner loop of the last one ended, as in OpenMM's MTS integrators.
    bool repeatsLastSubstep = false;
    /// slots[0] is the newest entry; those from size on are free.
    std::array<int, NumSlots> slots = {0, 1, 2, 3, 4, 5, 6, 7};
};

} // namespace OpenMMPolar

#endif
