#include "evaluation/Results.h"
#include "openmmapi/src/core/Constants.h"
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

void addForces(OpenMM::ContextImpl& context, ForceLimit& limit, const char* forceName, const Structure& structure,
               const std::vector<SiteTerms>& terms, double factor) {
    int large = -1;
    for (int i = 0; i < static_cast<int>(terms.size()); i++) {
        const Vec3 gradient = terms[i].gradient * factor;
        if (!isWithin(gradient, MaxHostForce))
            failForceOverflow(forceName, structure, i);
        if (large < 0 && !isWithin(gradient, MaxForce))
            large = i;
    }
    if (large >= 0)
        limit.report(forceName, structure, large);
    Vectors& forces = *hostDataOf(context).forces;
    for (size_t i = 0; i < terms.size(); i++)
        forces[i] -= terms[i].gradient * factor;
}

} // namespace OpenMMPolar::Reference
