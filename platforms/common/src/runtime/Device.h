#ifndef OPENMMPOLAR_COMMON_DEVICE_H_
#define OPENMMPOLAR_COMMON_DEVICE_H_

#include "runtime/Backend.h"
#include "runtime/DeviceArray.h"
#include "runtime/KernelVariant.h"
#include "runtime/ModuleCache.h"
#include <map>
#include <set>

namespace OpenMMPolar {

/** The warp size that the environment asks for, or 0. Throws if no device could have it. */
int forcedWarpSize();

/** The GPU of one Context: its memory, its programs, its profile, and whether it still works. */
class Device {
public:
    Device(OpenMM::ComputeContext& context, std::unique_ptr<Backend> backend);
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    OpenMM::ComputeContext& context() { return computeContext; }
    Backend& backend() { return *ownBackend; }
    const ThreadLayout& layout() const { return threadLayout; }
    int numAtoms() const { return computeContext.getNumAtoms(); }
    KernelArg numAtomsArg() const { return named("numAtoms", numAtoms()); }
    /** OpenMM's posq and its correction, which is posq again unless the precision is mixed. */
    KernelArgs positionArgs();
    /** FORCE_ARGS */
    KernelArgs forceArgs();
    size_t bytesOf(Scalar scalar) const;
    /** Whether Real or Mixed is a double in this Context. */
    bool isDouble(Scalar scalar) const { return bytesOf(scalar) == sizeof(double); }

    /** Every use of the device goes through here. It selects the device, and explains a fault that the work meets. */
    void guard(const char* stage, const std::function<void()>& work);
    /** Waits for the device and tells whether it works. If not, OpenMM's objects are then safe to destroy. */
    bool probe() noexcept;
    /** Throws if a fault has been seen. */
    void requireNotLost() const;

    /** Throws unless the arrays not yet allocated fit in the device's memory. */
    void requireMemory();
    /** The same after arrays have grown. It calls `shrink` before it throws, since other positions may fit. */
    void requireMemory(const std::function<void()>& shrink);
    /** Changes whenever an array's address does. */
    long long arrayGeneration() const { return generation; }

    ModuleCache& modules() { return moduleCache; }
    /** Enqueues one kernel or transform, timed or checked if that is switched on. */
    void submit(const std::string& name, const Backend::Kernel* kernel, const std::function<void()>& enqueue);
    /** Whether each launch is timed or checked, which rules out replays and overlap. */
    bool isStepping() const { return profiling || checksEachLaunch; }
    void setProfiling(bool enabled);
    DeviceReport report();

private:
    friend class DeviceArray;
    void allocateArrays();
    size_t heldBytes() const;

    OpenMM::ComputeContext& computeContext;
    std::unique_ptr<Backend> ownBackend;
    ThreadLayout threadLayout;
    std::string deviceName;
    std::set<DeviceArray*> arrays;
    long long generation = 0;
    ModuleCache moduleCache;
    bool checksEachLaunch, profiling = false;
    std::map<std::string, KernelProfile> profiles;
    std::string firstError; ///< of a fault; empty while the device works
    long long faultStep = 0;
};

} // namespace OpenMMPolar

#endif
