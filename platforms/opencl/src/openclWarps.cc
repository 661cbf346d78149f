// The warp operations on OpenCL. The host defines one of the WARPS_ names.
// WARP_BARRIER orders a warp's accesses to local memory.

// A bit for each thread of a warp.
#if WARP_SIZE == 64
typedef ulong Votes;
#else
typedef unsigned int Votes;
#endif
#define POPCOUNT(votes) ((int)popcount(votes))

#if defined(WARPS_NVIDIA)
// NVIDIA's compiler takes inline PTX.
FUNCTION int SHUFFLE_INT(int value, int lane) {
    int result;
    asm volatile("shfl.sync.idx.b32 %0, %1, %2, 31, 0xffffffff;" : "=r"(result) : "r"(value), "r"(lane));
    return result;
}

FUNCTION Votes WARP_VOTES(bool condition) {
    Votes votes;
    asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
                 : "=r"(votes)
                 : "r"((int)condition));
    return votes;
}

#define WARP_BARRIER asm volatile("bar.warp.sync 0xffffffff;" ::: "memory")

#elif defined(WARPS_AMD)
// AMD's drivers lack the extensions for shuffles and ballots, but their compiler is Clang, which has built-ins.
FUNCTION int SHUFFLE_INT(int value, int lane) {
    return __builtin_amdgcn_ds_bpermute(4 * lane, value);
}

FUNCTION Votes WARP_VOTES(bool condition) {
#if WARP_SIZE == 64 && __has_builtin(__builtin_amdgcn_ballot_w64)
    return __builtin_amdgcn_ballot_w64(condition);
#elif WARP_SIZE == 32 && __has_builtin(__builtin_amdgcn_ballot_w32)
    return __builtin_amdgcn_ballot_w32(condition);
#else
    return (Votes)__builtin_amdgcn_uicmp(condition, 0, 33); // 33 is LLVM's code for "not equal".
#endif
}

FUNCTION void syncWavefront() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
#define WARP_BARRIER syncWavefront()

#elif defined(WARPS_INTEL)
// Intel's compiler would otherwise choose a width for each kernel.
#undef KERNEL
#define KERNEL __kernel __attribute__((intel_reqd_sub_group_size(WARP_SIZE)))

FUNCTION int SHUFFLE_INT(int value, int lane) {
    return intel_sub_group_shuffle(value, (uint)lane);
}

// cl_intel_subgroups has no ballot, but unlike Khronos's extensions it works in OpenCL C 1.2.
FUNCTION Votes WARP_VOTES(bool condition) {
    return sub_group_reduce_add((Votes)condition << get_sub_group_local_id());
}

#define WARP_BARRIER sub_group_barrier(CLK_LOCAL_MEM_FENCE)

#elif defined(WARPS_LOCAL_MEMORY)
// Any device can do this, since a block is one warp. passExchange() on the host gives each function `exchange`, which
// points to an int for each thread.
#define WARP_BARRIER barrier(CLK_LOCAL_MEM_FENCE)

FUNCTION int SHUFFLE_INT(int value, int lane) {
    exchange[LOCAL_ID] = value;
    WARP_BARRIER;
    const int result = exchange[lane];
    WARP_BARRIER;
    return result;
}

FUNCTION Votes WARP_VOTES(bool condition) {
    ((LOCAL_ARG uchar*)exchange)[LOCAL_ID] = condition;
    WARP_BARRIER;
    Votes votes = 0;
    // The product gathers the lowest bits of four bytes in its highest byte.
    UNROLL
    for (int word = 0; word < WARP_SIZE / 4; word++)
        votes |= (Votes)((uint)exchange[word] * 0x01020408u >> 24) << 4 * word;
    WARP_BARRIER;
    return votes;
}
#endif

#if WARP_SIZE == 1
#define SHUFFLE_XOR(value, distance) (value)
#define SHUFFLE_INT(value, lane) (value)
#define WARP_VOTES(condition) ((condition) ? 1u : 0u)
#define WARP_ANY(condition) (condition)
#define WARP_BARRIER
#else
FUNCTION real SHUFFLE_XOR(real value, int distance) {
    const int lane = (LOCAL_ID % WARP_SIZE) ^ distance;
#ifdef USE_DOUBLE_PRECISION
    const int2 bits = as_int2(value);
    return as_double((int2)(SHUFFLE_INT(bits.x, lane), SHUFFLE_INT(bits.y, lane)));
#else
    return as_float(SHUFFLE_INT(as_int(value), lane));
#endif
}

#define WARP_ANY(condition) (WARP_VOTES(condition) != 0)
#endif
