// Tries each warp operation, for a device whose answers cannot be taken on trust.

// A number from 0 to 255, which any thread can work out for any other.
FUNCTION int secretOf(int thread, int turn) {
    return (uint)(thread + 1) * (uint)(2 * turn + 1) * 2654435761u >> 24;
}

FUNCTION bool doShufflesWork(int first, int lane, int turn) {
    const int own = secretOf(first + lane, turn), other = (5 * lane + turn) % WARP_SIZE, distance = turn % WARP_SIZE;
    const int fromOther = SHUFFLE_INT(own, other);
    const real fromPartner = SHUFFLE_XOR((real)own, distance);
    return (fromOther == secretOf(first + other, turn)) & (fromPartner == secretOf(first + (lane ^ distance), turn));
}

// The turns go from no thread saying yes to all of them.
FUNCTION bool doVotesWork(int first, int lane, int turn, int numTurns) {
    const int limit = 256 * turn / (numTurns - 1);
    const bool says = secretOf(first + lane, turn) < limit;
    const Votes votes = WARP_VOTES(says);
    const bool anySays = WARP_ANY(says);
    Votes expected = 0;
    int count = 0;
    for (int other = 0; other < WARP_SIZE; other++) {
        const int bit = secretOf(first + other, turn) < limit ? 1 : 0;
        expected |= (Votes)bit << other;
        count += bit;
    }
    return (votes == expected) & (POPCOUNT(votes) == count) & (anySays == (count > 0));
}

FUNCTION bool doesBarrierWork(int first, int lane, int turn, LOCAL_ARG int* ofWarp) {
    const int other = (lane + turn) % WARP_SIZE;
    ofWarp[lane] = secretOf(first + lane, turn);
    WARP_BARRIER;
    const int seen = ofWarp[other];
    WARP_BARRIER;
    return seen == secretOf(first + other, turn);
}

// Each thread stores the number of turns in which all was right.
KERNEL void testWarps(int numTurns, GLOBAL int* RESTRICT rightTurns) {
    LOCAL int ofBlock[BLOCK_SIZE];
    const int lane = LOCAL_ID % WARP_SIZE, first = GLOBAL_ID - lane;
    int count = 0;
    for (int turn = 0; turn < numTurns; turn++) {
        bool isRight = doShufflesWork(first, lane, turn);
        isRight &= doVotesWork(first, lane, turn, numTurns);
        isRight &= doesBarrierWork(first, lane, turn, ofBlock + LOCAL_ID - lane);
        count += isRight ? 1 : 0;
    }
    rightTurns[GLOBAL_ID] = count;
}
