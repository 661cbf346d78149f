// The vdW force. Each pair is used once from each end, so it is computed straight from the search, without a list.
#include "box.cc"
#include "failures.cc"
#include "partners.cc"
#include "teams.cc"
#include "vdwTerms.cc"

// A site with a force above this (kJ/mol/nm) may make a particle's sum overflow.
#define EXTREME_FORCE REAL(1e7)

// What lambda does to an alchemical pair.
typedef struct {
    real epsilonFactor; // lambda^n
    real softening;     // alpha (1 - lambda)^2
} Softcore;

KERNEL void beginVdw(real epsilonFactor, real softening, GLOBAL Softcore* RESTRICT softcore, STATUS_ARG) {
    if (GLOBAL_ID > 0)
        return;
    softcore->epsilonFactor = epsilonFactor;
    softcore->softening = softening;
    resetStatus(status);
    status->solved = 1;
}

// A site lies at parent + reduction (particle - parent). It keeps its atom's place in the order.
// Its kind is twice its type, plus 1 if it is alchemical.
KERNEL void placeVdwSites(ORDER_ARGS, GLOBAL const int* RESTRICT contextSlots,
                          GLOBAL const int2* RESTRICT parentsAndKinds, GLOBAL const real2* RESTRICT reductionsAndScales,
                          GLOBAL Position* RESTRICT sites, GLOBAL int* RESTRICT kinds, GLOBAL real* RESTRICT scales,
                          STATUS_ARG) {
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
    kinds[i] = indices.y;
    scales[i] = factors.y;
}

typedef struct {
    Partners exclusions;
    Softcore softcore;
    bool alchemical;
    real cutoff;                    // without a box, a distance at which the energy has vanished but nothing overflows
    GLOBAL const real2* parameters; // (1/sigma, epsilon) with each type
    GLOBAL const int* kinds;
    GLOBAL const real* scales;
    real energy;
    real3 force;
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

// Without branches, but for the rare pairs that are excluded or coincide. The taper makes the cutoff.
FUNCTION void visit(Visitor* v, Team team, int j, Neighbor neighbor, real3 r) {
    const real2 parameters = v->parameters[neighbor.type];
    real r2 = squaredLength(r), epsilon = SCALED ? parameters.y * v->scales[j] : parameters.y, softening = 0;
#if SOFTCORE
    if (ANNIHILATE ? v->alchemical || neighbor.alchemical : v->alchemical != neighbor.alchemical) {
        epsilon *= v->softcore.epsilonFactor;
        softening = LENNARD_JONES ? 0 : v->softcore.softening;
    }
#endif
    const bool coincident = r2 < MIN_SEPARATION * MIN_SEPARATION;
    if (coincident | mayBePartner(v->exclusions, neighbor.particle)) {
        if (epsilon == 0 || isSelfOrPartner(v->exclusions, neighbor.particle)) {
            epsilon = 0;
            r2 = 1;
        } else if (coincident && softening == 0) {
            v->coincidentWith = neighbor.particle;
        }
        r2 = fmax(r2, REAL(1e-24));
    }
    const real inverseR = RSQRT(r2), distance = fmin(r2 * inverseR, v->cutoff);
    VdwTerm term = vdwTerm(distance, parameters.x, epsilon, softening);
    if (PERIODIC)
        term = tapered(term, distance, v->cutoff);
    v->energy += term.energy;
    v->force += r * (term.slope * inverseR);
}

#include "search.cc"

// Gives each site's energy, and the shares of its force for its particle and its parent.
KERNEL void BOUNDED(SEARCH_BLOCKS) computeVdw(RANGE_ARGS, int numAtoms, BOX_ARG, GLOBAL const Position* RESTRICT sites,
                                              GLOBAL const int* RESTRICT cellStarts, PARTNER_ARGS,
                                              GLOBAL const int* RESTRICT kinds, GLOBAL const real* RESTRICT scales,
                                              GLOBAL const real2* RESTRICT reductionsAndScales, int numTypes,
                                              GLOBAL const real2* RESTRICT pairParameters, real cutoff,
                                              GLOBAL const Softcore* RESTRICT softcore, GLOBAL real* RESTRICT energies,
                                              GLOBAL real4* RESTRICT shares, GLOBAL int* RESTRICT coincidentWith,
                                              STATUS_ARG) {
    SEARCH_BUFFERS;
    if (isPassSkipped(status, 0))
        return;
    const Team team = JOIN_TEAM(VDW_TEAM);
    const int particle = particleOf(sites[team.atom]), kind = kinds[team.atom];
    Visitor v = {PARTNERS_OF(particle),
                 *softcore,
                 (kind & 1) != 0,
                 PERIODIC ? cutoff : REAL(100),
                 pairParameters + (size_t)(kind >> 1) * numTypes,
                 kinds,
                 scales,
                 0,
                 zero3(),
                 -1};
    // The cells hold atoms, and a site may lie outside its atom's cell.
    searchAround(&v, team, cutoff + BITS_TO_FLOAT(status->siteShiftBits), numAtoms, sites, cellStarts, box,
                 searchBuffers);

    const real2 factors = reductionsAndScales[particle];
    const bool feels = factors.y != 0;
    if (v.coincidentWith >= 0 && feels) {
        coincidentWith[particle] = v.coincidentWith;
        reportFailure(status, 0, CoincidentSites, particle);
    }
#if WANT_ENERGY
    const real energy = teamSum(team.size, feels ? v.energy : 0) * REAL(0.5) * factors.y;
    if (team.leads) {
        energies[team.atom] = energy;
        if (!isfinite(energy))
            ATOMIC_MAX(&status->notFinite, particle + 1);
    }
#endif
#if WANT_FORCES
    const real3 force = teamSum3(team.size, feels ? v.force : zero3()) * factors.y;
    if (team.leads) {
        shares[2 * particle] = withW(force * factors.x, 0);
        shares[2 * particle + 1] = withW(force * (1 - factors.x), 0);
        if (!(dot(force, force) < EXTREME_FORCE * EXTREME_FORCE))
            status->extreme = 1;
    }
#endif
}
