#ifndef OPENMMPOLAR_CPU_PAIRLOOPS_H_
#define OPENMMPOLAR_CPU_PAIRLOOPS_H_

#include "electrostatics/MultipoleSites.h"
#include "neighbors/PairLists.h"
#include "solver/FieldOperator.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

/** What the pair loops gather, for each sorted site and the padding site. */
struct PairSources {
    const MultipoleSites& sites;
    std::vector<Quad> dipolesAndCharges;
    std::vector<Quad> quadrupoles; ///< xx, xy, xz, yy; zz follows from the trace
    std::vector<Quad> remainders;  ///< the quadrupole's yz, and the polarizability
    std::vector<Quad> induced[2];
    std::vector<Quad> records; ///< the pair model's
    std::vector<float> table;  ///< likewise
};

/** The sums over one site's pairs, for one pair model. FieldOperator describes them. */
class PairLoops {
public:
    /** Throws if there is no pair model of that name. */
    static std::unique_ptr<PairLoops> create(const std::string& pairModel, const PairSources& sources);

    PairLoops() = default;
    PairLoops(const PairLoops&) = delete;
    PairLoops& operator=(const PairLoops&) = delete;
    virtual ~PairLoops() = default;

    virtual void sumFields(int sorted, const Row& row, bool keepsCouplings, Sets& fields) const = 0;
    virtual void sumMutualFields(int sorted, const Row& row, Sets& fields) const = 0;
    virtual void sumHessians(int sorted, const Row& row, Sets& fields, Hessians& hessians) const = 0;
    /** With isMutual, it gives the fields too. Adds to the virial, unless that is null. */
    virtual Scalar::SiteSum sumForces(int sorted, const Row& row, size_t numSets, bool isMutual, Sets& fields,
                                      Scalar::Matrix* virial) const = 0;
};

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#endif
