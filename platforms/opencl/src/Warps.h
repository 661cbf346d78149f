#ifndef OPENMMPOLAR_OPENCL_WARPS_H_
#define OPENMMPOLAR_OPENCL_WARPS_H_

#include "OpenCLContext.h"
#include <string>

namespace OpenMMPolar {

/** How the threads of a warp exchange values on one OpenCL device. openclWarps.cc has the code of each way. */
struct Warps {
    enum class Way { None, Nvidia, Amd, Intel, LocalMemory };

    /** The first of the device's ways that works. The result lacks a forced size only if none of that size does. */
    static Warps choose(OpenMM::OpenCLContext& context, int forcedSize);

    /** Barriers then stand in for the warp's lockstep. */
    bool fillsBlock() const { return way == Way::LocalMemory; }
    std::string dialect() const;
    /** Compiles a program that begins with that dialect. */
    cl::Program compile(OpenMM::OpenCLContext& context, const std::string& source) const;
    std::string describe() const;

    Way way = Way::None;
    int size = 1;
};

} // namespace OpenMMPolar

#endif
