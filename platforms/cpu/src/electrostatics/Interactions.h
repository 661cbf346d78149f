#ifndef OPENMMPOLAR_CPU_INTERACTIONS_H_
#define OPENMMPOLAR_CPU_INTERACTIONS_H_

#include "electrostatics/Ewald.h"
#include "electrostatics/RealSpace.h"
#include "solver/Preconditioner.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

/** The sums over pairs together with the long-range term. */
class Interactions : public FieldOperator {
public:
    Interactions(const MultipoleSites& sites, int numChannels)
        : sites(sites), realSpace(sites), preconditioner(sites, realSpace.lists) {
        if (sites.model.boundary.usesEwald())
            longRange = std::make_unique<Ewald>(sites, numChannels);
    }

    /** Follows the sites. Throws if two that interact coincide. */
    void prepare() {
        realSpace.prepare();
        if (longRange)
            longRange->prepare();
    }

    void computeFields(const Moments& moments, const Sets& dipoles, bool keepsCouplings, Sets& fields) override {
        realSpace.computeFields(moments, dipoles, keepsCouplings, fields);
        if (longRange)
            longRange->addFields(&moments, dipoles, fields, nullptr);
    }

    void computeMutualFields(const Sets& dipoles, Sets& fields) override {
        realSpace.computeMutualFields(dipoles, fields);
        if (longRange)
            longRange->addFields(nullptr, dipoles, fields, nullptr);
    }

    /** The relative error of computeCoarseFields(), or 0 if there is no coarse operator. */
    double coarseError() const { return longRange ? longRange->coarseError() : 0.0; }

    void computeCoarseFields(const Sets& dipoles, Sets& fields) override {
        realSpace.computeMutualFields(dipoles, fields);
        longRange->addCoarseFields(dipoles, fields);
    }

    void precondition(const Sets& residuals, Sets& direction) override { preconditioner.apply(residuals, direction); }

    void computeMutualHessians(const Sets& dipoles, Sets& fields, Hessians& hessians) override {
        realSpace.computeMutualHessians(dipoles, fields, hessians);
        if (longRange)
            longRange->addFields(nullptr, dipoles, fields, &hessians);
    }

    void computeSums(const Moments& moments, const Sets& dipoles, bool isMutual, SiteSums& results) override {
        results.sums.resize(sites.size());
        reshape(results.fields, isMutual ? dipoles.size() : 0, sites.size());
        realSpace.computeSums(moments, dipoles, isMutual, results);
        if (!longRange)
            return;
        if (!isMutual) {
            // With all the dipoles in one set, they do not act on each other.
            reshape(mergedDipoles, 2, sites.size());
            sites.team.forEach("mergeSets", sites.size(),
                               [&](int sorted) { mergedDipoles[1][sorted] = meanOfSets(dipoles, sorted) * 2; });
        }
        longRange->addForces(moments, isMutual ? dipoles : mergedDipoles, results);
    }

    int findContact() const { return realSpace.findContact(); }
    size_t bytes() const {
        return realSpace.bytes() + preconditioner.bytes() + (longRange ? longRange->bytes() : 0) +
               bytesOf(mergedDipoles);
    }

private:
    const MultipoleSites& sites;
    RealSpace realSpace;
    Preconditioner preconditioner;
    std::unique_ptr<LongRangeTerm> longRange; ///< null if there is none
    Sets mergedDipoles;
};

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#endif
