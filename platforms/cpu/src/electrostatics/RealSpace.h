#ifndef OPENMMPOLAR_CPU_REALSPACE_H_
#define OPENMMPOLAR_CPU_REALSPACE_H_

#include "neighbors/PairLists.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

/** What the sites feel at fixed dipoles. */
struct SiteSums {
    std::vector<Scalar::SiteSum> sums;
    bool wantVirial = false;
    Scalar::Matrix virial{}; ///< without that of the frames
};

/**
 * The sums over pairs. Each overwrites its results, whose shape says how many sets there are. A single set of dipoles
 * stands for both.
 */
class RealSpace {
public:
    explicit RealSpace(const MultipoleSites& sites);

    /** Finds the pairs. Throws if two sites that interact coincide. */
    void prepare();

    /**
     * The field of moments and dipoles. The first pass of a Mutual solve keeps the couplings for the next two
     * functions, and throws if two sites alone have no stable dipoles.
     */
    void computeFields(const Moments& moments, const Sets& dipoles, bool keepsCouplings, Sets& fields);
    /** T mu */
    void computeMutualFields(const Sets& dipoles, Sets& fields);
    /** dipoles + weight alpha T sources, for the near pairs without Ewald screening. */
    void addNearResponse(const Sets& dipoles, double weight, const Sets& sources, Sets& results);
    /** T mu, and the Hessian of its potential. */
    void computeMutualHessians(const Sets& dipoles, Sets& fields, Hessians& hessians);
    /** isMutual: whether the energy has the term between the two sets. */
    void computeSums(const Moments& moments, const Sets& dipoles, bool isMutual, SiteSums& results);
    size_t bytes() const;

private:
    friend class Pairs;

    void pack(const Moments* moments, const Sets& dipoles, size_t numSets);
    template <int NumSets>
    void sumFields(int sorted, const Row& row, bool keepsCouplings, Sets& fields) const;
    template <int NumSets>
    void sumMutualFields(int sorted, const Row& row, Sets& fields) const;
    template <int NumSets>
    void sumNearFields(int sorted, const Row& row, Sets& fields) const;
    template <int NumSets>
    void sumHessians(int sorted, const Row& row, Sets& fields, Hessians& hessians) const;
    template <int NumSets, bool Mutual>
    Scalar::SiteSum sumForces(int sorted, const Row& row, Scalar::Matrix* virial) const;

    const MultipoleSites& sites;
    PairLists rows;
    std::vector<float> inverseCubes; ///< by particle
    // What the pair loops gather. The quadrupole's zz follows from its trace.
    std::vector<Quad> dipolesAndCharges;
    std::vector<Quad> quadrupoles; ///< xx, xy, xz, yy
    std::vector<Quad> polarities;  ///< the quadrupole's yz, 1/f^3, Thole's a, and the polarizability
    std::vector<Quad> induced[2];
};

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#endif
