// The induced dipoles that a loop over sources reads, and the fields that its lane groups leave.
#include "primitives/laneGroups.cc"
#include "primitives/multipoles.cc"

FUNCTION Vectors loadInduced(GLOBAL const real4* RESTRICT dipoles, int i, int numAtoms) {
    return POLARIZABLE ? loadVectors(dipoles, i, numAtoms) : zeroVectors();
}

// What each set feels of merged sites, from the fields of their totals and of their surplus dipoles.
FUNCTION Vectors fieldsOfSets(real3 ofTotals, real3 ofSurplus) {
    Vectors field;
    FOR_EACH_SET (set)
        field.of[set] = MUTUAL && NUM_SETS == 2 ? ofTotals + (set == 0 ? ofSurplus : -ofSurplus) : ofTotals;
    return field;
}

FUNCTION void storeLaneField(LaneGroup lanes, GLOBAL real4* RESTRICT fields, int numAtoms, Vectors field) {
    FOR_EACH_SET (set)
        field.of[set] = laneSum3(lanes.size, field.of[set]);
    if (lanes.leads)
        storeVectors(fields, lanes.sorted, numAtoms, field);
}
