// A team is the threads that share the work of one atom: a power of two of them, within one warp. Where the back end
// has no warp operations, WARP_SIZE and every team's size are 1. All threads of a warp must reach each operation on
// teams, so a team with no atom left works on the last one again and stores nothing.
#include "primitives/tensors.cc"

// The atoms of one launch. Long kernels are launched in parts, so that none trips a display's watchdog.
#define RANGE_ARGS int firstAtom, int endAtom
#define JOIN_TEAM(size) joinTeam(firstAtom, endAtom, size)

typedef struct {
    int size, lane, atom;
    bool active;
    bool leads; // whether this thread stores the team's result
} Team;

FUNCTION Team joinTeam(int firstAtom, int endAtom, int size) {
    const unsigned int thread = GLOBAL_ID;
    const int atom = firstAtom + thread / size;
    Team team;
    team.size = size;
    team.lane = thread % size;
    team.atom = min(atom, endAtom - 1);
    team.active = atom < endAtom;
    team.leads = team.active && team.lane == 0;
    return team;
}

// Sums in a fixed order, so the same input gives the same bits.
FUNCTION real teamSum(int size, real value) {
#pragma unroll
    for (int distance = size / 2; distance > 0; distance /= 2)
        value += SHUFFLE_XOR(value, distance);
    return value;
}

FUNCTION real3 teamSum3(int size, real3 v) {
    return make_real3(teamSum(size, v.x), teamSum(size, v.y), teamSum(size, v.z));
}

FUNCTION Tensor teamSumTensor(int size, Tensor t) {
    const Tensor sum = {teamSum(size, t.xx), teamSum(size, t.xy), teamSum(size, t.xz),
                        teamSum(size, t.yy), teamSum(size, t.yz), teamSum(size, t.zz)};
    return sum;
}

FUNCTION Matrix teamSumMatrix(int size, Matrix m) {
    const Matrix sum = {teamSum3(size, m.x), teamSum3(size, m.y), teamSum3(size, m.z)};
    return sum;
}

// The largest value among the teams of a warp, each of which has one.
FUNCTION real warpMax(real value, int teamSize) {
#pragma unroll
    for (int distance = WARP_SIZE / 2; distance >= teamSize; distance /= 2)
        value = fmax(value, SHUFFLE_XOR(value, distance));
    return value;
}

// A bit for each thread of the warp that is in this team.
FUNCTION unsigned int teamMembers(Team team) {
    return (0xffffffffu >> (32 - team.size)) << (LOCAL_ID % WARP_SIZE - team.lane);
}
