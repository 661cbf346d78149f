// The totals that are the same for all forces.
#include "neighbors/contextPositions.cc"
#include "primitives/blockSums.cc"
#include "primitives/failures.cc"

// Sums the sites' terms in the range [first, end).
KERNEL void sumSiteTerms(int numAtoms, int first, int end, GLOBAL const real* RESTRICT terms, TOTALS_ARG) {
    mixed sums[NumSiteTerms] = {0};
    for (int i = GLOBAL_ID; i < numAtoms; i += GLOBAL_SIZE)
#pragma unroll
        for (int k = 0; k < NumSiteTerms; k++)
            sums[k] += k >= first && k < end ? terms[k * numAtoms + i] : 0;
    STORE_BLOCK_SUMS(sums, 0, NumSiteTerms);
}

KERNEL void countMoved(int numAtoms, CONTEXT_ARGS, GLOBAL const mixed4* RESTRICT evaluatedAt, TOTALS_ARG) {
    mixed moved = 0;
    for (int slot = GLOBAL_ID; slot < numAtoms; slot += GLOBAL_SIZE)
        moved += isSamePosition(CONTEXT_POSITION(slot), evaluatedAt[particleInSlot[slot]]) ? 0 : 1;
    STORE_BLOCK_SUMS(&moved, MovedTotal, 1);
}

// Adds to OpenMM's store of derivatives, which has a row for each thread.
KERNEL void addDerivative(int numAtoms, GLOBAL const real* RESTRICT terms, GLOBAL mixed* RESTRICT derivatives,
                          int rowLength, int column, STATUS_ARG) {
    if (isPassSkipped(status, ResultsPass) || status->gridOverflow)
        return;
    mixed sum = 0;
    for (int i = GLOBAL_ID; i < numAtoms; i += GLOBAL_SIZE)
        sum += terms[DerivativeTotal * numAtoms + i];
    derivatives[GLOBAL_ID * rowLength + column] += sum;
}
