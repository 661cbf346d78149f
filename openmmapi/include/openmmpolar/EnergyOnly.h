#ifndef OPENMMPOLAR_ENERGYONLY_H_
#define OPENMMPOLAR_ENERGYONLY_H_

#include "openmm/Context.h"

namespace OpenMMPolar {

/**
 * While one of these exists, the plugin's forces on this thread give any finite energy or derivative, however large the
 * forces. Put one around a Context::getState() that does not ask for forces: OpenMM computes them all the same for
 * derivatives, and for the kinetic energy of a leapfrog integrator. Scopes may nest. Python opens one by itself.
 */
class EnergyOnlyScope {
public:
    EnergyOnlyScope();
    ~EnergyOnlyScope();
    EnergyOnlyScope(const EnergyOnlyScope&) = delete;
    EnergyOnlyScope& operator=(const EnergyOnlyScope&) = delete;

    /** Tells whether a scope exists on this thread. */
    static bool isActive();
};

/**
 * Throws if the Context's last forces hold one of the plugin's that has overflowed. Call it after a getState() for
 * forces if a CustomCVForce or an ATMForce holds the plugin's forces, which cannot tell what weight they get there.
 * Python calls it by itself.
 */
void checkForces(OpenMM::Context& context);

} // namespace OpenMMPolar

#endif
