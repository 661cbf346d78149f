#ifndef OPENMMPOLAR_CPU_SIMD_H_
#define OPENMMPOLAR_CPU_SIMD_H_

// The SIMD types of this instruction set, and the ways in and out of them.

#include "runtime/Lanes.h"
#include "runtime/Scalar.h"
#include <xsimd/xsimd.hpp>

namespace OpenMMPolar::Cpu::POLAR_ISA {

#ifdef POLAR_AVX2
using Real = xsimd::batch<float, xsimd::fma3<xsimd::avx2>>;
#else
using Real = xsimd::make_sized_batch_t<float, Lanes>;
#endif
using Int = xsimd::batch<int, Real::arch_type>;
using Mask = Real::batch_bool_type;
static_assert(Real::size == Lanes);

/** 0, 1, 2 and so on. */
INLINE Real laneIndices() {
    static constexpr float Indices[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return Real::load_unaligned(Indices);
}

/** Four numbers of one site, which one instruction loads. */
using Quad = Vector4<float>;

INLINE Quad toQuad(Vector v, double w = 0.0) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z), static_cast<float>(w)};
}

/** Loads four floats from address(lane) for each lane. Transposing them is much quicker than gather instructions. */
template <class Address>
INLINE Vector4<Real> loadQuads(const Address& address) {
#ifdef POLAR_AVX2
    __m256 rows[4];
    for (int lane = 0; lane < 4; lane++)
        rows[lane] = _mm256_loadu2_m128(address(lane + 4), address(lane));
    const __m256 xy01 = _mm256_shuffle_ps(rows[0], rows[1], 0x44), zw01 = _mm256_shuffle_ps(rows[0], rows[1], 0xee);
    const __m256 xy23 = _mm256_shuffle_ps(rows[2], rows[3], 0x44), zw23 = _mm256_shuffle_ps(rows[2], rows[3], 0xee);
    return {_mm256_shuffle_ps(xy01, xy23, 0x88), _mm256_shuffle_ps(xy01, xy23, 0xdd),
            _mm256_shuffle_ps(zw01, zw23, 0x88), _mm256_shuffle_ps(zw01, zw23, 0xdd)};
#else
    Real rows[4];
    for (int lane = 0; lane < 4; lane++)
        rows[lane] = Real::load_unaligned(address(lane));
    xsimd::transpose(rows, rows + 4);
    return {rows[0], rows[1], rows[2], rows[3]};
#endif
}

/** The quads of a batch of sites. */
INLINE Vector4<Real> gather(const Quad* quads, const int* sites) {
    return loadQuads([=](int lane) { return &quads[static_cast<unsigned>(sites[lane])].x; });
}

/** Subtracts each lane's vector from the quad of its site. */
INLINE void subtractFrom(Quad* quads, const int* sites, Vector3<Real> v) {
    // The addresses come first, so that no load has to wait for that of a store.
    float* to[Lanes];
    UNROLL
    for (int lane = 0; lane < Lanes; lane++)
        to[lane] = &quads[static_cast<unsigned>(sites[lane])].x;
#ifdef POLAR_AVX2
    const __m256 xy01 = _mm256_unpacklo_ps(v.x, v.y), z01 = _mm256_unpacklo_ps(v.z, _mm256_setzero_ps());
    const __m256 xy23 = _mm256_unpackhi_ps(v.x, v.y), z23 = _mm256_unpackhi_ps(v.z, _mm256_setzero_ps());
    const __m256 rows[4] = {_mm256_shuffle_ps(xy01, z01, 0x44), _mm256_shuffle_ps(xy01, z01, 0xee),
                            _mm256_shuffle_ps(xy23, z23, 0x44), _mm256_shuffle_ps(xy23, z23, 0xee)};
    UNROLL
    for (int lane = 0; lane < 4; lane++)
        _mm256_storeu2_m128(to[lane + 4], to[lane],
                            _mm256_sub_ps(_mm256_loadu2_m128(to[lane + 4], to[lane]), rows[lane]));
#else
    Real rows[4] = {v.x, v.y, v.z, 0};
    xsimd::transpose(rows, rows + 4);
    for (int lane = 0; lane < 4; lane++)
        (Real::load_unaligned(to[lane]) - rows[lane]).store_unaligned(to[lane]);
#endif
}

/** The same in every lane. */
INLINE Vector4<Real> broadcast(const Quad& quad) {
    return {quad.x, quad.y, quad.z, quad.w};
}

INLINE double sumLanes(Real value) {
    return xsimd::reduce_add(value);
}

/** The sums over the lanes of four batches at once. */
INLINE Quad sumLanes(Real x, Real y, Real z, Real w) {
    Quad sums;
#ifdef POLAR_AVX2
    const __m256 xy = _mm256_add_ps(_mm256_unpacklo_ps(x, y), _mm256_unpackhi_ps(x, y));
    const __m256 zw = _mm256_add_ps(_mm256_unpacklo_ps(z, w), _mm256_unpackhi_ps(z, w));
    const __m256 halves = _mm256_add_ps(_mm256_shuffle_ps(xy, zw, 0x44), _mm256_shuffle_ps(xy, zw, 0xee));
    _mm_storeu_ps(&sums.x, _mm_add_ps(_mm256_castps256_ps128(halves), _mm256_extractf128_ps(halves, 1)));
#else
    const Real rows[4] = {x, y, z, w};
    xsimd::haddp(rows).store_unaligned(&sums.x);
#endif
    return sums;
}

INLINE Vector sumLanes(Vector3<Real> v) {
    const Quad sums = sumLanes(v.x, v.y, v.z, v.z);
    return {sums.x, sums.y, sums.z};
}

/** Calls visit(lane) for each lane of the mask. */
template <class Visit>
INLINE void forEachLane(Mask mask, const Visit& visit) {
    for (auto bits = mask.mask(); bits != 0; bits &= bits - 1)
        visit(__builtin_ctzll(bits));
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#endif
