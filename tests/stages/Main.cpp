// polar_stage_tests [CPU] [OpenCL] [CUDA] [--all] [GoogleTest's options]
//
// Tests these platforms, or all three, as far as POLAR_TEST_PLATFORMS allows. One that the variable names must be
// present. Where kernels compile slowly, only the basic cases run, in mixed precision, unless --all is given.
#include "Cases.h"
#include "openmm/Platform.h"
#include <dlfcn.h>
#include <filesystem>
#include <set>

using namespace StageTests;
using std::filesystem::path;

namespace {

/// What tells CTest that nothing was tested.
constexpr int SkipStatus = 77;

std::set<std::string> requestedNames() {
    std::set<std::string> names;
    const char* requested = std::getenv("POLAR_TEST_PLATFORMS");
    std::istringstream list(requested == nullptr ? "" : requested);
    for (std::string name; std::getline(list, name, ',');)
        names.insert(name);
    return names;
}

bool hasAvx2() {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("popcnt");
#else
    return false;
#endif
}

void loadStockPlatform(const std::string& name) {
    static std::set<std::string> loaded;
    if (loaded.count(name) != 0)
        return;
    Dl_info library{};
    dladdr(dlsym(RTLD_DEFAULT, "_ZN6OpenMM8Platform15getNumPlatformsEv"), &library);
    OpenMM::Platform::loadPluginLibrary(path(library.dli_fname).parent_path() / "plugins" /
                                        ("libOpenMM" + name + ".so"));
    loaded.insert(name);
}

/** Throws if the platform is absent. */
std::unique_ptr<Stages> loadStages(const std::string& platform, const std::string& variant) {
    const std::string name = platform != "CPU" ? platform : variant == "avx2" ? "Avx2" : "Baseline";
    const path file = std::filesystem::read_symlink("/proc/self/exe").parent_path() / ("libStages" + name + ".so");
    if (!std::filesystem::exists(file))
        throw std::runtime_error("it was not built");
    if (variant == "avx2" && !hasAvx2())
        throw std::runtime_error("the processor lacks it");
    if (platform != "CPU")
        loadStockPlatform(platform);
    void* module = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (module == nullptr)
        throw std::runtime_error(dlerror());
    const auto create = reinterpret_cast<decltype(&createStages)>(dlsym(module, "createStages"));
    return std::unique_ptr<Stages>(create(variant.c_str()));
}

void addTargets(const std::string& platform, bool wantsAll) {
    const std::set<std::string> requested = requestedNames();
    const bool wantsPlatform = requested.empty() || requested.count(platform) != 0;
    using Names = std::vector<std::string>;
    const Names variants = platform == "CPU" ? Names{"baseline", "avx2"} : Names{"mixed", "single", "double"};
    bool wantsMore = true;
    for (const std::string& variant : variants) {
        const std::string name = platform + '-' + variant;
        const bool isFirst = variant == variants[0];
        const bool isRequired = requested.count(name) != 0 || (isFirst && requested.count(platform) != 0);
        if (!isRequired && !(wantsPlatform && wantsMore))
            continue;
        try {
            std::unique_ptr<Stages> stages = loadStages(platform, variant);
            wantsMore = wantsAll || !stages->compilesSlowly();
            targets().push_back({platform, variant, std::move(stages), wantsMore});
        } catch (const std::exception& error) {
            if (isRequired)
                throw std::runtime_error("POLAR_TEST_PLATFORMS asks for " + name + ", but: " + error.what());
            std::cout << "Skipping " << name << ": " << error.what() << '\n';
        }
    }
}

int runTests(int argc, char** argv) {
    const std::set<std::string> words(argv + 1, argv + argc);
    const bool namesNone = words.count("CPU") + words.count("OpenCL") + words.count("CUDA") == 0;
    for (const char* platform : {"CPU", "OpenCL", "CUDA"})
        if (namesNone || words.count(platform) != 0)
            addTargets(platform, words.count("--all") != 0);
    if (targets().empty()) {
        std::cout << "No platform is left to test.\n";
        return SkipStatus;
    }
    testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}

} // namespace

int main(int argc, char** argv) {
    int status = 1;
    try {
        status = runTests(argc, argv);
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
    }
    targets().clear(); // Contexts must go before their drivers do.
    // Under a sanitizer, this replaces the check at exit, by which time OpenMM has dropped its platforms.
    if (void* checkLeaks = dlsym(RTLD_DEFAULT, "__lsan_do_leak_check"))
        reinterpret_cast<void (*)()>(checkLeaks)();
    return status;
}
