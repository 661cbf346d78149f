// Writes down what the loops over pairs meet. Particles are counted from 1, so that 0 marks an empty place.
#include "neighbors/pairLists.cc"

// nearPairs gets the particle, and whether the pair is in the prefix. It is laid out like the couplings.
KERNEL void readRows(RANGE_ARGS, PAIR_ARGS, int farWidth, GLOBAL int2* RESTRICT nearPairs,
                     GLOBAL real4* RESTRICT nearScales, GLOBAL int* RESTRICT farPairs) {
    const LaneGroup lanes = JOIN_LANE_GROUP(FIELD_LANES);
    if (!lanes.active)
        return;
    const Position position = positions[lanes.sorted];
    const int4 lengths = listLengths[lanes.sorted];
    BEGIN_NEAR_PAIRS
    const Scales s = loadScales(scales, entry);
    nearPairs[slot] = make_int2(particleOf(positions[j]) + 1, inPrefix ? 1 : 0);
    nearScales[slot] = make_real4(s.permanent, s.direct, s.polar, s.mutual);
    END_PAIRS
    size_t place = (size_t)lanes.sorted * farWidth + lanes.lane;
    BEGIN_FAR_PAIRS(1)
    farPairs[place] = r2 < FAR_AWAY ? particleOf(positions[j]) + 1 : 0;
    place += lanes.size;
    END_PAIRS
}
