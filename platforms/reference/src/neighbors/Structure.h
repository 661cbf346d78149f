#ifndef OPENMMPOLAR_REFERENCE_STRUCTURE_H_
#define OPENMMPOLAR_REFERENCE_STRUCTURE_H_

#include "openmmapi/src/core/Failures.h"
#include "runtime/Types.h"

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

/** The matrix that turns a position into fractions of the box vectors. Its rows are the reciprocal vectors. */
Matrix3 reciprocalBox(const Structure& structure);

} // namespace OpenMMPolar::Reference

#endif
