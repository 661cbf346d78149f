#ifndef OPENMMPOLAR_COMMON_MODULECACHE_H_
#define OPENMMPOLAR_COMMON_MODULECACHE_H_

#include "runtime/Backend.h"
#include <map>
#include <set>

namespace OpenMMPolar {

/**
 * Compiled programs, by their source. When one is missing, all that are expected are compiled with it, side by side. No
 * thread outlives that call.
 */
class ModuleCache {
public:
    /** With several threads, any of them may call it. */
    using Compiler = std::function<std::unique_ptr<Backend::Module>(const std::string& source)>;

    ModuleCache(Compiler compile, int numThreads) : compile(std::move(compile)), numThreads(numThreads) {}

    /** Whether expect() has any effect. */
    bool compilesAhead() const { return numThreads > 1; }
    /** Notes a program that will probably be needed. An error in it shows only when it is. */
    void expect(const std::string& source);
    Backend::Module& get(const std::string& source);

private:
    void compileExpected();

    Compiler compile;
    int numThreads;
    std::set<std::string> expected;
    std::map<std::string, std::unique_ptr<Backend::Module>> modules;
};

} // namespace OpenMMPolar

#endif
