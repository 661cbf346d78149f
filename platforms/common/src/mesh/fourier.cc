// Fourier transforms of lines in local memory, in place and in stages of radix 2 to 8 (Cooley and Tukey 1965).
//
// The forward transform leaves the frequencies in an order of its own, and the backward one takes them in that order,
// so nothing is ever reordered. Both have the sign exp(-i ...). The inverse transform is the conjugate of the backward
// transform of the conjugate. FourierPlan makes the tables.

#include "mesh/mesh.cc"

// With a constant count, the turns of this loop are known.
#define FOR_EACH_IN_BLOCK(index, count)                                                                                \
    for (int done = 0, index = LOCAL_ID; done < (count); done += MESH_BLOCK, index += MESH_BLOCK)                      \
        if (index < (count))

// For the x, y and z axes in turn: exp(-2 pi i k/size) for each k.
#define TWIDDLES_ARG GLOBAL const real2* RESTRICT twiddles

typedef struct {
    LOCAL_ARG real2* values;
    int size, stride; // of the points in a line
    int count, pitch; // of the lines
    int radices;      // a hexadecimal digit for each stage, the first lowest
} Lines;

FUNCTION real2 complexProduct(real2 a, real2 b) {
    return make_real2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// cos(2 pi k/n), where n is a radix or four times one. The sine is that of 4k - n over 4n.
FUNCTION real cosineOfTurn(int k, int n) {
    // The angle in 840ths of a turn, which serves all radices, and then folded into the first quadrant.
    const int whole = (k < 0 ? k + n : k) * 840 / n, folded = whole > 420 ? 840 - whole : whole;
    const real sign = folded > 210 ? -1 : 1;
    switch (folded > 210 ? 420 - folded : folded) {
    case 0:
        return sign;
    case 30:
        return sign * REAL(0.97492791218182360702);
    case 42:
        return sign * REAL(0.95105651629515357212);
    case 60:
        return sign * REAL(0.90096886790241912624);
    case 70:
        return sign * REAL(0.86602540378443864676);
    case 84:
        return sign * REAL(0.80901699437494742410);
    case 90:
        return sign * REAL(0.78183148246802980871);
    case 105:
        return sign * REAL(0.70710678118654752440);
    case 120:
        return sign * REAL(0.62348980185873353053);
    case 126:
        return sign * REAL(0.58778525229247312917);
    case 140:
        return sign * REAL(0.5);
    case 150:
        return sign * REAL(0.43388373911755812048);
    case 168:
        return sign * REAL(0.30901699437494742410);
    case 180:
        return sign * REAL(0.22252093395631440429);
    default:
        return 0;
    }
}

FUNCTION real2 plusMultiple(real2 sum, real factor, real2 v) {
    return factor == 0 ? sum : make_real2(sum.x + factor * v.x, sum.y + factor * v.y);
}

// With a fixed shape the radix is a constant, so that the values stay in registers and the cosines are constants too.
#define FOR_EACH_VALUE(index, first, end)                                                                              \
    UNROLL_IF_FIXED                                                                                                    \
    for (int index = (first); index < (end); index++)

// The transform of `radix` values. Values j and radix - j enter through their sum, with the cosines, and their
// difference, with the sines.
FUNCTION void transformValues(int radix, real2* v) {
    real2 turns[8], sums[5], differences[5];
    FOR_EACH_VALUE (k, 0, radix)
        turns[k] = make_real2(cosineOfTurn(k, radix), cosineOfTurn(4 * k - radix, 4 * radix));
    FOR_EACH_VALUE (j, 0, radix / 2 + 1) {
        const bool isPaired = j > 0 && 2 * j < radix;
        sums[j] = isPaired ? plusMultiple(v[j], 1, v[radix - j]) : v[j];
        differences[j] = isPaired ? plusMultiple(v[j], -1, v[radix - j]) : v[j];
    }
    FOR_EACH_VALUE (k, 0, radix / 2 + 1) {
        real2 even = sums[0], odd = make_real2(0, 0);
        FOR_EACH_VALUE (j, 1, radix / 2 + 1) {
            even = plusMultiple(even, turns[j * k % radix].x, sums[j]);
            odd = plusMultiple(odd, turns[j * k % radix].y, differences[j]);
        }
        const bool isPaired = k > 0 && 2 * k < radix;
        v[k] = isPaired ? make_real2(even.x + odd.y, even.y - odd.x) : even;
        if (isPaired)
            v[radix - k] = make_real2(even.x - odd.y, even.y + odd.x);
    }
}

// Combines the values that lie `gap` points apart. Neighbouring threads take neighbouring lines.
FUNCTION void runStage(int radix, Lines lines, int gap, bool isBackward, LOCAL_ARG const real2* twiddles) {
    const int numSegments = divide(lines.size, radix * gap).x;
    FOR_EACH_IN_BLOCK (task, lines.count * numSegments * gap) {
        const int2 inLines = divide(task, lines.count), inLine = divide(inLines.x, gap);
        LOCAL_ARG real2* first =
            lines.values + inLines.y * lines.pitch + (inLine.x * radix * gap + inLine.y) * lines.stride;
        const int step = gap * lines.stride, turn = inLine.y * numSegments;
        real2 v[8];
        FOR_EACH_VALUE (k, 0, radix)
            v[k] =
                isBackward && gap > 1 && k > 0 ? complexProduct(first[k * step], twiddles[k * turn]) : first[k * step];
        transformValues(radix, v);
        FOR_EACH_VALUE (k, 0, radix)
            first[k * step] = !isBackward && gap > 1 && k > 0 ? complexProduct(v[k], twiddles[k * turn]) : v[k];
    }
}

// The whole block calls this, after a barrier. It ends with one.
FUNCTION void transformLines(Lines lines, bool isBackward, LOCAL_ARG const real2* twiddles) {
    const int numStages = lines.radices > 0xff ? 3 : lines.radices > 0xf ? 2 : 1;
    UNROLL_IF_FIXED
    for (int turn = 0; turn < numStages; turn++) {
        const int digits = lines.radices >> 4 * (isBackward ? numStages - 1 - turn : turn);
        runStage(digits & 15, lines, max(digits >> 4 & 15, 1) * max(digits >> 8, 1), isBackward, twiddles);
        SYNC_THREADS;
    }
}

// The lines of a tile, which spans the mesh along x.
FUNCTION Lines linesOf(Tile tile, LOCAL_ARG real2* values, MESH_ARG) {
    const Lines lines = {values, tile.width, 1, tile.height, tile.pitch, SHAPE(radicesX)};
    return lines;
}

// Once x is transformed, it becomes the slowest index. So each of its frequencies has a plane of y and z.
FUNCTION int indexInPlanes(Tile tile, int x, int line, MESH_ARG) {
    return (x * SHAPE(sizeZ) + tile.z) * SHAPE(sizeY) + tile.y + line;
}
