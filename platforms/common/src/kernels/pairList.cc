// Builds the pair lists of pairLoop.cc. They are built anew for each evaluation, so they have no skin, cannot go
// stale, and depend on the current positions alone.
#include "failures.cc"
#include "pairLoop.cc"

typedef struct {
    Partners partners;
    Polarity polarity;
    real cutoff2;
    int farLength, nearLength, farCapacity, nearCapacity;
    GLOBAL int* farRow;
    GLOBAL int* nearRow;
    GLOBAL const real4* polarities;
    GLOBAL int* coincidentWith;
    GLOBAL Status* status;
} Visitor;

FUNCTION bool interact(Polarity a, Polarity b, real4 scale) {
    const bool polarizeA = a.polarizability > 0, polarizeB = b.polarizability > 0;
    return (a.hasMoments && b.hasMoments && scale.x != 0) ||
           (((polarizeA && b.hasMoments) || (polarizeB && a.hasMoments)) && (scale.y != 0 || scale.z != 0)) ||
           (polarizeA && polarizeB && (MUTUAL || EXTRAPOLATED));
}

FUNCTION void inspectClosePair(Visitor* v, int j, int particle, real r2, real4 scale) {
    if (!interact(v->polarity, loadPolarity(v->polarities, j), scale))
        return;
    v->status->extreme = 1;
    if (r2 < MIN_SEPARATION * MIN_SEPARATION) {
        v->coincidentWith[v->partners.particle] = particle;
        reportFailure(v->status, SetupPass, CoincidentSites, v->partners.particle);
    }
}

FUNCTION void visit(Visitor* v, Team team, bool present, int j, Position position, real3 r) {
    const real r2 = squaredLength(r);
    const bool listed = present && team.active && r2 <= v->cutoff2 && !isSelfOrPartner(v->partners, particleOf(position));
    const bool near = isNear(r2, v->polarity, loadPolarity(v->polarities, j));
    if (listed && r2 < EXTREME_DISTANCE * EXTREME_DISTANCE)
        inspectClosePair(v, j, particleOf(position), r2, make_real4(1, 1, 1, 1));
    v->nearLength = teamAppend(team, v->nearRow, v->nearLength, v->nearCapacity, listed && near, j);
#if PERIODIC
    v->farLength = teamAppend(team, v->farRow, v->farLength, v->farCapacity, listed && !near, j);
#endif
}

#include "search.cc"

KERNEL void buildPairLists(RANGE_ARGS, PAIR_ARGS, GLOBAL const int* RESTRICT cellStarts, real cutoff,
                           GLOBAL int* RESTRICT coincidentWith, STATUS_ARG) {
    const Team team = JOIN_TEAM(SEARCH_TEAM);
    const Position position = positions[team.atom];
    const int particle = particleOf(position);
    Visitor v = {PARTNERS_OF(particle),
                 loadPolarity(polarities, team.atom),
                 squaredCutoff(cutoff, box),
                 0,
                 0,
                 farCapacity,
                 nearCapacity,
                 farLists + (size_t)team.atom * farCapacity,
                 nearLists + (size_t)team.atom * nearCapacity,
                 polarities,
                 coincidentWith,
                 status};

    // The scaled pairs come first, from the table, each with its class.
    const int end = partnerStarts[particle + 1];
    for (int k = partnerStarts[particle] + team.lane; WARP_ANY(k < end); k += team.size) {
        const int entry = k < end ? partnerEntries[k] : particle;
        const int j = sortedIndex[entryIndex(entry)];
        const real r2 = squaredLength(separation(position, positions[j], box));
        const bool listed = k < end && team.active && r2 <= v.cutoff2;
        if (listed && r2 < EXTREME_DISTANCE * EXTREME_DISTANCE)
            inspectClosePair(&v, j, entryIndex(entry), r2, scales[entryClass(entry)]);
        v.nearLength = teamAppend(team, v.nearRow, v.nearLength, nearCapacity, listed, entry - entryIndex(entry) + j);
    }
    searchAround(&v, team, cutoff, numAtoms, positions, cellStarts, box);

    if (!team.leads)
        return;
    listLengths[team.atom] = make_int2(PERIODIC ? v.farLength : numAtoms, v.nearLength);
    if (v.farLength > farCapacity || v.nearLength > nearCapacity) {
        ATOMIC_MAX(&status->farNeeded, v.farLength);
        ATOMIC_MAX(&status->nearNeeded, v.nearLength);
        abortAfterPass(status, SetupPass);
    }
}
