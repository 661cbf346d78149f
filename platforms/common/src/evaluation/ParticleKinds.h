#ifndef OPENMMPOLAR_COMMON_PARTICLEKINDS_H_
#define OPENMMPOLAR_COMMON_PARTICLEKINDS_H_

#include "openmm/common/ComputeForceInfo.h"
#include <functional>
#include <initializer_list>
#include <vector>

namespace OpenMMPolar {

/**
 * Tells OpenMM which particles differ for one force. OpenMM swaps molecules that it takes to be identical. The plugin's
 * kernels follow that, but whatever else singles out a molecule, such as a thermostat, would act on another.
 */
class ParticleKinds : public OpenMM::ComputeForceInfo {
public:
    /** A hash for each particle, of its parameters and of its relations to others by their offsets. */
    using Hashes = std::vector<size_t>;

    static void mix(size_t& hash, std::initializer_list<double> values) {
        for (const double value : values)
            hash = (hash << 7 | hash >> 57) * 0x9e3779b97f4a7c15U + std::hash<double>()(value) + 1;
    }

    bool areParticlesIdentical(int first, int second) override { return hashes[first] == hashes[second]; }

    Hashes hashes;
};

} // namespace OpenMMPolar

#endif
