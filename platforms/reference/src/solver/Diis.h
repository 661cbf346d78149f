#ifndef OPENMMPOLAR_REFERENCE_DIIS_H_
#define OPENMMPOLAR_REFERENCE_DIIS_H_

#include "runtime/Algebra.h"
#include <deque>

namespace OpenMMPolar::Reference {

/**
 * DIIS for one set: the mix of all trials so far that has the least residual. The problem is linear, so a trial is kept
 * as its step from the mix before it, with what that step takes off the residual. Those effects are made orthonormal,
 * which replaces the ill-conditioned DIIS matrix by the identity.
 */
class DiisSubspace {
public:
    /** Takes in one more step, and moves the dipoles and their residual to the new best mix. */
    void mix(Vectors step, Vectors effect, Vectors& dipoles, Vectors& residual);

private:
    static constexpr size_t MaxEntries = 20;
    /// A step that keeps less of its squared effect than this adds only rounding error, and restarts the subspace.
    static constexpr double MinNovelty = 1e-16;

    struct Entry {
        Vectors step, effect;
    };
    std::deque<Entry> entries;
};

} // namespace OpenMMPolar::Reference

#endif
