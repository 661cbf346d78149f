#ifndef OPENMMPOLAR_COMMON_KERNELSOURCE_H_
#define OPENMMPOLAR_COMMON_KERNELSOURCE_H_

#include <map>
#include <string>

namespace OpenMMPolar {

using Defines = std::map<std::string, std::string>;

/** The text of kernel source files, by the path that an #include gives. */
using KernelFiles = std::map<std::string, std::string>;

/** Those of this library, with those of physics/. The build embeds them. */
const KernelFiles& commonKernelFiles();

/**
 * A whole program: the definitions, the back end's dialect, and the file with all that it includes, each file once. An
 * #include may name a definition, whose value is a path. Definitions that the program does not mention are left out, so
 * that more Contexts find it in the compilers' caches.
 */
std::string assembleProgram(const std::string& file, const std::string& dialect, const Defines& defines,
                            const KernelFiles& ownFiles = {});

} // namespace OpenMMPolar

#endif
