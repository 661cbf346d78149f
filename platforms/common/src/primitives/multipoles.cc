// The quantities that the multipole kernels pass around, and how they lie in memory.
#include "primitives/tensors.cc"

#include "physics/core/moments.h"
#include "physics/core/sets.h"

typedef struct {
    real inverseCube;    // 1/f^3 for damping factor f, in nm^(-3/2); 0 means undamped
    real thole;          // a
    real polarizability; // nm^3
    bool hasMoments;
    bool varies; // whether a parameter scales the polarizability, so that the field matters even where that is 0
    int tholeType;
} Polarity;

// The last three share one number in memory.
enum { HasMomentsBit = 1, VariesBit = 2, TholeTypeUnit = 4 };

#define MOMENT_ARGS GLOBAL const real4 *RESTRICT moments, GLOBAL const real *RESTRICT momentsYz
#define LOAD_MULTIPOLE(i) loadMultipole(i, numAtoms, moments, momentsYz)

FUNCTION Multipole loadMultipole(int i, int numAtoms, MOMENT_ARGS) {
    const real4 low = moments[i];
    Multipole m = {low.w, xyz(low), zeroTensor()};
#if QUADRUPOLES
    const real4 high = moments[numAtoms + i];
    const Tensor quadrupole = {high.x, high.y, high.z, high.w, momentsYz[i], -high.x - high.w};
    m.quadrupole = quadrupole;
#endif
    return m;
}

FUNCTION void storeMultipole(int i, int numAtoms, GLOBAL real4* RESTRICT moments, GLOBAL real* RESTRICT momentsYz,
                             Multipole m) {
    moments[i] = withW(m.dipole, m.charge);
#if QUADRUPOLES
    moments[numAtoms + i] = make_real4(m.quadrupole.xx, m.quadrupole.xy, m.quadrupole.xz, m.quadrupole.yy);
    momentsYz[i] = m.quadrupole.yz;
#endif
}

FUNCTION Polarity loadPolarity(GLOBAL const real4* RESTRICT polarities, int i) {
    const real4 p = polarities[i];
    const int bits = (int)p.w;
    const Polarity polarity = {
        p.x, p.y, p.z, (bits & HasMomentsBit) != 0, (bits & VariesBit) != 0, bits / TholeTypeUnit};
    return polarity;
}

FUNCTION Vectors loadVectors(GLOBAL const real4* RESTRICT array, int i, int numAtoms) {
    Vectors v;
    FOR_EACH_SET (set)
        v.of[set] = xyz(array[set * numAtoms + i]);
    return v;
}

FUNCTION void storeVectors(GLOBAL real4* RESTRICT array, int i, int numAtoms, Vectors v) {
    FOR_EACH_SET (set)
        array[set * numAtoms + i] = withW(v.of[set], 0);
}

// In memory, a SiteSum takes four real4.
FUNCTION SiteSum loadSiteSum(GLOBAL const real4* RESTRICT array, int i, int numAtoms) {
    const real4 low = array[i];
    const SiteSum sum = {{low.w, xyz(low), loadTensor(array + 2 * numAtoms, i)}, xyz(array[numAtoms + i])};
    return sum;
}

FUNCTION void storeSiteSum(GLOBAL real4* RESTRICT array, int i, int numAtoms, SiteSum sum) {
    array[i] = withW(sum.potential.gradient, sum.potential.value);
    array[numAtoms + i] = withW(sum.force, 0);
    storeTensor(array + 2 * numAtoms, i, sum.potential.hessian);
}

// Those of the real-space and of the reciprocal-space kernels.
#define SITE_SUM_ARGS GLOBAL const real4 *RESTRICT realSums, GLOBAL const real4 *RESTRICT reciprocalSums
#define TOTAL_SITE_SUM(i) totalSiteSum(i, numAtoms, realSums, reciprocalSums)

FUNCTION SiteSum totalSiteSum(int i, int numAtoms, SITE_SUM_ARGS) {
    SiteSum sum = loadSiteSum(realSums, i, numAtoms);
#if PERIODIC
    const SiteSum mesh = loadSiteSum(reciprocalSums, i, numAtoms);
    sum.potential.value += mesh.potential.value;
    sum.potential.gradient += mesh.potential.gradient;
    sum.potential.hessian = addScaled(sum.potential.hessian, 1, mesh.potential.hessian);
    sum.force += mesh.force;
#endif
    return sum;
}

// For an array with a vector for each order of perturbation theory, set and site.
#define ORDER_INDEX(order, index) ((size_t)(order)*NUM_SETS * numAtoms + (index))

// The fields at the sites, as the real-space and the reciprocal-space kernels leave them.
#define FIELD_ARGS GLOBAL const real4 *RESTRICT realField, GLOBAL const real4 *RESTRICT reciprocalField
#define TOTAL_FIELD(index) (PERIODIC ? xyz(realField[index]) + xyz(reciprocalField[index]) : xyz(realField[index]))
