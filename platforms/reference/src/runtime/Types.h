#ifndef OPENMMPOLAR_REFERENCE_TYPES_H_
#define OPENMMPOLAR_REFERENCE_TYPES_H_

// The quantities that the stages pass to each other. Energies and fields leave out Coulomb's constant, so that an
// induced dipole is its polarizability times the field.

#include "runtime/Algebra.h"
#include <array>
#include <vector>

namespace OpenMMPolar::Reference {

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

inline void addScaled(Sets& target, double factor, const Sets& source) {
    for (int set = 0; set < NumSets; set++)
        addScaled(target[set], factor, source[set]);
}

/** Moments in the lab frame. At displacement r their potential is q/r + d.r/r^3 + 3 r.Q.r/r^5. */
struct Multipole {
    double charge = 0.0;
    Vec3 dipole;
    Matrix3 quadrupole;
};

inline Multipole pointDipole(const Vec3& dipole) {
    return {0.0, dipole, {}};
}

inline std::vector<Multipole> asMultipoles(const std::vector<Vec3>& dipoles) {
    std::vector<Multipole> result;
    result.reserve(dipoles.size());
    for (const Vec3& dipole : dipoles)
        result.push_back(pointDipole(dipole));
    return result;
}

/** One site's share of the energy, and the derivatives of the whole energy with respect to that site. */
struct SiteTerms {
    double energy = 0.0;
    Vec3 gradient;  ///< for a displacement
    Vec3 rotation;  ///< for a rotation of its permanent moments: minus the torque
    Matrix3 strain; ///< its share of dU/d(eps_ab), for the strain r_a -> r_a + eps_ab r_b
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
