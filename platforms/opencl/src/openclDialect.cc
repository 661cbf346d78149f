// What the kernels need on OpenCL beyond OpenMM's common dialect. openclWarps.cc follows it.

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
