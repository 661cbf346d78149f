// What spreading and gathering need about each atom, computed once for all the passes of an evaluation.
#include "mesh/mesh.cc"
#include "neighbors/box.cc"

// Takes the weights of the cardinal B-spline of order n - 1 to those of order n, in place. Weight k is
// M_n(t + ORDER - 1 - k), and M_n(u) = [u M_(n-1)(u) + (n - u) M_(n-1)(u - 1)]/(n - 1).
FUNCTION void raiseOrder(real* w, int n, real t) {
#pragma unroll
    for (int k = 0; k < ORDER; k++) {
        const real u = t + (ORDER - 1 - k), rest = (n - (ORDER - 1 - k)) - t;
        w[k] = (u * w[k] + (k + 1 < ORDER ? rest * w[min(k + 1, ORDER - 1)] : 0)) * (REAL(1) / (n - 1));
    }
}

// Takes weights of order n - 1 to the derivatives of those of order n: M_n'(u) = M_(n-1)(u) - M_(n-1)(u - 1).
FUNCTION void differentiate(real* w) {
#pragma unroll
    for (int k = 0; k + 1 < ORDER; k++)
        w[k] -= w[k + 1];
}

// Stores the weights along one axis for this fractional coordinate, and returns the first mesh point.
FUNCTION int storeWeights(mixed fraction, int size, GLOBAL real2* RESTRICT low, GLOBAL real2* RESTRICT high) {
    fraction += (mixed)0.5;
    const mixed place = (fraction - floor(fraction)) * size;
    const int below = (int)place;
    const real t = (real)(place - below);
    real w[4][ORDER]; // by derivative
#pragma unroll
    for (int derivative = 0; derivative < 4; derivative++) {
#pragma unroll
        for (int k = 0; k < ORDER; k++)
            w[derivative][k] = k == ORDER - 1 ? 1 : 0;
#pragma unroll
        for (int n = 2; n <= ORDER; n++) {
            if (n <= ORDER - derivative)
                raiseOrder(w[derivative], n, t);
            else
                differentiate(w[derivative]);
        }
    }
#pragma unroll
    for (int k = 0; k < ORDER; k++) {
        low[k] = make_real2(w[0][k], w[1][k]);
        high[k] = make_real2(w[2][k], w[3][k]);
    }
    return (below - (ORDER - 1) + size) % size;
}

// One thread for each atom and axis. meshMoments gets the moments in mesh units: (dipole, charge) and the
// two halves of the quadrupole.
KERNEL void computeSplines(ORDER_ARGS, MESH_ARG, MOMENT_ARGS, SPLINE_ARGS, GLOBAL real4* RESTRICT meshMoments) {
    const int i = GLOBAL_ID / 3, axis = GLOBAL_ID % 3;
    if (i >= numAtoms)
        return;
    const Position p = positions[i];
    const mixed perCoord = 1 / (mixed)EDGE;
    const mixed c = p.z * perCoord;
    const mixed b = (p.y - c * box->shearCy) * perCoord;
    const mixed a = (p.x - b * box->shearBx - c * box->shearCx) * perCoord;
    const int size = axis == 0 ? mesh->sizeX : axis == 1 ? mesh->sizeY : mesh->sizeZ;
    const int index = WEIGHT_INDEX(i, axis, 0);
    ((GLOBAL int*)firstPoints)[4 * i + axis] = storeWeights(axis == 0   ? a
                                                            : axis == 1 ? b
                                                                        : c,
                                                            size, lowWeights + index, highWeights + index);
    if (axis == 0) {
        const Multipole m = LOAD_MULTIPOLE(i);
        meshMoments[i] = withW(transformVector(toMeshUnits(mesh), m.dipole), m.charge);
        storeTensor(meshMoments + numAtoms, i, transformTensor(toMeshUnits(mesh), m.quadrupole));
    }
}
