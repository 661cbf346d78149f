#ifndef OPENMMPOLAR_FORCELIMIT_H_
#define OPENMMPOLAR_FORCELIMIT_H_

#include "openmmapi/src/core/Failures.h"
#include <optional>

namespace OpenMMPolar {

/**
 * Decides what becomes of a force that is finite but beyond MaxForce, which a GPU cannot hold. That is an error
 * wherever the force would be used, and none where only the energy counts.
 */
class ForceLimit {
public:
    /** What the next evaluation's forces are for. */
    enum Use {
        Used,
        Unused,
        /// They may have no weight, as in an ATMForce. A large one is an error once its effect is seen.
        Unknown
    };

    /** Starts an evaluation. Throws if a step has used a force of the last one that was let pass. */
    void begin(OpenMM::ContextImpl& context, Use newUse);
    Use getUse() const { return use; }
    /** Takes note of such a force, and throws unless it may pass. The minimizer goes on from any. */
    void report(const char* forceName, const Structure& structure, int particle);
    /** Throws if a force that was let pass shows in these forces of the outermost Context. */
    void checkEffect(OpenMM::ContextImpl& outermost) const;

private:
    struct Overflow {
        const char* forceName;
        Structure structure;
        int particle;
    };

    Use use = Used;
    double time = 0.0; ///< ps, of the last evaluation
    std::optional<Overflow> passed;
};

} // namespace OpenMMPolar

#endif
