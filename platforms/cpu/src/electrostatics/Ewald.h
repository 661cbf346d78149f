#ifndef OPENMMPOLAR_CPU_EWALD_H_
#define OPENMMPOLAR_CPU_EWALD_H_

#include "electrostatics/LongRangeTerm.h"
#include "electrostatics/MultipoleSites.h"
#include "mesh/Mesh.h"
#include <optional>

namespace OpenMMPolar::Cpu::POLAR_ISA {

/** The long-range part of Ewald summation: the mesh, the self terms and the neutralizing background. */
class Ewald : public LongRangeTerm {
public:
    Ewald(const MultipoleSites& sites, int numChannels);

    void prepare() override;
    void addFields(const Moments* moments, const Sets& dipoles, Sets& fields, Hessians* hessians) override;
    double coarseError() const override;
    void addCoarseFields(const Sets& dipoles, Sets& fields) override;
    void addForces(const Moments& moments, const Sets& dipoles, SiteSums& results) override;
    size_t bytes() const override { return mesh.bytes() + (coarseMesh ? coarseMesh->bytes() : 0); }

private:
    void addFieldsOn(Mesh& through, const Moments* moments, const Sets& dipoles, Sets& fields, Hessians* hessians);
    Scalar::SiteSum gatherSum(int sorted, const Scalar::Multipole& m, const Sets& dipoles, Sets& fields,
                              Scalar::Matrix* virial) const;

    const MultipoleSites& sites;
    const double beta; ///< 1/nm
    Mesh mesh;
    std::optional<std::array<int, 3>> coarseSizes; ///< for the current box
    std::optional<Mesh> coarseMesh;                ///< made and placed when a pass first needs it
    bool isCoarsePlaced = false;
};

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#endif
