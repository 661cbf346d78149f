#include "openmmapi/src/core/PeriodicBox.h"
#include "openmmapi/src/core/Constants.h"
#include "openmmapi/src/core/Validation.h"
#include <cmath>

namespace OpenMMPolar {

PeriodicBox getDefaultBox(const OpenMM::System& system) {
    PeriodicBox box;
    system.getDefaultPeriodicBoxVectors(box[0], box[1], box[2]);
    return box;
}

PeriodicBox getCurrentBox(OpenMM::ContextImpl& context) {
    PeriodicBox box;
    context.getPeriodicBoxVectors(box[0], box[1], box[2]);
    return box;
}

bool isUsablePoint(const OpenMM::Vec3& point) {
    return isWithin(point, MaxCoordinate);
}

void requireBoxFitsCutoff(const char* forceName, const PeriodicBox& box, double cutoff) {
    // Just under 2, so that rounding does not reject a box of exactly twice the cutoff.
    constexpr double MinWidthInCutoffs = 1.999999;
    const Validator validator(forceName);
    for (int axis = 0; axis < 3; axis++) {
        if (!isUsablePoint(box[axis]))
            validator.fail("the periodic box vector ", "abc"[axis], " is ", box[axis],
                           " nm. Set a finite box, with no component beyond ", MaxCoordinate, " nm.");
        if (box[axis][axis] < MinWidthInCutoffs * cutoff)
            validator.fail("the cutoff of ", cutoff, " nm is more than half of the periodic box, which is ",
                           box[axis][axis], " nm wide along ", "xyz"[axis], ". Use a larger box or a shorter cutoff.");
    }
}

OpenMM::Vec3 getDisplacement(const Structure& structure, int from, int to) {
    OpenMM::Vec3 delta = structure.positions[to] - structure.positions[from];
    if (structure.periodic)
        for (int axis = 2; axis >= 0; axis--)
            delta -= structure.box[axis] * std::floor(delta[axis] / structure.box[axis][axis] + 0.5);
    return delta;
}

} // namespace OpenMMPolar
