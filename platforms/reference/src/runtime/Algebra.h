#ifndef OPENMMPOLAR_REFERENCE_ALGEBRA_H_
#define OPENMMPOLAR_REFERENCE_ALGEBRA_H_

// Arithmetic on lists of vectors and on 3 x 3 matrices.

#include "openmmapi/src/core/Geometry.h"
#include <numeric>
#include <vector>

namespace OpenMMPolar::Reference {

using OpenMM::Vec3;

/** One vector per site. */
using Vectors = std::vector<Vec3>;

/** target += factor source */
inline void addScaled(Vectors& target, double factor, const Vectors& source) {
    for (size_t i = 0; i < target.size(); i++)
        target[i] += source[i] * factor;
}

inline void scale(Vectors& vectors, double factor) {
    for (Vec3& v : vectors)
        v *= factor;
}

inline Vec3 sum(const Vectors& vectors) {
    return std::accumulate(vectors.begin(), vectors.end(), Vec3());
}

inline double dot(const Vectors& a, const Vectors& b) {
    double total = 0.0;
    for (size_t i = 0; i < a.size(); i++)
        total += a[i].dot(b[i]);
    return total;
}

inline void addScaled(Matrix3& target, double factor, const Matrix3& source) {
    for (int row = 0; row < 3; row++)
        target[row] += source[row] * factor;
}

/** target += a b^T */
inline void addOuter(Matrix3& target, const Vec3& a, const Vec3& b) {
    for (int row = 0; row < 3; row++)
        target[row] += b * a[row];
}

inline Vec3 multiply(const Matrix3& m, const Vec3& v) {
    return {m[0].dot(v), m[1].dot(v), m[2].dot(v)};
}

inline Matrix3 transpose(const Matrix3& m) {
    return {Vec3(m[0][0], m[1][0], m[2][0]), Vec3(m[0][1], m[1][1], m[2][1]), Vec3(m[0][2], m[1][2], m[2][2])};
}

/** A S A^T, for a symmetric S. */
inline Matrix3 transformSymmetric(const Matrix3& a, const Matrix3& s) {
    return {multiply(a, multiply(s, a[0])), multiply(a, multiply(s, a[1])), multiply(a, multiply(s, a[2]))};
}

/** A:B */
inline double contract(const Matrix3& a, const Matrix3& b) {
    return a[0].dot(b[0]) + a[1].dot(b[1]) + a[2].dot(b[2]);
}

/** The derivative of A:B with respect to a rotation of A, for symmetric matrices. */
inline Vec3 contractRotation(const Matrix3& a, const Matrix3& b) {
    return (a[0].cross(b[0]) + a[1].cross(b[1]) + a[2].cross(b[2])) * 2.0;
}

} // namespace OpenMMPolar::Reference

#endif
