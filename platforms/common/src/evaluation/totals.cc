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

// An atom also counts if another force has given it a new place in the order. Unless `term` is negative, this sums
// that one of the sites' terms too, which saves a query a launch.
KERNEL void countMoved(int numAtoms, CONTEXT_ARGS, GLOBAL const int* RESTRICT sortedIndex,
                       GLOBAL const mixed4* RESTRICT evaluatedAt, int term, GLOBAL const real* RESTRICT terms,
                       TOTALS_ARG) {
    LOCAL mixed termSums[BLOCK_SIZE + 1];
    mixed moved = 0, sum = 0;
    for (int slot = GLOBAL_ID; slot < numAtoms; slot += GLOBAL_SIZE) {
        const int particle = particleInSlot[slot];
        const mixed4 then = evaluatedAt[particle];
        moved += isSamePosition(CONTEXT_POSITION(slot), then) && then.w == sortedIndex[particle] ? 0 : 1;
        sum += term < 0 ? 0 : terms[term * numAtoms + slot];
    }
    if (term >= 0)
        storeBlockSums(&sum, term, 1, termSums, blockSums);
    STORE_BLOCK_SUMS(&moved, MovedTotal, 1);
}

// Adds to OpenMM's store of derivatives, which has a row for each thread.
KERNEL void addDerivative(int numAtoms, GLOBAL const real* RESTRICT terms, GLOBAL mixed* RESTRICT derivatives,
                          int rowLength, int column, STATUS_ARG) {
    if (isPassSkipped(status, ResultsPass) || status->gridOverflow || hasMissedTarget(status))
        return;
    mixed sum = 0;
    for (int i = GLOBAL_ID; i < numAtoms; i += GLOBAL_SIZE)
        sum += terms[DerivativeTotal * numAtoms + i];
    derivatives[GLOBAL_ID * rowLength + column] += sum;
}
