#ifndef OPENMMPOLAR_DEVICEREPORT_H_
#define OPENMMPOLAR_DEVICEREPORT_H_

#include <string>
#include <vector>

namespace OpenMMPolar {

/** What one GPU kernel, or one stage on the CPU platform, cost while profiling was on. */
struct KernelProfile {
    std::string name;
    long long launches = 0;
    /** Time of all the launches together, in microseconds. */
    double microseconds = 0.0;
    /** Registers per thread, or -1 where the platform does not tell. */
    int registers = -1;
    /** Bytes per thread that did not fit in registers, or -1 where the platform does not tell. */
    int spilledBytes = -1;
};

/** The device behind a Context, and what the plugin uses on it. All empty on Reference; CPU has only compilerVersion,
 * pluginMemory and kernels. */
struct DeviceReport {
    std::string deviceName;
    std::string driverVersion;
    /** NVRTC's version on CUDA; OpenCL C's version and the warps in use on OpenCL; the instruction set on CPU. */
    std::string compilerVersion;
    /** Memory of the device, in bytes. */
    long long totalMemory = 0;
    /** Device memory that the plugin's arrays hold for this Context, in bytes. */
    long long pluginMemory = 0;
    /** The kernels launched since profiling was last turned on. */
    std::vector<KernelProfile> kernels;
};

} // namespace OpenMMPolar

#endif
