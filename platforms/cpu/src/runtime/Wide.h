#ifndef OPENMMPOLAR_CPU_WIDE_H_
#define OPENMMPOLAR_CPU_WIDE_H_

// The pair physics of the GPU kernels, with a pair in each lane.

#include "runtime/Simd.h"

namespace OpenMMPolar::Cpu::POLAR_ISA::Wide {

using real = Real;
using real3 = Vector3<Real>;
using real4 = Vector4<Real>;
using std::max;

INLINE real fma(real a, real b, real c) {
    return a * b + c;
}

// GCC keeps a const aggregate in memory, and the physics has many. Without the word, they live in registers.
#if defined(__GNUC__) && !defined(__clang__)
#define const
#endif
// clang-format off
#include "physics/core/algebra.h"
#include "physics/core/moments.h"
#include "physics/core/radialSeries.h"
#include "physics/core/pairTerms.h"

/** The terms that depend on the number of dipole sets, and on whether the sets act on each other. */
template <int NUM_SETS, bool MUTUAL = true>
struct Induction {
#include "physics/core/sets.h"
#include "physics/core/pairEnergy.h"
};
// clang-format on
#undef const

INLINE Scalar::Tensor sumLanes(Tensor t) {
    const Vector first = sumLanes(real3{t.xx, t.xy, t.xz}), last = sumLanes(real3{t.yy, t.yz, t.zz});
    return {first.x, first.y, first.z, last.x, last.y, last.z};
}

INLINE Scalar::Matrix sumLanes(Matrix m) {
    return {sumLanes(m.x), sumLanes(m.y), sumLanes(m.z)};
}

INLINE Scalar::SiteSum sumLanes(SiteSum sum) {
    const Potential& p = sum.potential;
    return {{POLAR_ISA::sumLanes(p.value), sumLanes(p.gradient), sumLanes(p.hessian)}, sumLanes(sum.force)};
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA::Wide

#endif
