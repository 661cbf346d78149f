#include "runtime/ModuleCache.h"
#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>

namespace OpenMMPolar {

void ModuleCache::expect(const std::string& source) {
    if (compilesAhead() && modules.count(source) == 0)
        expected.insert(source);
}

Backend::Module& ModuleCache::get(const std::string& source) {
    if (modules.count(source) == 0 && !expected.empty()) {
        expected.insert(source);
        compileExpected();
    }
    auto& module = modules[source];
    if (!module)
        module = compile(source);
    return *module;
}

void ModuleCache::compileExpected() {
    std::vector<decltype(modules)::iterator> missing;
    missing.reserve(expected.size());
    for (const std::string& source : expected)
        missing.push_back(modules.try_emplace(source).first);
    expected.clear();
    // The longest go first, so that the threads end at about the same time.
    std::sort(missing.begin(), missing.end(), [](auto a, auto b) { return a->first.size() > b->first.size(); });

    std::atomic<size_t> next = 0;
    const auto work = [&] {
        for (size_t index = next++; index < missing.size(); index = next++) {
            try {
                missing[index]->second = compile(missing[index]->first);
            } catch (const std::exception&) {
                continue; // get() tries again, and passes the error on.
            }
        }
    };
    // Contexts that start together take turns, so the later ones find the programs in OpenMM's cache.
    static std::mutex turn;
    const std::lock_guard lock(turn);
    std::vector<std::future<void>> helpers(std::min<size_t>(numThreads, missing.size()) - 1);
    for (auto& helper : helpers)
        helper = std::async(work);
    work();
}

} // namespace OpenMMPolar
