#ifndef OPENMMPOLAR_REFERENCEELECTROSTATICS_H_
#define OPENMMPOLAR_REFERENCEELECTROSTATICS_H_

#include "ReferenceRealSpace.h"
#include "ReferenceReciprocalSpace.h"
#include <optional>

namespace OpenMMPolar::Reference {

/** The permanent moments at one structure, and the fields and energies that they and any induced dipoles have. */
class Electrostatics {
public:
    /** The model must outlive this object. Throws if the structure is unusable. */
    Electrostatics(const MultipoleModel& model, Structure structure);
    Electrostatics(const Electrostatics&) = delete;
    Electrostatics& operator=(const Electrostatics&) = delete;

    const MultipoleModel& getModel() const { return model; }
    const Structure& getStructure() const { return structure; }
    const std::vector<Multipole>& getMoments() const { return moments; }

    /** alpha E, the dipoles that the permanent moments induce. */
    Sets directDipoles() const { return polarize(fixedFields); }
    /** alpha T dipoles, the dipoles that these induce. */
    Sets mutualResponse(const Sets& dipoles) const;
    /** N dipoles: the same for the nearest pairs alone, with no Ewald splitting. */
    Sets nearResponse(const Sets& dipoles) const;

    /** Each site's energy, and if asked the gradient. residuals is alpha (E + T mu) - mu, or zero unless Mutual. */
    std::vector<SiteTerms> computeTerms(const Induced& induced, const Sets& residuals, bool includeGradient) const;
    /** The undamped minimum-image potential of the permanent moments and these induced dipoles. */
    double potentialAt(const Vec3& point, const Vectors& induced) const;

private:
    Sets polarize(Sets fields) const;

    const MultipoleModel& model;
    Structure structure;
    std::vector<Multipole> moments;
    RealSpace realSpace;
    std::optional<ReciprocalSpace> reciprocalSpace;
    std::vector<SiteTerms> permanentTerms;
    Sets fixedFields;
};

} // namespace OpenMMPolar::Reference

#endif
