// The electrostatic potential at arbitrary points: a plain sum over the nearest images, with the d dipoles.
#include "box.cc"
#include "pairTerms.cc"
#include "teams.cc"

// A team takes one point, and adds the potential of atoms [firstSource, endSource) to its result, in kJ/mol/e.
KERNEL void computePotential(RANGE_ARGS, int firstSource, int endSource, ORDER_ARGS,
                             GLOBAL const mixed4* RESTRICT origin, MOMENT_ARGS, GLOBAL const real4* RESTRICT dipoles,
                             GLOBAL const mixed4* RESTRICT points, GLOBAL mixed* RESTRICT results) {
    const Team team = JOIN_TEAM(WARP_SIZE);
    const mixed4 point = points[team.atom], shift = *origin;
    const Position position = encodePosition(point.x - shift.x, point.y - shift.y, point.z - shift.z, 0, box);
    mixed sum = 0;
    for (int j = firstSource + team.lane; j < endSource; j += team.size) {
        const real3 r = separation(position, positions[j], box);
        Multipole m = LOAD_MULTIPOLE(j);
        m.dipole += xyz(dipoles[j]);
        sum += multipoleSource(m, r, coulombRadial(RSQRT(dot(r, r)))).a[0];
    }
    const real total = teamSum(team.size, (real)sum);
    if (team.leads)
        results[team.atom] += COULOMB_CONSTANT * total;
}
