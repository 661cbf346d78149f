#include "openmmapi/src/electrostatics/PredictorSchedule.h"
#include <algorithm>
#include <utility>

namespace OpenMMPolar {

namespace {

/// Steps beyond this, in ps, sample the vibrations of bonds too rarely for a long series, which then amplifies them.
constexpr double LongStep = 0.005;
constexpr int DepthForLongSteps = 2;

double binomial(int n, int k) {
    double result = 1.0;
    for (int i = 1; i <= k; i++)
        result = result * (n - k + i) / i;
    return result;
}

/** The weight of the solution j steps back, out of n: (-1)^(j+1) j C(2n, n-j) / C(2n-2, n-1). */
double predictorWeight(int n, int j) {
    return (j % 2 == 1 ? 1 : -1) * j * binomial(2 * n, n - j) / binomial(2 * n - 2, n - 1);
}

} // namespace

bool PredictorSchedule::replacesNewest(Instant now) const {
    return now == newestInstant || (newestIsProvisional && now.time == newestInstant.time);
}

bool PredictorSchedule::followsInnerLoop(Instant now) const {
    // Any step may have two evaluations, if something has made the integrator drop its forces.
    return now.substep == 0 && now.time > newestInstant.time && newestInstant.substep >= 2;
}

bool PredictorSchedule::followsLongStep(Instant now) const {
    if (replacesNewest(now))
        return newestFollowsLongStep;
    return newestInstant.substep < 2 && now.time - newestInstant.time > LongStep;
}

PredictorSchedule::Plan PredictorSchedule::plan(Instant now) const {
    Plan result;
    result.storeSlot = slots.back();
    if (size == 0 || now < newestInstant)
        return result;
    result.newestSlot = slots[0];
    // A step that is evaluated again gets the same guess again, so that getState() leaves no trace in a trajectory.
    const int skipped = replacesNewest(now) ? 1 : 0;
    const int depth = followsLongStep(now) ? DepthForLongSteps : Depth;
    const int available = skipped == 0 && newestStartsAnew ? 1 : size - skipped;
    const int steps = std::min(available, repeatsLastSubstep && followsInnerLoop(now) ? 1 : depth);
    for (int j = 1; j <= steps; j++)
        result.weights[slots[skipped + j - 1]] = predictorWeight(steps, j);
    result.hasGuess = steps > 0;
    return result;
}

void PredictorSchedule::record(Instant now, const Box& box, const Outcome& outcome) {
    const bool continues = size > 0 && !(now < newestInstant);
    const bool sameInstant = continues && replacesNewest(now);
    const bool newBox = continues && box != newestBox;
    if (continues && !newBox && followsInnerLoop(now))
        repeatsLastSubstep = !outcome.moved;
    if (continues && !outcome.moved && !newBox) {
        // The same step again. After a change of a parameter, the later solution counts. An equal one must not take the
        // place of the first, since the slots decide the order in which a guess is summed.
        if (sameInstant && std::exchange(newestGuessError, outcome.guessError) != outcome.guessError)
            std::swap(slots.front(), slots.back());
        return;
    }

    const bool poorGuess = plan(now).hasGuess && !(outcome.guessError < PoorGuess);
    const bool notATimeStep = sameInstant && !newBox && !newestIsProvisional;
    if (!continues || notATimeStep)
        size = 0;
    else if (!sameInstant && newestStartsAnew)
        size = 1;
    newestStartsAnew = poorGuess;
    if (sameInstant && size > 0) {
        std::swap(slots.front(), slots.back());
    } else {
        std::rotate(slots.begin(), slots.end() - 1, slots.end());
        size = std::min(size + 1, Depth + 1);
    }
    newestFollowsLongStep = followsLongStep(now);
    newestGuessError = outcome.guessError;
    newestInstant = now;
    newestBox = box;
    newestIsProvisional = newBox;
}

} // namespace OpenMMPolar
