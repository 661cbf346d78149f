#ifndef OPENMMPOLAR_OPENCLPRIVATES_H_
#define OPENMMPOLAR_OPENCLPRIVATES_H_

// The private members of OpenMM's OpenCL platform. Only one file of a library may include this.

#include "OpenCLContext.h"
#include "openmmapi/src/interop/privates/PrivateAccess.h"

namespace OpenMMPolar {

namespace Privates {
template struct Expose<OpenCLOptions, &OpenMM::OpenCLContext::defaultOptimizationOptions>;
} // namespace Privates

/** The compiler options that OpenMM has chosen for the device's vendor. */
inline std::string& compilerOptionsOf(OpenMM::OpenCLContext& context) {
    return Privates::member<Privates::OpenCLOptions>(context);
}

} // namespace OpenMMPolar

#endif
