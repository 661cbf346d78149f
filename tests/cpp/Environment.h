#ifndef OPENMMPOLAR_TESTS_ENVIRONMENT_H_
#define OPENMMPOLAR_TESTS_ENVIRONMENT_H_

#include <string>
#include <vector>

/** The platforms that POLAR_TEST_PLATFORMS names, or else all that have loaded with the plugin's kernels. */
std::vector<std::string> getTestPlatforms();

/** The text of a file in data/. */
std::string readDataFile(const std::string& name);

#endif
