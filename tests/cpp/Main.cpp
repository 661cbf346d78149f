#include "Environment.h"
#include "openmm/Platform.h"
#include "openmmapi/src/electrostatics/CalcPolarizableMultipoleForceKernel.h"
#include <cstdlib>
#include <dlfcn.h>
#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>
#include <iostream>
#include <set>
#include <sstream>

using OpenMM::Platform;
using std::filesystem::path;

namespace {

path dataDirectory;

/** The plugins directory beside the library that defines a symbol. */
path findPluginDirectory(const char* symbol) {
    Dl_info library{};
    dladdr(dlsym(RTLD_DEFAULT, symbol), &library);
    return path(library.dli_fname).parent_path() / "plugins";
}

/** Loads only what the tests use: a GPU driver that they do not need would trouble the sanitizers. */
void loadPlugins() {
    const path stock = findPluginDirectory("_ZN6OpenMM8Platform15getNumPlatformsEv");
    const path ours = findPluginDirectory("_ZN11OpenMMPolar15probeAllDevicesEv");
    Platform::loadPluginLibrary(stock / "libOpenMMCPU.so");
    Platform::loadPluginLibrary(stock / "libOpenMMAmoebaReference.so");
    Platform::loadPluginLibrary(ours / "libOpenMMPolarCPU.so"); // first, since OpenMM leaks a factory that is replaced
    Platform::loadPluginLibrary(ours / "libOpenMMPolarReference.so");
    for (const std::string name : {"OpenCL", "CUDA"}) {
        const path plugin = ours / ("libOpenMMPolar" + name + ".so");
        if (!std::filesystem::exists(plugin))
            continue;
        try {
            Platform::loadPluginLibrary(stock / ("libOpenMM" + name + ".so"));
            Platform::loadPluginLibrary(plugin);
        } catch (const OpenMM::OpenMMException& error) {
            std::cout << "The " << name << " platform did not load: " << error.what() << '\n';
        }
    }
}

/** Under a sanitizer, replaces the check at exit, by which time OpenMM has dropped its platforms and proxies. */
void checkLeaks() {
    if (void* check = dlsym(RTLD_DEFAULT, "__lsan_do_leak_check"))
        reinterpret_cast<void (*)()>(check)();
}

} // namespace

std::vector<std::string> getTestPlatforms() {
    std::set<std::string> names;
    const char* requested = std::getenv("POLAR_TEST_PLATFORMS");
    std::istringstream list(requested == nullptr ? "" : requested);
    for (std::string name; std::getline(list, name, ',');)
        names.insert(name.substr(0, name.find('-'))); // without a precision, as in "OpenCL-mixed"
    const bool useAll = names.empty();
    for (int i = 0; useAll && i < Platform::getNumPlatforms(); i++)
        if (Platform::getPlatform(i).supportsKernels({OpenMMPolar::CalcPolarizableMultipoleForceKernel::Name()}))
            names.insert(Platform::getPlatform(i).getName());
    return {names.begin(), names.end()};
}

std::string readDataFile(const std::string& name) {
    std::ostringstream text;
    text << std::ifstream(dataDirectory / name).rdbuf();
    return text.str();
}

int main(int argc, char** argv) {
    try {
        dataDirectory = std::filesystem::read_symlink("/proc/self/exe").parent_path() / "data";
        loadPlugins();
        testing::InitGoogleTest(&argc, argv);
        const int status = RUN_ALL_TESTS();
        checkLeaks();
        return status;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
