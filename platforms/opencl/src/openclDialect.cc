// What the kernels need on OpenCL beyond OpenMM's common dialect.

#define FUNCTION static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#define BOUNDED(blocks) __attribute__((reqd_work_group_size(BLOCK_SIZE, 1, 1)))

#define SATURATE(value) clamp(value, (real)0, (real)1)

#define ATOMIC_ADD_INT(address, value) atomic_add(address, value)
#define ATOMIC_MIN(address, value) atomic_min(address, value)
#define ATOMIC_MAX(address, value) atomic_max(address, value)

#define FLOAT_BITS(value) as_int(value)
#define BITS_TO_FLOAT(bits) as_float(bits)
#define ROUND_TO_INT(value) convert_int_sat_rte(value)

// A bit for each thread of a warp.
#if WARP_SIZE == 64
typedef ulong Votes;
#else
typedef unsigned int Votes;
#endif
#define POPCOUNT(votes) ((int)popcount(votes))

#if WARP_SIZE == 1
#define SHUFFLE_XOR(value, distance) (value)
#define SHUFFLE_INT(value, lane) (value)
#define WARP_VOTES(condition) ((condition) ? 1u : 0u)
#define WARP_ANY(condition) (condition)
#define WARP_BARRIER
#else
// NVIDIA's compiler takes inline PTX.
FUNCTION int SHUFFLE_INT(int value, int lane) {
    int result;
    asm volatile("shfl.sync.idx.b32 %0, %1, %2, 31, 0xffffffff;" : "=r"(result) : "r"(value), "r"(lane));
    return result;
}

FUNCTION real SHUFFLE_XOR(real value, int distance) {
    const int lane = (LOCAL_ID % WARP_SIZE) ^ distance;
#ifdef USE_DOUBLE_PRECISION
    const int2 bits = as_int2(value);
    return as_double((int2)(SHUFFLE_INT(bits.x, lane), SHUFFLE_INT(bits.y, lane)));
#else
    return as_float(SHUFFLE_INT(as_int(value), lane));
#endif
}

FUNCTION Votes WARP_VOTES(bool condition) {
    Votes votes;
    asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
                 : "=r"(votes)
                 : "r"((int)condition));
    return votes;
}

#define WARP_ANY(condition) (WARP_VOTES(condition) != 0)
#define WARP_BARRIER asm volatile("bar.warp.sync 0xffffffff;" ::: "memory")
#endif
