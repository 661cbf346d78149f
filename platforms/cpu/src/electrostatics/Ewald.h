#ifndef OPENMMPOLAR_CPU_EWALD_H_
#define OPENMMPOLAR_CPU_EWALD_H_

#include "electrostatics/LongRangeTerm.h"
#include "electrostatics/MultipoleSites.h"
#include "mesh/Mesh.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

/** The long-range part of Ewald summation: the mesh, the self terms and the neutralizing background. */
class Ewald : public LongRangeTerm {
public:
    Ewald(const MultipoleSites& sites, int numChannels);

    void prepare() override { mesh.place(*sites.structure, sites.order); }
    void addFields(const Moments* moments, const Sets& dipoles, Sets& fields, Hessians* hessians) override;
    void addForces(const Moments& moments, const Sets& dipoles, SiteSums& results) override;
    size_t bytes() const override { return mesh.bytes(); }

private:
    Scalar::SiteSum gatherSum(int sorted, const Scalar::Multipole& m, const Sets& dipoles,
                              Scalar::Matrix* virial) const;

    const MultipoleSites& sites;
    const double beta; ///< 1/nm
    Mesh mesh;
};

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#endif
