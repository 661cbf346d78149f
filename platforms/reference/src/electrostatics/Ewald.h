#ifndef OPENMMPOLAR_REFERENCE_EWALD_H_
#define OPENMMPOLAR_REFERENCE_EWALD_H_

#include "electrostatics/LongRangeTerm.h"
#include "mesh/Mesh.h"
#include "openmmapi/src/electrostatics/model/MultipoleModel.h"

namespace OpenMMPolar::Reference {

/** The long-range, self and net-charge terms of the Ewald sum at one structure.  */
class Ewald : public LongRangeTerm {
public:
    /** The moments must outlive this object. */
    Ewald(const MultipoleModel& model, const Structure& structure, const std::vector<Multipole>& moments);

    void addPermanent(std::vector<SiteTerms>& terms, Sets& fields) const override;
    void addMutualField(const Sets& dipoles, Sets& fields) const override;
    void addPolarizationGradients(const Induced& induced, std::vector<SiteTerms>& terms) const override;
    void addFieldsAt(const Selection& targets, const std::vector<Multipole>& sources, const Sets& dipoles,
                     Sets& fields) const override;
    void addTestEnergies(const Selection& targets, const std::vector<Multipole>& tests, const Sets& dipoles,
                         std::vector<double>& energies) const override;
    Matrix3 strainDerivative(const Induced& induced) const override;

private:
    /** The d set's potential in the real part, and the p set's in the imaginary part. */
    ComplexGrid solve(const Sets& dipoles) const;
    /** The same derivative for the long-range energy of one source in the potential of another. */
    Matrix3 strainDerivative(const std::vector<Multipole>& first, const std::vector<Multipole>& second) const;

    const std::vector<Multipole>& moments;
    int numSites;
    double beta;      ///< the Ewald parameter, in 1/nm
    double selfField; ///< times a dipole, this cancels its long-range field at its own site
    double netCharge = 0.0;
    double backgroundPotential; ///< of the uniform charge that neutralizes it
    Mesh grid;
    std::vector<SitePotential> permanentPotential;
};

} // namespace OpenMMPolar::Reference

#endif
