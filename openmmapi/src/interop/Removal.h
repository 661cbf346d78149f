#ifndef OPENMMPOLAR_REMOVAL_H_
#define OPENMMPOLAR_REMOVAL_H_

// System::removeForce() deletes a force at once. Python calls removeForce() of this file in its place.

#include "openmm/System.h"
#include "openmmpolar/ForceLifetime.h"
#include <memory>

namespace OpenMMPolar {

/**
 * Removes one of a System's forces. Each of the plugin's forces that is, or is inside, that one lasts while a Context
 * or a Python object refers to it. Returns the forces that these had retired, which must last as long as the System.
 */
ForceLifetime::Forces removeForce(OpenMM::System& system, const OpenMM::Force& force);

/** The first base of HoldingImpl, so that it is destroyed last. */
struct RecordHolder {
    std::shared_ptr<const ForceLifetime::Record> heldRecord;
};

/** A ForceImpl whose force stays valid after removeForce(). */
template <class Impl>
class HoldingImpl final : private RecordHolder, public Impl {
public:
    template <class Force>
    HoldingImpl(const Force& force, const ForceLifetime& lifetime) : RecordHolder{lifetime.share()}, Impl(force) {}
};

} // namespace OpenMMPolar

#endif
