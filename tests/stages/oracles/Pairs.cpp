#include "Oracles.h"

namespace StageTests {

Matrix3 reciprocalOf(const Matrix3& box) {
    const auto& [a, b, c] = box;
    const double volume = a.dot(b.cross(c));
    return {b.cross(c) / volume, c.cross(a) / volume, a.cross(b) / volume};
}

std::vector<Vec3> separationsFrom(const Scene& scene, int particle) {
    std::vector<Vec3> separations;
    for (const Vec3& position : scene.positions)
        separations.push_back(position - scene.positions[particle]);
    if (!scene.box)
        return separations;
    const Matrix3 &box = *scene.box, reciprocal = reciprocalOf(box);
    std::vector<Vec3> shifts;
    for (const int a : {-1, 0, 1})
        for (const int b : {-1, 0, 1})
            for (const int c : {-1, 0, 1})
                shifts.push_back(box[0] * a + box[1] * b + box[2] * c);
    for (Vec3& nearest : separations) {
        Vec3 central = nearest;
        for (int axis = 0; axis < 3; axis++)
            central -= box[axis] * std::round(nearest.dot(reciprocal[axis]));
        for (const Vec3& shift : shifts)
            if (const Vec3 image = central + shift; image.dot(image) < nearest.dot(nearest))
                nearest = image;
    }
    return separations;
}

} // namespace StageTests
