#ifndef OPENMMPOLAR_PLUGINS_H_
#define OPENMMPOLAR_PLUGINS_H_

#include <string>
#include <vector>

namespace OpenMMPolar {

/**
 * Does for a C++ program what the import does for Python. Call it once, before anything else of this library.
 *
 * It throws if the process has another version of OpenMM than this library was built for. It then loads OpenMM's
 * plugins, unless the program has done so, and then this library's. Each set is in the directory "plugins" beside its
 * library, except that the environment variable OPENMM_PLUGIN_DIR overrides OpenMM's.
 *
 * @return why each library that did not load failed. Those for devices that the machine lacks are harmless.
 */
std::vector<std::string> loadPlugins();

} // namespace OpenMMPolar

#endif
