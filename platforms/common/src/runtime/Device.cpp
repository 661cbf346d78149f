#include "runtime/Device.h"
#include "openmmapi/src/core/Failures.h"
#include <algorithm>
#include <cstdlib>

using OpenMM::OpenMMException;

namespace OpenMMPolar {

namespace {

const std::string DebugSwitch = "OPENMM_POLAR_DEBUG_SYNC";
const std::string WarpVariable = "OPENMM_POLAR_WARP_SIZE";
const std::string FaultRemedy = "A new Context needs a new process: restart from a checkpoint, or let "
                                "'python -m openmmpolar run' do that.";

bool isSwitchedOn(const std::string& variable) {
    const char* value = std::getenv(variable.c_str());
    return value != nullptr && *value != '\0' && std::string(value) != "0";
}

std::string megabytes(size_t bytes) {
    return std::to_string((bytes + 999999) / 1000000) + " MB";
}

} // namespace

int forcedWarpSize() {
    const char* value = std::getenv(WarpVariable.c_str());
    if (value == nullptr || *value == '\0')
        return 0;
    for (const int size : {1, 16, 32, 64})
        if (value == std::to_string(size))
            return size;
    throw OpenMMException("openmm-polar: " + WarpVariable + " is '" + value +
                          "'. Set it to 1, 16, 32 or 64, or unset it.");
}

Device::Device(OpenMM::ComputeContext& context, std::unique_ptr<Backend> backend)
    : computeContext(context), ownBackend(std::move(backend)),
      threadLayout(ownBackend->warpSize(), context.getNumAtoms(), ownBackend->isBlockOneWarp()),
      deviceName(ownBackend->describe().deviceName),
      moduleCache([this](const std::string& source) { return ownBackend->compile(source); },
                  ownBackend->numCompilerThreads()),
      checksEachLaunch(isSwitchedOn(DebugSwitch)) {
    if (const int forced = forcedWarpSize(); forced != 0 && forced != threadLayout.warp)
        throw OpenMMException("openmm-polar: " + WarpVariable + " is " + std::to_string(forced) + ", but " +
                              deviceName + " has no working warps of that size on this platform. Unset the variable.");
}

KernelArgs Device::positionArgs() {
    OpenMM::ArrayInterface& posq = computeContext.getPosq();
    OpenMM::ArrayInterface& correction =
        computeContext.getUseMixedPrecision() ? computeContext.getPosqCorrection() : posq;
    return kernelArgs(borrowed("posq", Types::Real4, posq), borrowed("correction", Types::Real4, correction));
}

KernelArgs Device::forceArgs() {
    return kernelArgs(named("paddedNumAtoms", computeContext.getPaddedNumAtoms()),
                      borrowed("forces", Types::Long, computeContext.getLongForceBuffer()));
}

size_t Device::bytesOf(Scalar scalar) const {
    const bool allDouble = computeContext.getUseDoublePrecision();
    const bool isWide = scalar == Scalar::Long || (scalar == Scalar::Real && allDouble) ||
                        (scalar == Scalar::Mixed && (allDouble || computeContext.getUseMixedPrecision()));
    return isWide ? 8 : 4;
}

void Device::requireNotLost() const {
    if (!firstError.empty())
        throw OpenMMException("openmm-polar: the device is lost (" + deviceName + ", since step " +
                              std::to_string(faultStep) + "). First error: " + firstError + ". " + FaultRemedy);
}

void Device::guard(const char* stage, const std::function<void()>& work) {
    requireNotLost();
    // With several devices listed, other forces use this one from a thread of its own.
    if (computeContext.getNumContexts() > 1 && !computeContext.getWorkThread().isCurrentThread())
        computeContext.getWorkThread().flush();
    const auto selected = ownBackend->select();
    try {
        work();
    } catch (const StructureError&) {
        throw;
    } catch (const OpenMMException& error) {
        if (probe())
            throw;
        firstError = error.what();
        throw OpenMMException("openmm-polar: device fault on " + deviceName + " at step " + std::to_string(faultStep) +
                              ", while " + stage + ". First error: " + firstError + ". " + FaultRemedy +
                              (checksEachLaunch ? "" : " To find the kernel, set " + DebugSwitch + "=1."));
    }
}

bool Device::probe() noexcept {
    if (firstError.empty()) {
        const auto selected = ownBackend->select();
        firstError = ownBackend->synchronize();
        faultStep = computeContext.getStepCount();
        if (!firstError.empty())
            ownBackend->abandon(*computeContext.getContextImpl());
    }
    return firstError.empty();
}

size_t Device::heldBytes() const {
    size_t bytes = 0;
    for (const DeviceArray* array : arrays)
        bytes += array->isAllocated() ? array->bytes() : 0;
    return bytes;
}

void Device::requireMemory() {
    size_t total = 0, largest = 0;
    for (const DeviceArray* array : arrays) {
        total += array->bytes();
        largest = std::max(largest, array->bytes());
    }
    const size_t held = heldBytes(), available = held + ownBackend->availableMemory(held);
    const std::string remedy = ". Use a smaller System, cutoff or PME grid, or a device with more memory; and check "
                               "that the atoms are not crowded together.";
    if (total > available)
        throw OpenMMException("openmm-polar needs " + megabytes(total) + " of device memory, but " + deviceName +
                              " has " + megabytes(available) + " available" + remedy);
    if (largest > ownBackend->largestArray())
        throw OpenMMException("openmm-polar needs " + megabytes(largest) + " of device memory in one array, but " +
                              deviceName + " allows " + megabytes(ownBackend->largestArray()) + remedy);
}

void Device::requireMemory(const std::function<void()>& shrink) {
    try {
        requireMemory();
    } catch (const OpenMMException&) {
        shrink();
        throw;
    }
}

void Device::allocateArrays() {
    requireMemory();
    for (DeviceArray* array : arrays)
        if (!array->isAllocated())
            array->allocate();
}

void Device::submit(const std::string& name, const Backend::Kernel* kernel, const std::function<void()>& enqueue) {
    const auto check = [&](const char* when) {
        const std::string error = checksEachLaunch ? ownBackend->synchronize() : "";
        if (!error.empty())
            throw OpenMMException(error + when + name);
    };
    check(" in work that is not the plugin's, before kernel ");
    if (profiling) {
        KernelProfile& profile = profiles[name];
        profile.name = name;
        profile.launches++;
        profile.microseconds += ownBackend->time(enqueue);
        if (kernel != nullptr)
            kernel->describe(profile);
    } else {
        enqueue();
    }
    check(" in kernel ");
}

void Device::setProfiling(bool enabled) {
    if (enabled)
        profiles.clear();
    profiling = enabled;
}

DeviceReport Device::report() {
    DeviceReport result = ownBackend->describe();
    result.pluginMemory = static_cast<long long>(heldBytes());
    for (const auto& entry : profiles)
        result.kernels.push_back(entry.second);
    return result;
}

} // namespace OpenMMPolar
