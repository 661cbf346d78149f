// These functions read and write the Status.
#include "primitives/status.h"

#define STATUS_ARG GLOBAL Status* RESTRICT status

// One thread does this before an evaluation.
FUNCTION void resetStatus(STATUS_ARG) {
    status->lastPass = Unset;
    status->solved = status->failed = 0;
    for (int kind = 0; kind < NumFailureKinds; kind++)
        status->culprit[kind] = Unset;
    status->farNeeded = status->nearNeeded = 0;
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
