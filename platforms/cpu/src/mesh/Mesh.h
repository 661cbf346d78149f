#ifndef OPENMMPOLAR_CPU_MESH_H_
#define OPENMMPOLAR_CPU_MESH_H_

#include "electrostatics/RealSpace.h"
#include "mesh/Stencil.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

/** The PME part of RealSpace's sums, less what each site does to itself. Each function adds to its results. */
class ReciprocalSpace {
public:
    ReciprocalSpace(const MultipoleSites& sites, int numChannels);

    void prepare();
    /** moments may be null, for none. So may hessians. */
    void addFields(const Moments* moments, const Sets& dipoles, Sets& fields, Hessians* hessians);
    /** For half the energy of the moments and the first set in the potential of the moments and the last set. */
    void addSums(const Moments& moments, const Sets& dipoles, SiteSums& results);

    std::array<int, 3> getGrid() const { return {mesh.sizeX, mesh.sizeY, mesh.sizeZ}; }
    size_t bytes() const;

private:
    /** A site's moments in mesh units. */
    struct Source {
        Quad dipoleAndCharge[Convolution::MaxChannels];
    };
    using Quadrupole = std::array<float, 6>;
    /** Derivatives of the potential in mesh units: of[a][b][c] is of order a in x, b in y and c in z. */
    struct Derivatives {
        float of[4][4][4];
    };

    void solve(const Moments* moments, const Sets& dipoles, Scalar::Tensor* stress);
    template <int NumChannels, bool HasMoments>
    void spreadPlane(int z);
    template <int MaxOrder>
    Derivatives interpolate(int sorted, int channel) const;
    Scalar::SiteSum gatherSum(int sorted, const Scalar::Multipole& m, const Sets& dipoles,
                              Scalar::Matrix* virial) const;

    const MultipoleSites& sites;
    /// A dipole's own field on the mesh is minus this times the dipole: 4 beta^3/(3 sqrt(pi)), in 1/nm^3.
    const double selfField;
    Convolution mesh;
    std::vector<Stencil> stencils;
    std::vector<int> firstPlanes;
    Table<int> sitesByPlane; ///< by the first plane that they touch
    std::vector<Source> sources;
    std::vector<Quadrupole> quadrupoles;
};

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#endif
