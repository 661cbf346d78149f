#ifndef OPENMMPOLAR_MINIMIZATION_H_
#define OPENMMPOLAR_MINIMIZATION_H_

namespace OpenMMPolar {

/**
 * While one of these exists, the plugin's forces answer an impossible structure on this thread with RejectedEnergy
 * instead of an exception, so that a line search backs off from it. Put one around LocalEnergyMinimizer::minimize().
 * Scopes may nest. Each must end on the thread where it began.
 */
class MinimizationScope {
public:
    /** The energy of an impossible structure, in kJ/mol. */
    static constexpr double RejectedEnergy = 1e20;

    MinimizationScope();
    ~MinimizationScope();
    MinimizationScope(const MinimizationScope&) = delete;
    MinimizationScope& operator=(const MinimizationScope&) = delete;

    /** Tells whether a scope exists on this thread. */
    static bool isActive();
};

} // namespace OpenMMPolar

#endif
