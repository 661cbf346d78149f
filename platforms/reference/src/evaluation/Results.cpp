#include "evaluation/Results.h"
#include "openmmapi/src/core/HostResults.h"
#include <limits>

namespace OpenMMPolar::Reference {

double sumEnergy(const std::string& forceName, const Structure& structure, const std::vector<SiteTerms>& terms,
                 double factor) {
    double energy = 0.0;
    for (size_t i = 0; i < terms.size(); i++) {
        energy += terms[i].energy * factor;
        if (!std::isfinite(energy))
            failForceOverflow(forceName, structure, static_cast<int>(i));
    }
    return energy;
}

Matrix3 sumVirial(const std::string& forceName, const Structure& structure, const std::vector<SiteTerms>& terms,
                  double factor) {
    Matrix3 virial;
    for (size_t i = 0; i < terms.size(); i++) {
        addScaled(virial, -factor, terms[i].strain);
        for (const Vec3& row : virial)
            if (!isWithin(row, std::numeric_limits<double>::max()))
                failForceOverflow(forceName, structure, static_cast<int>(i));
    }
    return virial;
}

void addForces(OpenMM::ContextImpl& context, const std::string& forceName, const Structure& structure,
               const std::vector<SiteTerms>& terms, double factor) {
    const double limit = hostForceLimit();
    for (size_t i = 0; i < terms.size(); i++)
        if (!isWithin(terms[i].gradient * factor, limit))
            failForceOverflow(forceName, structure, static_cast<int>(i));
    Vectors& forces = *hostDataOf(context).forces;
    for (size_t i = 0; i < terms.size(); i++)
        forces[i] -= terms[i].gradient * factor;
}

} // namespace OpenMMPolar::Reference
