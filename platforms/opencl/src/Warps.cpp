#include "Warps.h"
#include "Exchange.h"
#include "openmmapi/src/interop/privates/OpenCLPrivates.h"
#include "runtime/KernelVariant.h"
#include <algorithm>
#include <array>
#include <regex>

using namespace OpenMM;

namespace OpenMMPolar {

const KernelFiles& openclKernelFiles();

namespace {

using Way = Warps::Way;

// These come from the vendors' extensions, and other devices refuse them.
constexpr cl_device_info NvidiaCapability = 0x4000;   // CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV
constexpr cl_device_info AmdWavefrontWidth = 0x4043;  // CL_DEVICE_WAVEFRONT_WIDTH_AMD
constexpr cl_device_info IntelSubGroupSizes = 0x4108; // CL_DEVICE_SUB_GROUP_SIZES_INTEL

constexpr cl_uint AmdVendor = 0x1002, IntelVendor = 0x8086;

struct Names {
    const char* definition;
    const char* description;
};

Names namesOf(Way way) {
    static const std::map<Way, Names> names = {{Way::None, {"WARPS_NONE", ""}},
                                               {Way::Nvidia, {"WARPS_NVIDIA", "PTX"}},
                                               {Way::Amd, {"WARPS_AMD", "AMD's built-ins"}},
                                               {Way::Intel, {"WARPS_INTEL", "Intel's sub-groups"}},
                                               {Way::LocalMemory, {"WARPS_LOCAL_MEMORY", "local memory"}}};
    return names.at(way);
}

/** It is all zero where the device lacks the attribute. */
template <class Value>
Value attributeOf(const cl::Device& device, cl_device_info attribute) {
    Value value{};
    return clGetDeviceInfo(device(), attribute, sizeof(value), &value, nullptr) == CL_SUCCESS ? value : Value{};
}

bool isGpu(const cl::Device& device) {
    return (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0;
}

/** The device's own warps, the most suitable first. */
std::vector<Warps> nativeWarps(const cl::Device& device) {
    std::vector<Warps> result;
    // The shuffles with a mask need compute capability 7 or later.
    if (device.getInfo<CL_DEVICE_VENDOR>().find("NVIDIA") == 0 && attributeOf<cl_uint>(device, NvidiaCapability) >= 7)
        result.push_back({Way::Nvidia, 32});
    if (const int width = attributeOf<cl_int>(device, AmdWavefrontWidth); width == 32 || width == 64)
        result.push_back({Way::Amd, width});
    // A wider sub-group leaves each thread fewer registers.
    const auto offered = attributeOf<std::array<size_t, 16>>(device, IntelSubGroupSizes);
    for (const int width : {16, 32, 64})
        if (std::count(offered.begin(), offered.end(), width) != 0)
            result.push_back({Way::Intel, width});
    return result;
}

std::vector<Warps> candidates(const cl::Device& device, int forcedSize) {
    if (forcedSize == 1 || (forcedSize == 0 && !isGpu(device)))
        return {};
    std::vector<Warps> result = nativeWarps(device);
    const cl_uint vendor = device.getInfo<CL_DEVICE_VENDOR_ID>();
    if (forcedSize != 0) {
        const auto differs = [&](const Warps& warps) { return warps.size != forcedSize; };
        result.erase(std::remove_if(result.begin(), result.end(), differs), result.end());
        result.push_back({Way::LocalMemory, forcedSize});
    } else if (vendor == AmdVendor || vendor == IntelVendor) {
        const int usual = vendor == AmdVendor ? 64 : 16;
        result.push_back({Way::LocalMemory, result.empty() ? usual : result.front().size});
    }
    return result;
}

/** PoCL copies the rest of a kernel for each barrier under a condition, which an unrolled loop makes exponential. */
std::string withoutUnrolling(const std::string& program) {
    return std::regex_replace(program, std::regex("#pragma unroll.*"), "#pragma nounroll");
}

/** Whether testWarps.cc compiles, runs, and finds nothing wrong. */
bool passesTest(const Warps& warps, OpenCLContext& context) {
    constexpr int NumTurns = 128, NumBlocks = 4;
    const ThreadLayout layout(warps.size, context.getNumAtoms(), warps.fillsBlock());
    Defines defines;
    layout.define(defines);
    const std::string source = assembleProgram("testWarps.cc", warps.dialect(), defines, openclKernelFiles());
    std::vector<cl_int> rightTurns(static_cast<size_t>(NumBlocks) * layout.block, 0);
    const size_t bytes = rightTurns.size() * sizeof(cl_int);
    try {
        cl::Kernel kernel(warps.compile(context, source), "testWarps");
        const cl::Buffer buffer(context.getContext(), CL_MEM_COPY_HOST_PTR, bytes, rightTurns.data());
        kernel.setArg(0, NumTurns);
        kernel.setArg(1, buffer);
        context.getQueue().enqueueNDRangeKernel(kernel, cl::NullRange, rightTurns.size(), layout.block);
        context.getQueue().enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, rightTurns.data());
    } catch (const OpenMMException&) {
        return false;
    } catch (const cl::Error&) {
        return false;
    }
    return std::all_of(rightTurns.begin(), rightTurns.end(), [](cl_int count) { return count == NumTurns; });
}

} // namespace

Warps Warps::choose(OpenCLContext& context, int forcedSize) {
    // NVIDIA's way is the one that the project's tests run on real GPUs.
    for (const Warps& warps : candidates(context.getDevice(), forcedSize))
        if (warps.way == Way::Nvidia || passesTest(warps, context))
            return warps;
    return {};
}

std::string Warps::dialect() const {
    return std::string("#define ") + namesOf(way).definition + '\n' + openclKernelFiles().at("openclDialect.cc") +
           openclKernelFiles().at("openclWarps.cc");
}

cl::Program Warps::compile(OpenCLContext& context, const std::string& source) const {
    // These are OpenMM's own options, and no warnings, which NVIDIA's compiler would count on the user's terminal.
    const std::string options = compilerOptionsOf(context) + " -w";
    if (way != Way::LocalMemory)
        return context.createProgram(source, options.c_str());
    return context.createProgram(passExchange(isGpu(context.getDevice()) ? source : withoutUnrolling(source)),
                                 options.c_str());
}

std::string Warps::describe() const {
    if (way == Way::None)
        return "one thread an atom";
    return "warps of " + std::to_string(size) + " through " + namesOf(way).description;
}

} // namespace OpenMMPolar
