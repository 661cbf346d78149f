// The convolution on a small mesh, after spreading has transformed it along x. It takes two launches.

#include "mesh/fourier.cc"
#include INFLUENCE_HEADER

// A block takes one plane there and back, and leaves its conjugate. waves has, for the x, y and z axes in turn, the
// index of the frequency that the forward transform leaves at each place. With keepsSpectrum, the transform of the
// density goes to the grid, in the natural order.
KERNEL void convolvePlanes(MESH_ARG, TWIDDLES_ARG, GLOBAL const int* RESTRICT waves,
                           GLOBAL const real* RESTRICT inverseModuli, GLOBAL real2* RESTRICT transform,
                           GLOBAL real* RESTRICT grid, int keepsSpectrum, STATUS_ARG, int pass) {
    LOCAL real2 plane[PLANE_POINTS];
    LOCAL real2 turns[2 * MAX_FUSED_SIZE], factors[2 * MAX_FUSED_SIZE]; // the frequency and 1/b
    if (isMeshIdle(mesh, status, pass))
        return;
    const int sizeX = SHAPE(sizeX), sizeY = SHAPE(sizeY), sizeZ = SHAPE(sizeZ), pitch = sizeY | 1, x = waves[GROUP_ID];
    GLOBAL real2* own = transform + GROUP_ID * sizeY * sizeZ;
    FOR_EACH_IN_BLOCK (k, sizeY + sizeZ) {
        const int wave = waves[sizeX + k];
        turns[k] = twiddles[sizeX + k];
        factors[k] = make_real2(frequencyOf(wave, k < sizeY ? sizeY : sizeZ),
                                inverseModuli[sizeX + (k < sizeY ? 0 : sizeY) + wave]);
    }
    UNROLL_IF_FIXED
    FOR_EACH_IN_BLOCK (point, sizeY * sizeZ)
        plane[point + divide(point, sizeY).x * (pitch - sizeY)] = own[point];
    const Matrix toWaves = transposed(toMeshUnits(mesh));
    const real frequencyX = frequencyOf(x, sizeX), scale = inverseModuli[x] * mesh->inverseVolume, beta = mesh->beta;
    const int radicesY = SHAPE(radicesY), radicesZ = SHAPE(radicesZ);
    // Forward along y and z, and backward along both.
    UNROLL_IF_FIXED
    for (int turn = 0; turn < 4; turn++) {
        FOR_EACH_IN_BLOCK (point, turn == 2 ? sizeY * sizeZ : 0) {
            const int2 place = divide(point, sizeY);
            const real2 value = plane[place.x * pitch + place.y], y = factors[place.y], z = factors[sizeY + place.x];
            if (keepsSpectrum)
                ((GLOBAL real2*)grid)[(waves[sizeX + sizeY + place.x] * sizeY + waves[sizeX + place.y]) * sizeX + x] =
                    value;
            const real3 m = transformVector(toWaves, make_real3(frequencyX, y.x, z.x));
            const real factor = influence(dot(m, m), beta) * (scale * y.y * z.y);
            plane[place.x * pitch + place.y] = make_real2(value.x * factor, -value.y * factor);
        }
        SYNC_THREADS;
        const bool isY = turn % 2 == 0;
        const Lines lines = {plane,           isY ? sizeY : sizeZ,      isY ? 1 : pitch, isY ? sizeZ : sizeY,
                             isY ? pitch : 1, isY ? radicesY : radicesZ};
        transformLines(lines, turn >= 2, turns + (isY ? 0 : sizeY));
    }
    FOR_EACH_IN_BLOCK (point, sizeY * sizeZ)
        own[point] = plane[point + divide(point, sizeY).x * (pitch - sizeY)];
}

// A block takes one tile back along x, which gives the potential.
KERNEL void restoreTiles(MESH_ARG, TWIDDLES_ARG, GLOBAL const real2* RESTRICT transform, GLOBAL real* RESTRICT grid,
                         STATUS_ARG, int pass) {
    LOCAL real2 values[TILE_POINTS];
    LOCAL real2 turns[MAX_FUSED_SIZE];
    if (isMeshIdle(mesh, status, pass))
        return;
    const Tile tile = tileAt(GROUP_ID, mesh);
    FOR_EACH_IN_BLOCK (k, tile.width)
        turns[k] = twiddles[k];
    UNROLL_IF_FIXED
    FOR_EACH_IN_BLOCK (point, tile.width * tile.height) {
        const int2 place = divide(point, tile.height);
        values[place.y * tile.pitch + place.x] = transform[indexInPlanes(tile, place.x, place.y, mesh)];
    }
    SYNC_THREADS;
    transformLines(linesOf(tile, values, mesh), true, turns);
    FOR_EACH_IN_BLOCK (point, tile.width * tile.height) {
        const real2 value = values[point + divide(point, tile.width).x * (tile.pitch - tile.width)];
        storeChannels(grid, (tile.z * SHAPE(sizeY) + tile.y) * tile.width + point, make_real2(value.x, -value.y));
    }
}
