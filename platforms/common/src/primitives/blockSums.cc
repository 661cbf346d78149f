// Sums over all sites, in a fixed order.
#include "primitives/tensors.cc"
#include "primitives/totalIndices.h"

#define TOTALS_ARG GLOBAL mixed* RESTRICT blockSums
// Every thread of the block must reach this. It stores the block's share of `count` totals, from `first` on.
#define STORE_BLOCK_SUMS(values, first, count)                                                                         \
    LOCAL mixed threadSums[(count) * (BLOCK_SIZE + 1)];                                                                \
    storeBlockSums(values, first, count, threadSums, blockSums)

FUNCTION void storeBlockSums(const mixed* values, int first, int count, LOCAL_ARG mixed* threadSums, TOTALS_ARG) {
#pragma unroll
    for (int k = 0; k < count; k++)
        threadSums[k * (BLOCK_SIZE + 1) + LOCAL_ID] = values[k];
    SYNC_THREADS;
    for (int k = LOCAL_ID; k < count; k += BLOCK_SIZE) {
        mixed sum = 0;
        for (int thread = 0; thread < BLOCK_SIZE; thread++)
            sum += threadSums[k * (BLOCK_SIZE + 1) + thread];
        blockSums[(first + k) * MaxSummingBlocks + GROUP_ID] = sum;
    }
}
