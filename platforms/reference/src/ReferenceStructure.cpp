#include "ReferenceStructure.h"
#include "openmm/reference/ReferencePlatform.h"
#include "openmmpolar/Minimization.h"
#include "openmmpolar/internal/Constants.h"
#include <limits>

namespace OpenMMPolar::Reference {

namespace {

/** False for NaN. */
bool isWithin(const Vec3& v, double limit) {
    return std::abs(v[0]) <= limit && std::abs(v[1]) <= limit && std::abs(v[2]) <= limit;
}

OpenMM::ReferencePlatform::PlatformData& getData(OpenMM::ContextImpl& context) {
    return *static_cast<OpenMM::ReferencePlatform::PlatformData*>(context.getPlatformData());
}

} // namespace

Structure readStructure(OpenMM::ContextImpl& context, bool periodic) {
    Structure structure(context, periodic);
    for (const Vec3& position : structure.positions)
        if (!isWithin(position, MaxCoordinate))
            failBadPosition(structure);
    return structure;
}

double boxVolume(const Structure& structure) {
    return structure.box[0][0] * structure.box[1][1] * structure.box[2][2];
}

Matrix reciprocalBox(const Structure& structure) {
    const auto& [a, b, c] = structure.box;
    const double volume = boxVolume(structure);
    return {b.cross(c) / volume, c.cross(a) / volume, a.cross(b) / volume};
}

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

Matrix sumVirial(const std::string& forceName, const Structure& structure, const std::vector<SiteTerms>& terms,
                 double factor) {
    Matrix virial;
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
