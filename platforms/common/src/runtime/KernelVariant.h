#ifndef OPENMMPOLAR_COMMON_KERNELVARIANT_H_
#define OPENMMPOLAR_COMMON_KERNELVARIANT_H_

// The choices that kernels are compiled for. No size but a mesh's is among them, so Systems share most programs.

#include "runtime/source/KernelSource.h"

namespace OpenMMPolar {

/// The directions that the solver keeps before it starts again from its best dipoles.
constexpr int MaxDirections = 12;
/// An induced dipole beyond this, in e nm, is rare enough for an evaluation to take extra care.
constexpr double OrdinaryDipole = 0.05;
/// A pair this close, in nm, may give forces that overflow.
constexpr double ExtremeDistance = 0.05;
/// The bits of a list entry that hold an index.
constexpr int IndexBits = 24;

enum class BoxShape { None, Rectangular, Triclinic };

/** The results that an evaluation is asked for. */
struct Outputs {
    bool energy = false, forces = false;
    bool virial = false; ///< needs forces
    /** A different number for each combination, below 8; 0 for nothing. */
    int index() const { return (energy ? 1 : 0) + (forces ? 2 : 0) + (virial ? 4 : 0); }
    void define(Defines& defines) const;
};

/// What dynamics asks for. A kernel that is the same in every version of its program is taken from this one.
constexpr Outputs ForcesOnly = {false, true};
constexpr Outputs EnergyOnly = {true, false};

/** How many threads work together. */
struct ThreadLayout {
    /** warpSize is 1 where the back end has no warp operations. */
    ThreadLayout(int warpSize, int numAtoms, bool isBlockOneWarp = false);
    void define(Defines& defines) const;

    int warp, block;
    int search, field, near, force, gather, surrogate; ///< threads for each atom, by kernel
    /// Work in the background is launched in this many parts, so that it fills the gaps of a solve and does not delay
    /// it.
    int fillingParts;
};

/** The value of a definition that is 0 or 1. */
std::string flag(bool value);
/** That of a constant in the precision of `real`. */
std::string realLiteral(double value);
Defines boxDefines(BoxShape shape);
/** The constants that kernels share with the host. */
Defines constantDefines();

} // namespace OpenMMPolar

#endif
