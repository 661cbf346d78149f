// Finds the atoms of a local frame.
#include "neighbors/box.cc"
#include "primitives/multipoles.cc"

#include "physics/core/frames.h"

// definition holds the Z, X and Y particles and the axis type, which must not be NoAxisType.
FUNCTION Frame buildFrame(Position position, int4 definition, ORDER_ARGS) {
    const int atoms[3] = {definition.x, definition.y, definition.z};
    real3 offsets[3];
#pragma unroll
    for (int a = 0; a < 3; a++)
        offsets[a] = atoms[a] < 0 ? zero3() : separation(position, positions[sortedIndex[atoms[a]]], box);
    return frameFromOffsets(definition.w, offsets);
}

#define BUILD_FRAME(position, definition) buildFrame(position, definition, numAtoms, box, positions, sortedIndex)
