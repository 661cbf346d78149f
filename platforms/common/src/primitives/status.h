// What an evaluation tells the host. This file is both C++ and kernel source.
#ifndef OPENMMPOLAR_COMMON_STATUS_H_
#define OPENMMPOLAR_COMMON_STATUS_H_

// The kernels' dialect has this already.
#ifndef GLOBAL_ID
using mm_ulong = unsigned long long;
#endif

enum { BadPosition, DegenerateFrame, CoincidentSites, Catastrophe, NumFailureKinds };
enum { Unset = 0x7fffffff };
// The stages before pass 0, and those that turn dipoles into results, count as these passes.
enum { SetupPass = -1, ResultsPass = 0x7fffffff };

// A sum of squared residuals is in fixed point, and reaches the target at this value.
#define WHOLE_TARGET 4294967296.0f

typedef struct {
    mm_ulong trueResiduals[2]; // of each set, if the solver has only estimated them; see WHOLE_TARGET
    // Kernels of passes after this one do nothing, so the host may launch more passes than turn out to be needed.
    int lastPass;
    int solved;
    int failed;
    int culprit[NumFailureKinds]; // the lowest particle index for each kind of failure, or Unset
    int farNeeded, nearNeeded;    // the longest row that did not fit its pair list, or 0
    int searchOverflow;           // whether a row of the Verlet list did not fit
    int gridOverflow;
    int negativeCurvature;
    // The structure is so strained that forces may overflow, so the host must wait for them.
    int extreme;
    int moved;          // see PredictorSchedule::Outcome
    float guessError;   // likewise
    float residualNorm; // e nm, of the dipole set with the larger one
    int firstCoarse;    // the first pass on the coarse mesh, or Unset
    int isEstimated;    // whether the solve has ended in a step without a pass, so that its residual is yet to be found
    float target2;      // the squared norm of the residual, in (e nm)^2, below which the dipoles have converged
    float margin, coarseError; // see chooseMove()
    int hasGuess;              // whether the predictor has made one
    int logSlot;               // see flight.h
    int contact;               // the lowest particle whose moments meet others within CONTACT_DISTANCE, or Unset
    int allowsContact;         // see SoftCore
    int siteShiftBits;         // the largest distance between a pair sum's site and its atom, as the bits of a float

    // These are found after the host has usually stopped waiting, so only the host clears them. Particle index + 1.
    int forceTooLarge, notFinite;
} Status;

#endif
