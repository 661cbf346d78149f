// Preloaded, this makes an OpenCL platform say that it is Intel's, and prints the options of each program built.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>

namespace {

template <class Function>
Function* original(Function* /*replacement*/, const char* name) {
    return reinterpret_cast<Function*>(dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), name));
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info what, size_t room, void* value, size_t* size) {
    if (what != CL_PLATFORM_VENDOR)
        return original(clGetPlatformInfo, __func__)(platform, what, room, value, size);
    const char* const vendor = "Intel(R) Corporation";
    if (size != nullptr)
        *size = std::strlen(vendor) + 1;
    if (value != nullptr)
        std::snprintf(static_cast<char*>(value), room, "%s", vendor);
    return CL_SUCCESS;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                      void(CL_CALLBACK* notify)(cl_program, void*), void* data) {
    std::printf("options: %s\n", options == nullptr ? "" : options);
    return original(clBuildProgram, __func__)(program, count, devices, options, notify, data);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
