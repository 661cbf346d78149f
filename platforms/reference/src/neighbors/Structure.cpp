#include "neighbors/Structure.h"
#include "openmmapi/src/core/Constants.h"

namespace OpenMMPolar::Reference {

Structure readStructure(OpenMM::ContextImpl& context, bool periodic) {
    Structure structure(context, periodic);
    for (const Vec3& position : structure.positions)
        if (!isWithin(position, MaxCoordinate))
            failBadPosition(structure);
    return structure;
}

Matrix3 reciprocalBox(const Structure& structure) {
    const auto& [a, b, c] = structure.box;
    const double volume = volumeOf(structure.box);
    return {b.cross(c) / volume, c.cross(a) / volume, a.cross(b) / volume};
}

} // namespace OpenMMPolar::Reference
