#ifndef OPENMMPOLAR_CPU_INTERACTIONS_H_
#define OPENMMPOLAR_CPU_INTERACTIONS_H_

#include "mesh/Mesh.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

/** Real and reciprocal space together. RealSpace describes the functions. */
class Interactions {
public:
    Interactions(const MultipoleSites& sites, int numChannels) : real(sites), sites(sites) {
        if (sites.model.boundary.periodic)
            reciprocal.emplace(sites, numChannels);
    }

    void prepare() {
        real.prepare();
        if (reciprocal)
            reciprocal->prepare();
    }

    void computeFields(const Moments& moments, const Sets& dipoles, bool keepsCouplings, Sets& fields) {
        real.computeFields(moments, dipoles, keepsCouplings, fields);
        if (reciprocal)
            reciprocal->addFields(&moments, dipoles, fields, nullptr);
    }

    void computeMutualFields(const Sets& dipoles, Sets& fields) {
        real.computeMutualFields(dipoles, fields);
        if (reciprocal)
            reciprocal->addFields(nullptr, dipoles, fields, nullptr);
    }

    void computeMutualHessians(const Sets& dipoles, Sets& fields, Hessians& hessians) {
        real.computeMutualHessians(dipoles, fields, hessians);
        if (reciprocal)
            reciprocal->addFields(nullptr, dipoles, fields, &hessians);
    }

    void computeSums(const Moments& moments, const Sets& dipoles, bool isMutual, SiteSums& results) {
        results.sums.resize(sites.size());
        real.computeSums(moments, dipoles, isMutual, results);
        if (!reciprocal)
            return;
        if (!isMutual) {
            // With all the dipoles in one channel, they do not act on each other.
            reshape(lopsided, 2, sites.size());
            sites.team.forEach("mergeSets", sites.size(),
                               [&](int sorted) { lopsided[1][sorted] = meanOfSets(dipoles, sorted) * 2; });
        }
        reciprocal->addSums(moments, isMutual ? dipoles : lopsided, results);
    }

    std::array<int, 3> getGrid() const { return reciprocal ? reciprocal->getGrid() : sites.model.grid; }
    size_t bytes() const { return real.bytes() + (reciprocal ? reciprocal->bytes() : 0) + bytesOf(lopsided); }

    RealSpace real;

private:
    const MultipoleSites& sites;
    std::optional<ReciprocalSpace> reciprocal;
    Sets lopsided;
};

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#endif
