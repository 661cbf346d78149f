#include "openmmapi/src/core/Validation.h"
#include "openmmapi/src/core/Constants.h"
#include <cmath>

namespace OpenMMPolar {

std::string Validator::prefix() const {
    return entryKind == nullptr ? concat(forceName, ": ") : concat(forceName, ": ", entryKind, " ", entryIndex, ": ");
}

void Validator::requireFinite(const char* name, double value) const {
    if (!std::isfinite(value))
        fail("the ", name, " is ", value, ". Set it to a finite number.");
}

void Validator::requireNotNegative(const char* name, double value) const {
    if (!std::isfinite(value) || value < 0.0)
        fail("the ", name, " is ", value, ". Set it to a finite number that is not negative.");
}

void Validator::requirePositive(const char* name, double value) const {
    if (!std::isfinite(value) || value <= 0.0)
        fail("the ", name, " is ", value, ". Set it to a finite, positive number.");
}

void Validator::requireIndex(const char* name, int index, std::size_t count) const {
    if (index >= 0 && static_cast<std::size_t>(index) < count)
        return;
    if (count == 0)
        fail("the ", name, " ", index, " is out of range. There is no such entry yet, so add one first.");
    fail("the ", name, " ", index, " is out of range. Use an index from 0 to ", count - 1, ".");
}

void Validator::requireEnum(const char* name, int value, int last) const {
    if (value < 0 || value > last)
        fail("the ", name, " ", value, " is unknown. Use one of the class's constants, from 0 to ", last, ".");
}

void Validator::requireLength(const char* name, std::size_t length, std::size_t expected) const {
    if (length != expected)
        fail("the ", name, " has length ", length, ". Give exactly ", expected, " numbers.");
}

void Validator::requireParticleCount(int inForce, int inSystem) const {
    if (inSystem > MaxParticles)
        fail("the System has ", inSystem, " particles, but the limit is ", MaxParticles, ". Use a smaller System.");
    if (inForce != inSystem)
        fail("the force has ", inForce, " particles, but the System has ", inSystem,
             ". Add exactly one to the force for each particle of the System.");
}

} // namespace OpenMMPolar
