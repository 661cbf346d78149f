#ifndef OPENMMPOLAR_REFERENCERECIPROCALSPACE_H_
#define OPENMMPOLAR_REFERENCERECIPROCALSPACE_H_

#include "ReferencePmeGrid.h"

namespace OpenMMPolar::Reference {

/** The long-range, self and net-charge terms of the Ewald sum at one structure. Every method adds to its outputs. */
class ReciprocalSpace {
public:
    /** The moments must outlive this object. */
    ReciprocalSpace(const MultipoleModel& model, const Structure& structure, const std::vector<Multipole>& moments);

    /** Adds the terms and the fields of the permanent moments. */
    void addPermanent(std::vector<SiteTerms>& terms, Sets& fields) const;
    /** Adds T dipoles. */
    void addMutualField(const Sets& dipoles, Sets& fields) const;
    /** Adds the derivatives of the polarization energy. */
    void addPolarizationGradients(const Induced& induced, std::vector<SiteTerms>& terms) const;

private:
    /** The d set's potential in the real part, and the p set's in the imaginary part. */
    ComplexGrid solve(const Sets& dipoles) const;

    const std::vector<Multipole>& moments;
    int numSites;
    double beta;      ///< the Ewald parameter, in 1/nm
    double selfField; ///< times a dipole, this cancels its long-range field at its own site
    double volume;
    PmeGrid grid;
    std::vector<SitePotential> permanentPotential;
};

} // namespace OpenMMPolar::Reference

#endif
