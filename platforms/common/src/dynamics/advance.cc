// The integrator's passes over the particles, with one thread for each slot; see Advance.
#include "primitives/contextForces.cc"

#include "physics/core/noise.h"
#include "primitives/flight.h"

// See StepConstants.
typedef struct {
    int4 noiseIndex;
    real innerStep, loss, noise;
} Constants;

// velm has the velocity and the inverse mass.
#define STATE_ARGS                                                                                                     \
    int numAtoms, GLOBAL real4 *RESTRICT posq, GLOBAL real4 *RESTRICT correction, GLOBAL mixed4 *RESTRICT velm,        \
        GLOBAL const Constants *RESTRICT constants
#define STATE numAtoms, posq, correction, velm, constants
// OpenMM's constraints correct the moves in posDelta.
#define MOVE_ARGS GLOBAL mixed4 *RESTRICT posDelta, GLOBAL mixed4 *RESTRICT freeMoves

FUNCTION mixed4 plusScaled(mixed4 sum, mixed factor, mixed4 v) {
    return make_mixed4(sum.x + factor * v.x, sum.y + factor * v.y, sum.z + factor * v.z, sum.w);
}

FUNCTION mixed4 loadPosition(int slot, STATE_ARGS) {
    const real4 p = posq[slot];
#ifdef USE_MIXED_PRECISION
    const real4 c = correction[slot];
    return make_mixed4((mixed)p.x + c.x, (mixed)p.y + c.y, (mixed)p.z + c.z, p.w);
#else
    return p;
#endif
}

FUNCTION void moveBy(int slot, mixed4 move, STATE_ARGS) {
    const mixed4 p = plusScaled(loadPosition(slot, STATE), 1, move);
    const real4 coarse = make_real4((real)p.x, (real)p.y, (real)p.z, (real)p.w);
    posq[slot] = coarse;
#ifdef USE_MIXED_PRECISION
    correction[slot] = make_real4((real)(p.x - coarse.x), (real)(p.y - coarse.y), (real)(p.z - coarse.z), 0);
#endif
}

// All that changes from one step to the next arrives here, so the launches that follow can be replayed.
KERNEL void beginStep(real innerStep, real loss, real noise, int4 noiseIndex, GLOBAL Constants* RESTRICT constants,
                      FLIGHT_ARG, int step) {
    if (GLOBAL_ID > 0)
        return;
    const Constants values = {noiseIndex, innerStep, loss, noise};
    *constants = values;
    flight->step = step;
}

// total is in System order. With isConstrained, the particles do not move yet.
KERNEL void advance(STATE_ARGS, FORCE_ARGS, GLOBAL const int* RESTRICT particleInSlot, GLOBAL mixed4* RESTRICT total,
                    GLOBAL mixed4* RESTRICT evaluatedAt, MOVE_ARGS, real weight, int keepsTotal, real kick, int drift,
                    int isConstrained, FLIGHT_ARG) {
    const int slot = GLOBAL_ID;
    if (slot >= numAtoms)
        return;
    const int particle = particleInSlot[slot];
    if (flight->stalledAt != 0) {
        // A CMMotionRemover goes on changing the velocities, so they are put aside.
        if (flight->stalledAt == flight->step)
            total[particle] = velm[slot];
        return;
    }
    const Constants c = *constants;
    const mixed4 zero = make_mixed4(0, 0, 0, 0);
    const mixed4 fresh = make_mixed4((mixed)(mm_long)forces[slot], (mixed)(mm_long)forces[slot + paddedNumAtoms],
                                     (mixed)(mm_long)forces[slot + 2 * paddedNumAtoms], 0);
    forces[slot] = forces[slot + paddedNumAtoms] = forces[slot + 2 * paddedNumAtoms] = 0;
    const mixed4 force = plusScaled(keepsTotal ? total[particle] : zero, weight * (1 / FIXED_POINT_UNIT), fresh);
    if (weight != 0 && drift < 0) {
        total[particle] = force;
        evaluatedAt[slot] = loadPosition(slot, STATE);
    }

    mixed4 v = velm[slot];
    if (v.w == 0 || (kick == 0 && drift < 0))
        return;
    v = plusScaled(v, v.w * kick * c.innerStep, force);
    if (drift >= 0) {
        mixed4 change = plusScaled(zero, -c.loss, v);
        if (c.noise != 0) {
            const int4 words = c.noiseIndex;
            const NoiseIndex index = {
                {(unsigned int)words.x, (unsigned int)words.y},
                {(unsigned int)particle, (unsigned int)drift, (unsigned int)words.z, (unsigned int)words.w}};
            const real3 xi = normalVector(index);
            change = plusScaled(change, c.noise * sqrt((real)v.w), make_mixed4(xi.x, xi.y, xi.z, 0));
        }
        const mixed4 move = plusScaled(zero, c.innerStep, plusScaled(v, (mixed)0.5, change));
        v = plusScaled(v, 1, change);
        if (isConstrained)
            posDelta[slot] = freeMoves[slot] = move;
        else
            moveBy(slot, move, STATE);
    }
    velm[slot] = v;
}

// After a flight has stalled.
KERNEL void recallVelocities(STATE_ARGS, GLOBAL const int* RESTRICT particleInSlot,
                             GLOBAL const mixed4* RESTRICT total) {
    if (GLOBAL_ID < numAtoms)
        velm[GLOBAL_ID] = total[particleInSlot[GLOBAL_ID]];
}

// What the constraints have done to the moves goes into the velocities too.
KERNEL void moveConstrained(STATE_ARGS, MOVE_ARGS) {
    const int slot = GLOBAL_ID;
    if (slot >= numAtoms || velm[slot].w == 0)
        return;
    const mixed4 move = posDelta[slot];
    velm[slot] = plusScaled(velm[slot], 1 / (mixed)constants->innerStep, plusScaled(move, -1, freeMoves[slot]));
    moveBy(slot, move, STATE);
}

KERNEL void findMoved(STATE_ARGS, GLOBAL const mixed4* RESTRICT evaluatedAt, GLOBAL int* RESTRICT lastMoved,
                      int check) {
    const int slot = GLOBAL_ID;
    if (slot >= numAtoms)
        return;
    const mixed4 now = loadPosition(slot, STATE), then = evaluatedAt[slot];
    if (now.x != then.x || now.y != then.y || now.z != then.z)
        ATOMIC_MAX(lastMoved, check);
}
