#ifndef OPENMMPOLAR_COMMON_MESHSETTINGS_H_
#define OPENMMPOLAR_COMMON_MESHSETTINGS_H_

#include "runtime/KernelVariant.h"
#include <array>

namespace OpenMMPolar {

/** What a mesh is for. */
struct MeshSettings {
    std::array<int, 3> grid; ///< the least sizes
    std::string influence;   ///< a header in physics/models/, with influence() and influenceDecay()
    int rank;                ///< of the sources: 0 for charges, 1 with dipoles, 2 with quadrupoles
    int numChannels;         ///< 1 or 2 sets of sources, which share their moments and differ by dipoles
    /// Whether enqueueSpreadDipoles() takes bfloat16 dipoles, about as large as the status's residual.
    bool packsSources;

    Defines defines() const {
        Defines defines = boxDefines(BoxShape::Triclinic);
        defines.insert({{"INFLUENCE_HEADER", "physics/models/" + influence + ".h"},
                        {"DIPOLES", flag(rank >= 1)},
                        {"QUADRUPOLES", flag(rank >= 2)},
                        {"NUM_SETS", std::to_string(numChannels)},
                        {"PACKED_SOURCES", flag(packsSources)}});
        return defines;
    }
};

} // namespace OpenMMPolar

#endif
