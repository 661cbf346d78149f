#include "ReferenceElectrostatics.h"
#include "ReferenceLocalFrames.h"
#include <utility>

namespace OpenMMPolar::Reference {

Electrostatics::Electrostatics(const MultipoleModel& model, Structure structure)
    : model(model), structure(std::move(structure)), moments(rotateMoments(model, this->structure)),
      realSpace(model, this->structure, moments), permanentTerms(moments.size()),
      fixedFields(zeroSets(moments.size())) {
    realSpace.addPermanent(permanentTerms, fixedFields);
    if (model.usePme)
        reciprocalSpace.emplace(model, this->structure, moments).addPermanent(permanentTerms, fixedFields);
}

Sets Electrostatics::polarize(Sets fields) const {
    for (Vectors& field : fields)
        for (size_t i = 0; i < field.size(); i++)
            field[i] *= model.sites[i].polarizability;
    return fields;
}

Sets Electrostatics::mutualResponse(const Sets& dipoles) const {
    Sets fields = zeroSets(moments.size());
    realSpace.addMutualField(dipoles, fields);
    if (reciprocalSpace)
        reciprocalSpace->addMutualField(dipoles, fields);
    return polarize(std::move(fields));
}

Sets Electrostatics::nearResponse(const Sets& dipoles) const {
    Sets fields = zeroSets(moments.size());
    realSpace.addNearField(dipoles, fields);
    return polarize(std::move(fields));
}

std::vector<SiteTerms> Electrostatics::computeTerms(const Induced& induced, const Sets& residuals,
                                                    bool includeGradient) const {
    // U = U_perm - (1/4) sum [mu_d.(E_p + r_p/alpha) + mu_p.(E_d + r_d/alpha)]. With the residuals r in it, U is
    // stationary in the dipoles, so its error is of second order.
    std::vector<SiteTerms> terms = permanentTerms;
    for (size_t i = 0; i < terms.size(); i++) {
        const double alpha = model.sites[i].polarizability;
        if (alpha == 0.0)
            continue;
        for (int set = 0; set < NumSets; set++)
            terms[i].energy -= 0.25 * induced.dipoles[1 - set][i].dot(fixedFields[set][i] + residuals[set][i] / alpha);
    }
    if (includeGradient) {
        realSpace.addPolarizationGradients(induced, terms);
        if (reciprocalSpace)
            reciprocalSpace->addPolarizationGradients(induced, terms);
        addFrameGradients(model, structure, terms);
    }
    return terms;
}

double Electrostatics::potentialAt(const Vec3& point, const Vectors& induced) const {
    double potential = 0.0;
    for (size_t i = 0; i < moments.size(); i++) {
        const Vec3 r = minimumImage(structure, structure.positions[i] - point);
        Multipole source = moments[i];
        source.dipole += induced[i];
        potential += potentialFrom(coulombRadial(length(r)), r, source);
    }
    return potential;
}

} // namespace OpenMMPolar::Reference
