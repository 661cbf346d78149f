#ifndef OPENMMPOLAR_OPENCL_EXCHANGE_H_
#define OPENMMPOLAR_OPENCL_EXCHANGE_H_

#include <string>

namespace OpenMMPolar {

/**
 * Rewrites a program so that each KERNEL declares `exchange`, an int of local memory for each thread of a warp, and
 * each FUNCTION takes it as its first argument. OpenCL lets only a kernel declare local memory, and this keeps the
 * argument out of the source that all back ends share. A FUNCTION's name must not come from a macro.
 */
std::string passExchange(const std::string& program);

} // namespace OpenMMPolar

#endif
