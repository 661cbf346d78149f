#ifndef OPENMMPOLAR_CPU_INSTRUCTIONSETS_H_
#define OPENMMPOLAR_CPU_INSTRUCTIONSETS_H_

#include "openmmapi/src/forces/PolarKernel.h"

// Nearly all of this platform is compiled once for each instruction set, into a namespace of its own. These are the
// only ways in. Each creates the kernel of that name, which the caller owns.

namespace OpenMMPolar::Cpu::Baseline {
PolarKernel* createKernel(const std::string& name, const OpenMM::Platform& platform, OpenMM::ContextImpl& context);
}

namespace OpenMMPolar::Cpu::Avx2 {
PolarKernel* createKernel(const std::string& name, const OpenMM::Platform& platform, OpenMM::ContextImpl& context);
}

#endif
