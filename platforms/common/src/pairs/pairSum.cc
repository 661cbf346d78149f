// The vdW force. Each pair is used once from each end, so it is computed straight from the search, without a list.
#include "neighbors/box.cc"
#include "neighbors/partners.cc"
#include "primitives/failures.cc"
#include "primitives/laneGroups.cc"
#include "primitives/totalIndices.h"

#include "physics/models/vdw.h"

// A site with a force above this (kJ/mol/nm) may make a particle's sum overflow.
#define EXTREME_FORCE REAL(1e7)

// What lambda does to an alchemical pair.
typedef struct {
    real epsilonFactor;                // lambda^n
    real softening;                    // alpha (1 - lambda)^2
    real epsilonSlope, softeningSlope; // their derivatives by lambda
} Softcore;

KERNEL void beginVdw(real epsilonFactor, real softening, real epsilonSlope, real softeningSlope,
                     GLOBAL Softcore* RESTRICT softcore, STATUS_ARG) {
    if (GLOBAL_ID > 0)
        return;
    const Softcore values = {epsilonFactor, softening, epsilonSlope, softeningSlope};
    *softcore = values;
    resetStatus(status);
    status->solved = 1;
}

// A site lies at parent + reduction (particle - parent). It keeps its atom's place in the order.
// Its kind is twice its type, plus 1 if it is alchemical.
KERNEL void placeVdwSites(ORDER_ARGS, GLOBAL const int* RESTRICT contextSlots,
                          GLOBAL const int2* RESTRICT parentsAndKinds, GLOBAL const real2* RESTRICT reductionsAndScales,
                          GLOBAL Position* RESTRICT sites, GLOBAL int* RESTRICT kinds, GLOBAL real* RESTRICT scales,
                          RECORD_ARGS, STATUS_ARG) {
    const int i = min((int)GLOBAL_ID, numAtoms - 1);
    const Position position = positions[i];
    const int particle = particleOf(position);
    const int2 indices = parentsAndKinds[particle];
    const real2 factors = reductionsAndScales[particle];
    const real3 shift = separation(position, positions[sortedIndex[indices.x]], box) * (1 - factors.x);
    const real distance = warpMax(SQRT(dot(shift, shift)), 1);
    if (GLOBAL_ID >= numAtoms)
        return;
    if (LOCAL_ID % WARP_SIZE == 0) // Positive floats are ordered like their bits.
        ATOMIC_MAX(&status->siteShiftBits, FLOAT_BITS((float)distance));
    if (contextSlots[particle] < 0)
        reportFailure(status, SetupPass, BadPosition, particle);
    sites[i] = displaced(position, shift, box);
    RECORD_POSITION(i);
    kinds[i] = indices.y;
    scales[i] = factors.y;
}

typedef struct {
    Partners exclusions;
    GLOBAL const Softcore* softcore;
    bool alchemical;
    real cutoff;                    // without a box, a distance at which the energy has vanished but nothing overflows
    GLOBAL const real2* parameters; // (1/sigma, epsilon) with each type
    GLOBAL const int* kinds;
    GLOBAL const real* scales;
    real energy, byLambda;
    real3 force;
    Tensor work; // the sum of force r^T
    int coincidentWith;
} Visitor;

typedef struct __attribute__((aligned(8))) {
    int particle;
    unsigned int type;
#if SOFTCORE
    bool alchemical;
#endif
} Neighbor;

FUNCTION Neighbor describeNeighbor(const Visitor* v, int j, Position site) {
    Neighbor neighbor;
    neighbor.particle = particleOf(site);
    neighbor.type = v->kinds[j] >> 1;
#if SOFTCORE
    neighbor.alchemical = v->kinds[j] & 1;
#endif
    return neighbor;
}

FUNCTION VdwTerm cutTerm(real distance, real inverseSigma, real epsilon, real softening, real cutoff) {
    const real within = fmin(distance, cutoff);
    const VdwTerm term = vdwTerm(within, inverseSigma, PERIODIC || distance < cutoff ? epsilon : 0, softening);
    return PERIODIC ? tapered(term, within, cutoff) : term;
}

// Without branches, but for the rare pairs that are excluded, coincide or are alchemical. The taper makes the cutoff.
FUNCTION void visit(Visitor* v, LaneGroup lanes, int j, Neighbor neighbor, real3 r) {
    const real2 parameters = v->parameters[neighbor.type];
    real r2 = squaredLength(r), epsilon = SCALED ? parameters.y * v->scales[j] : parameters.y, softening = 0;
#if SOFTCORE
    const bool alchemical = ANNIHILATE ? v->alchemical || neighbor.alchemical : v->alchemical != neighbor.alchemical;
#else
    const bool alchemical = false;
#endif
    const bool coincident = r2 < MIN_SEPARATION * MIN_SEPARATION;
    if (coincident | alchemical | mayBePartner(v->exclusions, neighbor.particle)) {
        const real factor = alchemical ? v->softcore->epsilonFactor : 1;
        softening = alchemical && !LENNARD_JONES ? v->softcore->softening : 0;
        const bool isSingular = coincident && softening == 0;
        if (r2 < SAME_POINT * SAME_POINT) // The force has no direction.
            r = zero3();
        r2 = fmax(r2, REAL(1e-28));
        if (epsilon == 0 || (isSingular && factor == 0) || isSelfOrPartner(v->exclusions, neighbor.particle)) {
            epsilon = 0;
            r2 = 1;
        } else if (isSingular) {
            v->coincidentWith = neighbor.particle;
        }
        if (DERIVATIVES && alchemical) {
            const VdwTerm whole = cutTerm(SQRT(r2), parameters.x, epsilon, softening, v->cutoff);
            v->byLambda +=
                v->softcore->epsilonSlope * whole.energy + factor * v->softcore->softeningSlope * whole.bySoftening;
        }
        epsilon *= factor;
        r2 = epsilon == 0 ? 1 : r2;
    }
    const real inverseR = RSQRT(r2);
    const VdwTerm term = cutTerm(r2 * inverseR, parameters.x, epsilon, softening, v->cutoff);
    const real pull = term.slope * inverseR;
    v->energy += term.energy;
    v->force += r * pull;
    v->work = addOuter(v->work, r, r * (REAL(0.5) * pull));
}

#include "neighbors/search.cc"

// Gives each site's terms of the totals, and the shares of its force for its particle and its parent.
KERNEL void BOUNDED(SEARCH_BLOCKS - WANT_VIRIAL - DERIVATIVES)
computeVdw(RANGE_ARGS, int numAtoms, BOX_ARG, GLOBAL const Position* RESTRICT sites,
           GLOBAL const int* RESTRICT cellStarts, PARTNER_ARGS, GLOBAL const int* RESTRICT kinds,
           GLOBAL const real* RESTRICT scales, GLOBAL const real2* RESTRICT reductionsAndScales, int numTypes,
           GLOBAL const real2* RESTRICT pairParameters, real cutoff, GLOBAL const Softcore* RESTRICT softcore,
           GLOBAL real* RESTRICT terms, GLOBAL real4* RESTRICT shares, GLOBAL int* RESTRICT coincidentWith,
           STATUS_ARG) {
    SEARCH_BUFFERS;
    if (isPassSkipped(status, 0))
        return;
    const LaneGroup lanes = JOIN_LANE_GROUP(PAIR_SUM_LANES);
    const int particle = particleOf(sites[lanes.sorted]), kind = kinds[lanes.sorted];
    Visitor v = {PARTNERS_OF(particle),
                 softcore,
                 (kind & 1) != 0,
                 PERIODIC ? cutoff : REAL(100),
                 pairParameters + (size_t)(kind >> 1) * numTypes,
                 kinds,
                 scales,
                 0,
                 0,
                 zero3(),
                 zeroTensor(),
                 -1};
    // The cells hold atoms, and a site may lie outside its atom's cell.
    searchAround(&v, lanes, cutoff + BITS_TO_FLOAT(status->siteShiftBits), numAtoms, sites, cellStarts, box,
                 searchBuffers);

    const real2 factors = reductionsAndScales[particle];
    const bool feels = factors.y != 0;
    if (v.coincidentWith >= 0 && feels) {
        coincidentWith[particle] = v.coincidentWith;
        reportFailure(status, 0, CoincidentSites, particle);
    }
#if WANT_ENERGY
    const real energy = laneSum(lanes.size, feels ? v.energy : 0) * REAL(0.5) * factors.y;
    if (lanes.leads) {
        terms[EnergyTotal * numAtoms + lanes.sorted] = energy;
        if (!isfinite(energy))
            ATOMIC_MAX(&status->notFinite, particle + 1);
    }
#endif
#if DERIVATIVES
    const real byLambda = laneSum(lanes.size, feels ? v.byLambda : 0) * REAL(0.5) * factors.y;
    if (lanes.leads)
        terms[DerivativeTotal * numAtoms + lanes.sorted] = byLambda;
#endif
#if WANT_VIRIAL
    const Tensor w =
        addScaled(zeroTensor(), REAL(-0.5) * factors.y, laneSumTensor(lanes.size, feels ? v.work : zeroTensor()));
    const Matrix virial = {make_real3(w.xx, w.xy, w.xz), make_real3(w.xy, w.yy, w.yz), make_real3(w.xz, w.yz, w.zz)};
    if (lanes.leads)
        storeMatrix(terms + VirialTotal * numAtoms + lanes.sorted, numAtoms, virial);
#endif
#if WANT_FORCES
    const real3 force = laneSum3(lanes.size, feels ? v.force : zero3()) * factors.y;
    if (lanes.leads) {
        shares[2 * particle] = withW(force * factors.x, 0);
        shares[2 * particle + 1] = withW(force * (1 - factors.x), 0);
        if (!(dot(force, force) < EXTREME_FORCE * EXTREME_FORCE))
            status->extreme = 1;
    }
#endif
}
