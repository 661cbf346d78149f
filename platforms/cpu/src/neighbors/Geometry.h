#ifndef OPENMMPOLAR_CPU_GEOMETRY_H_
#define OPENMMPOLAR_CPU_GEOMETRY_H_

#include "openmmapi/src/core/Failures.h"
#include "openmmapi/src/core/ForceTable.h"
#include "runtime/Scalar.h"
#include "runtime/ThreadTeam.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

/** Throws if a position is unusable. */
inline void checkPositions(ThreadTeam& team, const Structure& structure) {
    team.forEach("checkPositions", static_cast<int>(structure.positions.size()), [&](int particle) {
        if (!isWithin(structure.positions[particle], MaxCoordinate))
            failBadPosition(structure);
    });
}

/** The vector from one point to the nearest image of another. */
INLINE Vector displacement(const Structure& structure, const Vec3& from, const Vec3& to) {
    const auto& [a, b, c] = structure.box;
    Vec3 r = to - from;
    if (structure.periodic && !(2 * std::abs(r[0]) < a[0] && 2 * std::abs(r[1]) < b[1] && 2 * std::abs(r[2]) < c[2]))
        for (const int axis : {2, 1, 0})
            r -= structure.box[axis] * std::floor(r[axis] / structure.box[axis][axis] + 0.5);
    return toVector(r);
}

/**
 * Wraps a point into the brick [0, a_x) x [0, b_y) x [0, c_z), which is a unit cell of a triclinic box too, and gives
 * it in fractions of the brick's edges. Rounding may leave them just outside [0, 1).
 */
INLINE Vector brickFractions(const Structure& structure, const Vec3& point) {
    const auto& [a, b, c] = structure.box;
    const double z = point[2] / c[2], imageC = std::floor(z);
    const double y = (point[1] - imageC * c[1]) / b[1], imageB = std::floor(y);
    const double x = (point[0] - imageC * c[0] - imageB * b[0]) / a[0];
    return {x - std::floor(x), y - imageB, z - imageC};
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#endif
