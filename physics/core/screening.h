// What the real-space sum keeps of 1/r: all of it, or with Ewald's splitting the part erfc(beta r)/r.

// A pair with scale factor s has the series G_n = s direct_n - mesh_n.
typedef struct {
    Radial direct, mesh;
    bool isSplit; // whether direct is the whole C_n
} Screening;

FUNCTION Screening noScreening(real inverseR) {
    Screening screening = {coulombRadial(inverseR), zeroRadial(), true};
    return screening;
}

// The mesh computes C_n - B_n for every pair, whatever its scale factor.
FUNCTION Screening splitScreening(real r2, real inverseR, real beta) {
    Screening screening = {coulombRadial(inverseR), erfRadial(r2, inverseR, beta), true};
    return screening;
}

// The same more cheaply, for a pair with s = 1 that is not so close that B_n cancels against its damping.
FUNCTION Screening mergedScreening(real r2, real inverseR, real beta) {
    Screening screening = {erfcRadial(r2, inverseR, beta), zeroRadial(), false};
    return screening;
}

// Gives scale direct - mesh.
FUNCTION Radial scaledRadial(real scale, Radial direct, Radial mesh) {
    FOR_EACH_ORDER (n)
        direct.g[n] = EWALD ? scale * direct.g[n] - mesh.g[n] : scale * direct.g[n];
    return direct;
}
