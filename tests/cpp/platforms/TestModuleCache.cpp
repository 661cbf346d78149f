// The cache of GPU programs, with a compiler that only takes notes.
#include "runtime/ModuleCache.h"
#include <condition_variable>
#include <gtest/gtest.h>
#include <mutex>

using namespace OpenMMPolar;

namespace {

using Sources = std::multiset<std::string>;

struct NamedModule : Backend::Module {
    explicit NamedModule(std::string source) : source(std::move(source)) {}
    std::unique_ptr<Backend::Kernel> createKernel(const std::string& /*name*/) override { return nullptr; }
    std::string source;
};

class Modules : public testing::Test {
protected:
    /** No compilation ends before this many have begun. */
    ModuleCache createCache(int numThreads, size_t together = 1) {
        const auto compile = [this, together](const std::string& source) {
            std::unique_lock lock(mutex);
            compiled.insert(source);
            begun.notify_all();
            EXPECT_TRUE(begun.wait_for(lock, std::chrono::minutes(1), [&] { return compiled.size() >= together; }));
            if (source == "bad")
                throw std::runtime_error("does not compile");
            return std::make_unique<NamedModule>(source);
        };
        return {compile, numThreads};
    }

    static std::string sourceOf(Backend::Module& module) { return dynamic_cast<NamedModule&>(module).source; }

    Sources compiled;
    std::mutex mutex;
    std::condition_variable begun;
};

TEST_F(Modules, ExpectedOnesCompileTogetherAndOnce) {
    ModuleCache cache = createCache(3, 3);
    for (const char* source : {"a", "bb", "a", "ccc", "dddd"})
        cache.expect(source);
    EXPECT_EQ(compiled, Sources());
    EXPECT_EQ(sourceOf(cache.get("other")), "other");
    const Sources all = {"a", "bb", "ccc", "dddd", "other"};
    EXPECT_EQ(compiled, all);
    for (const std::string& source : all) {
        cache.expect(source);
        EXPECT_EQ(sourceOf(cache.get(source)), source);
    }
    EXPECT_EQ(compiled, all);
}

TEST_F(Modules, OneThreadCompilesOnlyWhatIsNeeded) {
    ModuleCache cache = createCache(1);
    cache.expect("a");
    cache.get("b");
    EXPECT_EQ(compiled, Sources{"b"});
}

TEST_F(Modules, AnErrorReachesOnlyThoseWhoNeedTheProgram) {
    ModuleCache cache = createCache(2);
    cache.expect("bad");
    EXPECT_EQ(sourceOf(cache.get("good")), "good");
    EXPECT_THROW(cache.get("bad"), std::runtime_error);
    EXPECT_THROW(cache.get("bad"), std::runtime_error);
}

} // namespace
