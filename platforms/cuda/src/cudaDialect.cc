// What the kernels need on CUDA beyond OpenMM's common dialect.

#define FUNCTION static __device__ __forceinline__
#define UNROLL _Pragma("unroll")
// Keeps a kernel's registers few enough for this many blocks to share a multiprocessor.
#define BOUNDED(blocks) __launch_bounds__(BLOCK_SIZE, sizeof(real) == 4 ? (blocks) : 1)

// A bit for each thread of a warp.
typedef unsigned int Votes;

#define WHOLE_WARP 0xffffffffu
#define SHUFFLE_XOR(value, distance) __shfl_xor_sync(WHOLE_WARP, value, distance)
#define WARP_VOTES(condition) __ballot_sync(WHOLE_WARP, condition)
#define WARP_ANY(condition) __any_sync(WHOLE_WARP, condition)
#define WARP_BARRIER __syncwarp()
#define POPCOUNT(bits) __popc(bits)

#define ATOMIC_ADD_INT(address, value) atomicAdd(address, value)
#define ATOMIC_MIN(address, value) atomicMin(address, value)
#define ATOMIC_MAX(address, value) atomicMax(address, value)

#define FLOAT_BITS(value) __float_as_int(value)
#define BITS_TO_FLOAT(bits) __int_as_float(bits)
#define ROUND_TO_INT(value) __float2int_rn(value)

FUNCTION real SATURATE(real value) {
    return sizeof(real) == 4 ? __saturatef(value) : fmin(fmax(value, (real)0), (real)1);
}

FUNCTION real3 operator+(real3 a, real3 b) {
    return make_real3(a.x + b.x, a.y + b.y, a.z + b.z);
}

FUNCTION real3 operator-(real3 a, real3 b) {
    return make_real3(a.x - b.x, a.y - b.y, a.z - b.z);
}

FUNCTION real3 operator-(real3 a) {
    return make_real3(-a.x, -a.y, -a.z);
}

FUNCTION real3 operator*(real3 a, real factor) {
    return make_real3(a.x * factor, a.y * factor, a.z * factor);
}

FUNCTION void operator+=(real3& a, real3 b) {
    a = a + b;
}

FUNCTION void operator-=(real3& a, real3 b) {
    a = a - b;
}

FUNCTION real dot(real3 a, real3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

FUNCTION real3 cross(real3 a, real3 b) {
    return make_real3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
