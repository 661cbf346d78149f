// These functions read and write the Status.
#include "primitives/flight.h"

#define STATUS_ARG GLOBAL Status* RESTRICT status

// One thread does this before an evaluation.
FUNCTION void resetStatus(STATUS_ARG) {
    status->lastPass = Unset;
    status->solved = status->failed = 0;
    for (int kind = 0; kind < NumFailureKinds; kind++)
        status->culprit[kind] = Unset;
    status->farNeeded = status->nearNeeded = status->searchOverflow = 0;
    status->firstCoarse = Unset;
    status->isEstimated = status->hasGuess = 0;
    status->trueResiduals[0] = status->trueResiduals[1] = 0;
    status->gridOverflow = status->negativeCurvature = status->extreme = status->moved = 0;
    status->guessError = status->residualNorm = 0;
    status->siteShiftBits = 0;
    status->contact = Unset;
}

// A kernel never changes the answer for its own pass, so all its threads agree on it.
FUNCTION bool isPassSkipped(STATUS_ARG, int pass) {
    return pass == ResultsPass ? !status->solved || status->failed : status->lastPass < pass;
}

// Lets this pass finish and cancels all that follows.
FUNCTION void abortAfterPass(STATUS_ARG, int pass) {
    ATOMIC_MIN(&status->lastPass, pass);
    status->failed = 1;
}

FUNCTION void reportFailure(STATUS_ARG, int pass, int kind, int particle) {
    ATOMIC_MIN(&status->culprit[kind], particle);
    abortAfterPass(status, pass);
}

FUNCTION void reportSearchOverflow(STATUS_ARG) {
    status->searchOverflow = 1;
    abortAfterPass(status, SetupPass);
}

// Whether the true residual has turned out to be above the target. The results must then go no further.
FUNCTION bool hasMissedTarget(STATUS_ARG) {
    return (status->trueResiduals[0] | status->trueResiduals[1]) >= (mm_ulong)WHOLE_TARGET;
}

// Nothing happens outside a flight, where the step is 0.
FUNCTION void stallFlight(FLIGHT_ARG) {
    if (flight->stalledAt == 0)
        flight->stalledAt = flight->step;
}

// Follows resetStatus(). Behind a stalled step, an evaluation does nothing.
FUNCTION void joinFlight(FLIGHT_ARG, STATUS_ARG, int logSlot) {
    status->logSlot = logSlot;
    if (flight->stalledAt != 0 && flight->stalledAt < flight->step)
        abortAfterPass(status, SetupPass);
}
