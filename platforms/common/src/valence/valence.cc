// The valence terms, with one thread for each. OpenMM swaps only molecules whose terms are the same, so a term's
// particles serve as slots.
#include "primitives/blockSums.cc"
#include "primitives/contextForces.cc"

#define TERM_PARAMETERS GLOBAL const real*
#include "physics/models/valence.h"

// terms has a PackedTerm in two int4. boxVectors has a_x, b_x, b_y, c_x, c_y and c_z. troubles gets 1 + a slot whose
// force is not finite, and then the same for a force that is too large.
#define TERM_ARGS                                                                                                      \
    int numTerms, GLOBAL const int4 *RESTRICT terms, GLOBAL const real *RESTRICT parameters,                           \
        GLOBAL const real4 *RESTRICT posq, GLOBAL const real4 *RESTRICT correction,                                    \
        GLOBAL const mixed *RESTRICT boxVectors, GLOBAL int *RESTRICT troubles
#define TERM_VALUES numTerms, terms, parameters, posq, correction, boxVectors, troubles

FUNCTION real3 linkVector(int from, int to, TERM_ARGS) {
#ifdef USE_MIXED_PRECISION
    const real3 fine = xyz(correction[to]) - xyz(correction[from]);
#else
    const real3 fine = zero3();
#endif
    const real4 a = posq[from], b = posq[to];
#if PERIODIC
    mixed x = (mixed)b.x - a.x + fine.x, y = (mixed)b.y - a.y + fine.y, z = (mixed)b.z - a.z + fine.z;
    const mixed imageC = rint(z / boxVectors[5]);
    y -= imageC * boxVectors[4];
    const mixed imageB = rint(y / boxVectors[2]);
    x -= imageC * boxVectors[3] + imageB * boxVectors[1];
    return make_real3((real)(x - rint(x / boxVectors[0]) * boxVectors[0]), (real)(y - imageB * boxVectors[2]),
                      (real)(z - imageC * boxVectors[5]));
#else
    return xyz(b) - xyz(a) + fine;
#endif
}

typedef struct {
    int type;
    int slots[MaxLinks + 1];
    real energy;
    real3 links[MaxLinks], gradients[MaxLinks];
    real3 forces[MaxLinks + 1];
} Term;

// The type is a constant at each call, so that the arrays stay in registers.
FUNCTION void evaluateAs(int type, Term* term, int firstParameter, TERM_ARGS) {
#pragma unroll
    for (int k = 0; k < MaxLinks; k++)
        if (k < numLinks(type) && term->slots[linkEnd(type, k)] >= 0)
            term->links[k] = linkVector(term->slots[linkStart(type, k)], term->slots[linkEnd(type, k)], TERM_VALUES);
    term->energy = valenceEnergy(type, term->links, parameters + firstParameter, term->gradients);
#pragma unroll
    for (int k = 0; k < MaxLinks; k++) {
        if (k < numLinks(type)) {
            term->forces[linkStart(type, k)] += term->gradients[k];
            term->forces[linkEnd(type, k)] -= term->gradients[k];
        }
    }
}

FUNCTION Term evaluateTerm(int index, TERM_ARGS) {
    const int4 low = terms[2 * index], high = terms[2 * index + 1];
    Term term = {high.z, {low.x, low.y, low.z, low.w, high.x, high.y}};
#define EVALUATE_AS(type)                                                                                              \
    case type:                                                                                                         \
        evaluateAs(type, &term, high.w, TERM_VALUES);                                                                  \
        break;
    switch (term.type) {
    case UreyBradleyTerm:
        EVALUATE_AS(BondTerm)
        EVALUATE_AS(AngleTerm)
        EVALUATE_AS(InPlaneAngleTerm)
        EVALUATE_AS(StretchBendTerm)
        EVALUATE_AS(OutOfPlaneBendTerm)
        EVALUATE_AS(TorsionTerm)
        EVALUATE_AS(PiTorsionTerm)
        EVALUATE_AS(StretchTorsionTerm)
        EVALUATE_AS(AngleTorsionTerm)
        EVALUATE_AS(TorsionTorsionTerm)
#if RARE_TERMS
        EVALUATE_AS(FourierAngleTerm)
        EVALUATE_AS(WilsonOutOfPlaneBendTerm)
#endif
    }
    // An undefined angle has a finite energy, so a position that is NaN shows only in the links.
    real3 sum = zero3();
#pragma unroll
    for (int k = 0; k < MaxLinks; k++)
        sum += term.links[k];
    if (!isfinite(term.energy + sum.x + sum.y + sum.z))
        ATOMIC_MAX(troubles, term.slots[0] + 1);
    return term;
}

// Notes a force that OpenMM cannot hold, and gives what stands for it. The rest of the range is for the other terms.
FUNCTION real3 checkedForce(int slot, real3 force, GLOBAL int* RESTRICT troubles) {
    if (!isfinite(force.x + force.y + force.z)) {
        ATOMIC_MAX(troubles, slot + 1);
        return zero3();
    }
    if (largestComponent(force) < REAL(0.6) * MAX_FORCE)
        return force;
    ATOMIC_MAX(troubles + 1, slot + 1);
    return clampedForce(force);
}

#if WANT_FORCES
KERNEL void computeValence(TERM_ARGS, FORCE_ARGS) {
    if (GLOBAL_ID >= numTerms)
        return;
    const Term term = evaluateTerm(GLOBAL_ID, TERM_VALUES);
#pragma unroll
    for (int k = 0; k <= MaxLinks; k++)
        if (term.slots[k] >= 0)
            ADD_FORCE(term.slots[k], checkedForce(term.slots[k], term.forces[k], troubles));
}
#endif

#if WANT_ENERGY
// Sums the energy of each type of term, and after them the virial, row by row.
KERNEL void sumValence(TERM_ARGS, TOTALS_ARG, int checksForces) {
    mixed sums[NumValenceTerms + 9] = {0};
    for (int index = GLOBAL_ID; index < numTerms; index += GLOBAL_SIZE) {
        const Term term = evaluateTerm(index, TERM_VALUES);
#pragma unroll
        for (int type = 0; type < NumValenceTerms; type++)
            sums[type] += type == term.type ? term.energy : 0;
#pragma unroll
        for (int k = 0; k <= MaxLinks; k++)
            if (checksForces && term.slots[k] >= 0)
                checkedForce(term.slots[k], term.forces[k], troubles);
        Matrix m = zeroMatrix();
#pragma unroll
        for (int k = 0; k < MaxLinks; k++)
            m = addProduct(m, -term.gradients[k], term.links[k]);
        const real virial[9] = {m.x.x, m.x.y, m.x.z, m.y.x, m.y.y, m.y.z, m.z.x, m.z.y, m.z.z};
#pragma unroll
        for (int k = 0; k < 9; k++)
            sums[NumValenceTerms + k] += virial[k];
    }
    STORE_BLOCK_SUMS(sums, 0, NumValenceTerms + 9);
}
#endif
