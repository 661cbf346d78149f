#ifndef OPENMMPOLAR_CPU_DIALECT_H_
#define OPENMMPOLAR_CPU_DIALECT_H_

// What the physics that this platform shares with the GPU kernels needs in C++. Scalar.h compiles that physics for one
// site in double precision, and Wide.h for a batch of pairs in single precision.

#include "openmmapi/src/core/Constants.h"
#include <algorithm>
#include <cmath>
#include <utility>

// A pair loop is fast only as one function. Under a sanitizer, that function would take minutes to compile.
#if defined(__OPTIMIZE__) && !defined(POLAR_SANITIZE)
#define INLINE_LAMBDA __attribute__((always_inline))
#else
#define INLINE_LAMBDA
#endif
#define INLINE inline INLINE_LAMBDA
#define FUNCTION static INLINE
#define RECIP(x) (1 / (x))
#define RSQRT(x) (1 / sqrt(x))
#undef EXP // OpenMM's Reference headers have one.
#define EXP(x) exp(x)
#define SATURATE(x) min(max(x, REAL(0)), REAL(1))
#define SELECT(condition, ifTrue, ifFalse) select(condition, ifTrue, ifFalse)
#define CONDITION Mask
#define ANY_PAIR(condition) any(condition)
#define ALL_PAIRS(condition) all(condition)
#define RARELY(condition) __builtin_expect(condition, 0)
#define UNROLL _Pragma("GCC unroll 8")

// The loops are compiled for the general case.
#define QUADRUPOLES 1
#define POLARIZABLE 1
#define EWALD 1
#define MIN_FRAME_VECTOR MinFrameVector
#define Z_ONLY_AXIS_SWITCH ZOnlyAxisSwitch

namespace OpenMMPolar::Cpu::POLAR_ISA {

template <class T>
struct Vector3 {
    T x, y, z;

    friend INLINE Vector3 operator+(Vector3 a, Vector3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend INLINE Vector3 operator-(Vector3 a, Vector3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend INLINE Vector3 operator-(Vector3 a) { return {-a.x, -a.y, -a.z}; }
    friend INLINE Vector3 operator*(Vector3 a, T factor) { return {a.x * factor, a.y * factor, a.z * factor}; }
    friend INLINE void operator+=(Vector3& a, Vector3 b) { a = a + b; }
    friend INLINE void operator-=(Vector3& a, Vector3 b) { a = a - b; }
    friend INLINE T dot(Vector3 a, Vector3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
    friend INLINE Vector3 cross(Vector3 a, Vector3 b) {
        return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    }
};

template <class T>
struct Vector4 {
    T x, y, z, w;

    INLINE Vector3<T> xyz() const { return {x, y, z}; }
};

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#define make_real3(x, y, z) (real3{real(x), real(y), real(z)})

#endif
