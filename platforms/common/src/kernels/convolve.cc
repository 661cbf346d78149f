// Turns the transform of the density into that of the potential.
#include "mesh.cc"

#define PI REAL(3.14159265358979323846)

// The frequency of an index, in periods per mesh point.
FUNCTION real frequencyOf(int index, int size) {
    return (2 * index < size ? index : index - size) / (real)size;
}

// Multiplies by exp(-pi^2 m^2/beta^2)/(pi V m^2 b_x b_y b_z), for reciprocal vector m and spline moduli b.
// inverseModuli has 1/b for the x, y and z axes in turn. A real transform holds only rowLength of the z frequencies.
KERNEL void convolve(int rowLength, MESH_ARG, GLOBAL const real* RESTRICT inverseModuli,
                     GLOBAL real2* RESTRICT transform) {
    const unsigned int point = GLOBAL_ID, row = point / rowLength;
    const int sizeX = mesh->sizeX, sizeY = mesh->sizeY;
    const int x = row / sizeY, y = row - x * sizeY, z = point - row * rowLength;
    if (x >= sizeX)
        return;
    const real2 value = transform[point];
    const real3 m =
        transformVector(transposed(toMeshUnits(mesh)),
                        make_real3(frequencyOf(x, sizeX), frequencyOf(y, sizeY), frequencyOf(z, mesh->sizeZ)));
    const real m2 = dot(m, m), width = PI / mesh->beta;
    const real moduli = inverseModuli[x] * inverseModuli[sizeX + y] * inverseModuli[sizeX + sizeY + z];
    const real factor = point == 0 ? 0 : EXP(-width * width * m2) * moduli * mesh->inverseVolume / (PI * m2);
    transform[point] = make_real2(value.x * factor, value.y * factor);
}
