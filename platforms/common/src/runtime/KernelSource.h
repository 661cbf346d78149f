#ifndef OPENMMPOLAR_COMMON_KERNELSOURCE_H_
#define OPENMMPOLAR_COMMON_KERNELSOURCE_H_

#include <map>
#include <string>

namespace OpenMMPolar {

using Defines = std::map<std::string, std::string>;

/** The text of each file in kernels/, by name. The build generates this. */
const std::map<std::string, std::string>& commonKernelFiles();

/**
 * A whole program: the definitions, the back end's dialect, and the file with all that it includes, each file once.
 * Definitions that the program does not mention are left out, so that more Contexts find it in the compilers' caches.
 */
std::string assembleProgram(const std::string& file, const std::string& dialect, const Defines& defines);

} // namespace OpenMMPolar

#endif
