#ifndef OPENMMPOLAR_DIAGNOSTICS_H_
#define OPENMMPOLAR_DIAGNOSTICS_H_

#include "openmm/Context.h"
#include "openmmpolar/DeviceReport.h"

namespace OpenMMPolar {

/**
 * Describes the device behind a Context and what the plugin uses on it, inner Contexts included. The report is empty
 * if the Context holds none of the plugin's forces.
 */
DeviceReport getDeviceReport(OpenMM::Context& context);

/** Starts or stops timing the plugin's kernels in a Context, for getDeviceReport(). Timing slows a simulation. */
void setKernelProfiling(OpenMM::Context& context, bool enabled);

/**
 * Waits for a Context's device and tells whether it still works. If it does not, this makes the Context and its
 * Integrator safe to destroy. Gives true if the Context holds none of the plugin's forces.
 */
bool probeDevice(OpenMM::Context& context) noexcept;

/** Does what probeDevice() does, for every Context in the process that holds one of the plugin's forces. */
void probeAllDevices() noexcept;

/**
 * Calls probeDevice() when it goes out of scope. Declare it after the Integrator and the Context: destroying them
 * after a device fault then does not abort the process.
 */
class TeardownGuard {
public:
    explicit TeardownGuard(OpenMM::Context& context) : context(context) {}
    ~TeardownGuard() { probeDevice(context); }
    TeardownGuard(const TeardownGuard&) = delete;
    TeardownGuard& operator=(const TeardownGuard&) = delete;

private:
    OpenMM::Context& context;
};

} // namespace OpenMMPolar

#endif
