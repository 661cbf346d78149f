#include "openmmpolar/ForceLifetime.h"
#include "OpenMMPolar.h"
#include "openmmapi/src/core/ForceTable.h"
#include <utility>

namespace OpenMMPolar {

ForceLifetime* ForceLifetime::of(OpenMM::Force& force) {
    ForceLifetime* found = nullptr;
    forEachForce([&](auto entry) {
        if (auto* ours = dynamic_cast<typename decltype(entry)::Type*>(&force))
            found = &ours->lifetime;
    });
    return found;
}

ForceLifetime::~ForceLifetime() {
    if (ownRecord != nullptr)
        ownRecord->forceExists = false;
}

void ForceLifetime::adopt(std::unique_ptr<OpenMM::Force> force) {
    const std::shared_ptr<Record> owner = std::move(ownRecord);
    owner->orphan = std::move(force);
}

} // namespace OpenMMPolar
