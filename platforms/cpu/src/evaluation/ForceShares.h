#ifndef OPENMMPOLAR_CPU_FORCESHARES_H_
#define OPENMMPOLAR_CPU_FORCESHARES_H_

#include "neighbors/Geometry.h"
#include "openmmapi/src/forces/ForceLimit.h"
#include "runtime/Containers.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

/**
 * Takes forces from sites to particles. A site has a fixed number of shares, each of which goes to one particle. The
 * particles then collect them, so no two threads write to one place.
 */
class ForceShares {
public:
    /** receivers has the particle that each share goes to, or -1 for none. */
    ForceShares(int numParticles, const std::vector<int>& receivers);

    /** Adds the shares to the Context's forces. If the limit refuses a sum, it throws and adds none. */
    void addToContext(ThreadTeam& team, OpenMM::ContextImpl& context, ForceLimit& limit, const char* forceName,
                      const Structure& structure);
    size_t bytes() const { return sharesOfParticle.bytes() + totalBytes(shares, totals); }

    Vectors shares; ///< kJ/mol/nm

private:
    Table<int> sharesOfParticle;
    Vectors totals;
};

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#endif
