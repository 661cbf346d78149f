#include "mesh/FourierPlan.h"
#include "openmmapi/src/core/Constants.h"
#include <cmath>

namespace OpenMMPolar {

namespace {

constexpr int LargestRadix = 8;

/** The fewest stages, and of those the most even. A stage that is not needed has a radix of 1. */
std::optional<std::array<int, 3>> chooseRadices(int size) {
    for (int third = 1; third <= LargestRadix; third++)
        for (int first = 2; first <= LargestRadix; first++)
            for (int second = third; second <= first; second++)
                if (first * second * third == size)
                    return std::array{first, second, third};
    return std::nullopt;
}

} // namespace

std::optional<FourierPlan> FourierPlan::of(const std::array<int, 3>& sizes) {
    FourierPlan plan;
    for (int axis = 0; axis < 3; axis++) {
        const int size = sizes.at(axis);
        const std::optional<std::array<int, 3>> radices = chooseRadices(size);
        if (!radices)
            return std::nullopt;
        const auto [a, b, c] = *radices;
        plan.radices.at(axis) = a | (b > 1 ? b << 4 : 0) | (c > 1 ? c << 8 : 0);
        for (int k = 0; k < size; k++) {
            plan.twiddles.insert(plan.twiddles.end(), {std::cos(2 * Pi * k / size), -std::sin(2 * Pi * k / size)});
            // The digits of the place are those of the frequency, reversed.
            plan.waves.push_back(k / (b * c) + a * (k / c % b + b * (k % c)));
        }
    }
    return plan;
}

} // namespace OpenMMPolar
