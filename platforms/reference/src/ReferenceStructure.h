#ifndef OPENMMPOLAR_REFERENCESTRUCTURE_H_
#define OPENMMPOLAR_REFERENCESTRUCTURE_H_

#include "ReferenceTypes.h"
#include "openmmpolar/internal/Failures.h"
#include <string>

namespace OpenMMPolar::Reference {

/** The Context's positions and box. Throws if a position is unusable. */
Structure readStructure(OpenMM::ContextImpl& context, bool periodic);

/** Reduces a displacement to its minimum image, if the structure is periodic. */
inline Vec3 minimumImage(const Structure& structure, Vec3 r) {
    if (structure.periodic)
        for (int axis = 2; axis >= 0; axis--)
            if (2.0 * std::abs(r[axis]) >= structure.box[axis][axis])
                r -= structure.box[axis] * std::floor(r[axis] / structure.box[axis][axis] + 0.5);
    return r;
}

/** The minimum-image vector from one particle to another. */
inline Vec3 displacement(const Structure& structure, int from, int to) {
    return minimumImage(structure, structure.positions[to] - structure.positions[from]);
}

/** The volume of the box, in nm^3. */
double boxVolume(const Structure& structure);

/** The matrix that turns a position into fractions of the box vectors. Its rows are the reciprocal vectors. */
Matrix reciprocalBox(const Structure& structure);

/** The sum of the sites' energies, times factor. Throws if it is not finite. */
double sumEnergy(const std::string& forceName, const Structure& structure, const std::vector<SiteTerms>& terms,
                 double factor);

/** Minus the sum of the sites' strain derivatives, times factor. Throws if it is not finite. */
Matrix sumVirial(const std::string& forceName, const Structure& structure, const std::vector<SiteTerms>& terms,
                 double factor);

/** Adds to the Context's derivative of the energy by a global parameter. */
void addParameterDerivative(OpenMM::ContextImpl& context, const std::string& name, double derivative);

/** Adds the forces -factor gradient to the Context's. If one of them is out of range, it throws and adds none. */
void addForces(OpenMM::ContextImpl& context, const std::string& forceName, const Structure& structure,
               const std::vector<SiteTerms>& terms, double factor);

} // namespace OpenMMPolar::Reference

#endif
