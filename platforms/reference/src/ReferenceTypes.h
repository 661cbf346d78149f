#ifndef OPENMMPOLAR_REFERENCETYPES_H_
#define OPENMMPOLAR_REFERENCETYPES_H_

// The quantities that the stages pass to each other. Energies and fields leave out Coulomb's constant, so that an
// induced dipole is its polarizability times the field.

#include "openmm/Vec3.h"
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

namespace OpenMMPolar::Reference {

using OpenMM::Vec3;

/** One vector per site. */
using Vectors = std::vector<Vec3>;

/** Whether each site is meant. */
using Selection = std::vector<bool>;

/** Dipoles or fields of both sets. The d set feels the direct scale factors, and the p set the polar ones. */
using Sets = std::array<Vectors, 2>;
constexpr int SetD = 0, SetP = 1, NumSets = 2;

inline Sets zeroSets(size_t numSites) {
    return {Vectors(numSites), Vectors(numSites)};
}

/** The mean of the two sets at one site. */
inline Vec3 meanOfSets(const Sets& sets, int site) {
    return (sets[SetD][site] + sets[SetP][site]) * 0.5;
}

/** target += factor source */
inline void addScaled(Vectors& target, double factor, const Vectors& source) {
    for (size_t i = 0; i < target.size(); i++)
        target[i] += source[i] * factor;
}

inline void addScaled(Sets& target, double factor, const Sets& source) {
    for (int set = 0; set < NumSets; set++)
        addScaled(target[set], factor, source[set]);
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

inline double length(const Vec3& v) {
    return std::sqrt(v.dot(v));
}

/** A 3x3 matrix, as its rows. */
using Matrix = std::array<Vec3, 3>;

inline void addScaled(Matrix& target, double factor, const Matrix& source) {
    for (int row = 0; row < 3; row++)
        target[row] += source[row] * factor;
}

/** target += a b^T */
inline void addOuter(Matrix& target, const Vec3& a, const Vec3& b) {
    for (int row = 0; row < 3; row++)
        target[row] += b * a[row];
}

inline Vec3 multiply(const Matrix& m, const Vec3& v) {
    return {m[0].dot(v), m[1].dot(v), m[2].dot(v)};
}

inline Matrix transpose(const Matrix& m) {
    return {Vec3(m[0][0], m[1][0], m[2][0]), Vec3(m[0][1], m[1][1], m[2][1]), Vec3(m[0][2], m[1][2], m[2][2])};
}

/** A S A^T, for a symmetric S. */
inline Matrix transformSymmetric(const Matrix& a, const Matrix& s) {
    return {multiply(a, multiply(s, a[0])), multiply(a, multiply(s, a[1])), multiply(a, multiply(s, a[2]))};
}

/** A:B */
inline double contract(const Matrix& a, const Matrix& b) {
    return a[0].dot(b[0]) + a[1].dot(b[1]) + a[2].dot(b[2]);
}

/** The derivative of A:B with respect to a rotation of A, for symmetric matrices. */
inline Vec3 contractRotation(const Matrix& a, const Matrix& b) {
    return (a[0].cross(b[0]) + a[1].cross(b[1]) + a[2].cross(b[2])) * 2.0;
}

/** Moments in the lab frame. At displacement r their potential is q/r + d.r/r^3 + 3 r.Q.r/r^5. */
struct Multipole {
    double charge = 0.0;
    Vec3 dipole;
    Matrix quadrupole;
};

inline Multipole pointDipole(const Vec3& dipole) {
    return {0.0, dipole, {}};
}

/** One site's share of the energy, and the derivatives of the whole energy with respect to that site. */
struct SiteTerms {
    double energy = 0.0;
    Vec3 gradient; ///< for a displacement
    Vec3 rotation; ///< for a rotation of its permanent moments: minus the torque
    Matrix strain; ///< its share of dU/d(eps_ab), for the strain r_a -> r_a + eps_ab r_b
};

/** Adds the gradient with respect to r, the vector from site i to site j. */
inline void addPairGradient(std::vector<SiteTerms>& terms, int i, int j, const Vec3& r, const Vec3& gradient) {
    terms[i].gradient -= gradient;
    terms[j].gradient += gradient;
    addOuter(terms[i].strain, gradient, r);
}

/** A solution for the induced dipoles, with all that the forces need to know about it. */
struct Induced {
    Sets dipoles;
    /// The mutual field T adds -(1/2) d.(grad T).p to the gradient for each (d, p) in this list.
    std::vector<Sets> couplings;
};

} // namespace OpenMMPolar::Reference

#endif
