// What the queries compute from solved sites.
#include "neighbors/contextPositions.cc"
#include "primitives/blockSums.cc"
#include "primitives/laneGroups.cc"
#include "primitives/multipoles.cc"

#include "physics/core/radial.h"

#include "physics/core/pairTerms.h"

// The electrostatic potential at arbitrary points: a plain sum over the nearest images, with the d dipoles.
// A lane group takes one point, and adds the potential of atoms [firstSource, endSource) to its result, in kJ/mol/e.
KERNEL void computePotential(RANGE_ARGS, int firstSource, int endSource, ORDER_ARGS,
                             GLOBAL const mixed4* RESTRICT origin, MOMENT_ARGS, GLOBAL const real4* RESTRICT dipoles,
                             GLOBAL const mixed4* RESTRICT points, GLOBAL mixed* RESTRICT potential) {
    const LaneGroup lanes = JOIN_LANE_GROUP(WARP_SIZE);
    const mixed4 point = points[lanes.sorted], shift = *origin;
    const Position position = encodePosition(point.x - shift.x, point.y - shift.y, point.z - shift.z, 0, box);
    mixed sum = 0;
    for (int j = firstSource + lanes.lane; j < endSource; j += lanes.size) {
        const real3 r = separation(position, positions[j], box);
        Multipole m = LOAD_MULTIPOLE(j);
        m.dipole += xyz(dipoles[j]);
        sum += multipoleSource(m, r, coulombRadial(RSQRT(dot(r, r) < SAME_POINT * SAME_POINT ? 0 : dot(r, r)))).a[0];
    }
    const real total = laneSum(lanes.size, (real)sum);
    if (lanes.leads)
        potential[lanes.sorted] += COULOMB_CONSTANT * total;
}

// The three parts of the system's dipole, with the positions unwrapped.
KERNEL void sumDipoles(ORDER_ARGS, CONTEXT_ARGS, MOMENT_ARGS, GLOBAL const real4* RESTRICT dipoles, TOTALS_ARG) {
    mixed sums[9] = {0};
    for (int slot = GLOBAL_ID; slot < numAtoms; slot += GLOBAL_SIZE) {
        const int i = sortedIndex[particleInSlot[slot]];
        const mixed4 r = UNWRAPPED_POSITION(slot);
        const Multipole m = LOAD_MULTIPOLE(i);
        const real4 induced = dipoles[i];
        const mixed terms[9] = {m.charge * r.x, m.charge * r.y, m.charge * r.z, m.dipole.x, m.dipole.y,
                                m.dipole.z,     induced.x,      induced.y,      induced.z};
#pragma unroll
        for (int k = 0; k < 9; k++)
            sums[k] += terms[k];
    }
    STORE_BLOCK_SUMS(sums, ChargeDipoleTotal, 9);
}
