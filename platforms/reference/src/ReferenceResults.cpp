#include "ReferenceResults.h"
#include "openmm/reference/ReferencePlatform.h"
#include "openmmpolar/Minimization.h"
#include "openmmpolar/internal/Constants.h"
#include <limits>

namespace OpenMMPolar::Reference {

namespace {

OpenMM::ReferencePlatform::PlatformData& getData(OpenMM::ContextImpl& context) {
    return *static_cast<OpenMM::ReferencePlatform::PlatformData*>(context.getPlatformData());
}

} // namespace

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

void addParameterDerivative(OpenMM::ContextImpl& context, const std::string& name, double derivative) {
    (*getData(context).energyParameterDerivatives)[name] += derivative;
}

void addForces(OpenMM::ContextImpl& context, const std::string& forceName, const Structure& structure,
               const std::vector<SiteTerms>& terms, double factor) {
    // The minimizer turns to this platform precisely for forces that a GPU cannot hold.
    const double limit = MinimizationScope::isActive() ? std::numeric_limits<double>::max() : MaxForce;
    for (size_t i = 0; i < terms.size(); i++)
        if (!isWithin(terms[i].gradient * factor, limit))
            failForceOverflow(forceName, structure, static_cast<int>(i));
    Vectors& forces = *getData(context).forces;
    for (size_t i = 0; i < terms.size(); i++)
        forces[i] -= terms[i].gradient * factor;
}

} // namespace OpenMMPolar::Reference
