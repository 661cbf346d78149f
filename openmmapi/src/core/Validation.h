#ifndef OPENMMPOLAR_VALIDATION_H_
#define OPENMMPOLAR_VALIDATION_H_

#include "openmm/OpenMMException.h"
#include "openmmapi/src/core/ForceTable.h"
#include <cstddef>
#include <locale>
#include <sstream>
#include <string>

namespace OpenMMPolar {

/// Ends the error about a change that an update cannot apply.
constexpr const char* Reinitialize = ". Call Context.reinitialize() instead of updateParametersInContext().";

/** Joins text and numbers, in a way that does not depend on the program's locale. */
template <class... Parts>
std::string concat(const Parts&... parts) {
    std::ostringstream stream;
    stream.imbue(std::locale::classic());
    (stream << ... << parts);
    return stream.str();
}

/** Checks the values of a force, or of one of its entries, and words the errors. Cheap to construct. */
class Validator {
public:
    /** For the force's own settings. */
    explicit constexpr Validator(const char* forceName) : forceName(forceName) {}
    /** For an entry, such as "particle" 3. */
    Validator(const char* forceName, const char* entryKind, int entryIndex)
        : forceName(forceName), entryKind(entryKind), entryIndex(entryIndex) {}

    /** The same force's Validator for an entry. */
    Validator forEntry(const char* kind, int index) const { return {forceName, kind, index}; }

    /** Throws an OpenMMException whose message names the force and the entry. */
    template <class... Parts>
    [[noreturn]] void fail(const Parts&... parts) const {
        throw OpenMM::OpenMMException(prefix() + concat(parts...));
    }

    void requireFinite(const char* name, double value) const;
    void requireNotNegative(const char* name, double value) const;
    void requirePositive(const char* name, double value) const;
    void requireIndex(const char* name, int index, std::size_t count) const;
    /** The entry of a list, after checking its index. */
    template <class List>
    auto& entryOf(List& list, const char* indexName, int index) const {
        requireIndex(indexName, index, list.size());
        return list[index];
    }
    /** The enumeration's values must run from 0 to last. */
    void requireEnum(const char* name, int value, int last) const;
    void requireLength(const char* name, std::size_t length, std::size_t expected) const;
    /** The force must have the System's number of particles, and at most MaxParticles. */
    void requireParticleCount(int inForce, int inSystem) const;

private:
    std::string prefix() const;

    const char* forceName;
    const char* entryKind = nullptr;
    int entryIndex = 0;
};

} // namespace OpenMMPolar

#endif
