// Preloaded, this makes an OpenCL device say that it is a GPU of the vendor in DISGUISE. Where a program has the text
// in SPOIL, that becomes 0, as if the compiler had a fault.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <array>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <string>

namespace {

constexpr cl_device_info AmdWavefrontWidth = 0x4043, IntelSubGroupSizes = 0x4108;

template <class Function>
Function* original(Function* /*replacement*/, const char* name) {
    return reinterpret_cast<Function*>(dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), name));
}

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t room, void* value, size_t* size) {
    const auto answer = [&](const auto& result) {
        if (value != nullptr && room < sizeof(result))
            return CL_INVALID_VALUE;
        if (value != nullptr)
            std::memcpy(value, &result, sizeof(result));
        if (size != nullptr)
            *size = sizeof(result);
        return CL_SUCCESS;
    };
    const bool isAmd = variable("DISGUISE") == "AMD", isIntel = variable("DISGUISE") == "Intel";
    if (what == CL_DEVICE_TYPE)
        return answer(cl_device_type{CL_DEVICE_TYPE_GPU});
    if (what == CL_DEVICE_VENDOR_ID)
        return answer(isAmd ? 0x1002 : (isIntel ? 0x8086 : 1));
    if (what == AmdWavefrontWidth && isAmd)
        return answer(32);
    if (what == IntelSubGroupSizes && isIntel)
        return answer(std::array<size_t, 3>{8, 16, 32});
    return original(clGetDeviceInfo, __func__)(device, what, room, value, size);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** parts, const size_t* lengths,
                                     cl_int* error) {
    std::string source;
    for (cl_uint i = 0; i < count; i++)
        source.append(parts[i], lengths != nullptr && lengths[i] != 0 ? lengths[i] : std::strlen(parts[i]));
    const std::string spoiled = variable("SPOIL");
    if (const size_t at = source.find(spoiled); !spoiled.empty() && at != std::string::npos)
        source.replace(at, spoiled.size(), "0");
    const char* text = source.c_str();
    return original(clCreateProgramWithSource, __func__)(context, 1, &text, nullptr, error);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
