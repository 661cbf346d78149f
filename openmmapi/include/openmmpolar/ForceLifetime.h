#ifndef OPENMMPOLAR_FORCELIFETIME_H_
#define OPENMMPOLAR_FORCELIFETIME_H_

#include "openmm/Force.h"
#include <memory>
#include <vector>

namespace OpenMMPolar {

/**
 * A private member of each of the plugin's forces, through which the force's users learn of its end or put that off.
 * It belongs to one object, so copying a force does not copy it. Programs have no use for this class.
 */
class ForceLifetime {
public:
    /** What a force shares with the Contexts and Python objects that refer to it. */
    struct Record {
        bool forceExists = true;
        /** The force itself, once it has no other owner. */
        std::unique_ptr<OpenMM::Force> orphan;
    };
    using Forces = std::vector<std::shared_ptr<const OpenMM::Force>>;

    /** The member of a force, or null if that is not one of the plugin's. */
    static ForceLifetime* of(OpenMM::Force& force);

    ForceLifetime() = default;
    ForceLifetime(const ForceLifetime& /*other*/) {}
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment,cert-oop54-cpp): it assigns nothing
    ForceLifetime& operator=(const ForceLifetime& /*other*/) { return *this; }
    ~ForceLifetime();

    std::shared_ptr<const Record> share() const { return record.lock(); }
    /** Takes the force of which this is the member. The last holder of the Record deletes it, or else this call. */
    void adopt(std::unique_ptr<OpenMM::Force> force);

    /** What accelerate() took out of the System, kept so that references to it stay valid. */
    Forces retiredForces;

private:
    std::shared_ptr<Record> ownRecord = std::make_shared<Record>(); // null while the Record owns the force
    std::weak_ptr<Record> record = ownRecord;
};

} // namespace OpenMMPolar

#endif
