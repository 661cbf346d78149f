#ifndef OPENMMPOLAR_CPU_THREADTEAM_H_
#define OPENMMPOLAR_CPU_THREADTEAM_H_

#include "openmm/internal/ContextImpl.h"
#include "openmm/internal/ThreadPool.h"
#include "openmmpolar/DeviceReport.h"
#include <algorithm>
#include <atomic>
#include <chrono>
#include <climits>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

namespace OpenMMPolar::Cpu {

/**
 * Runs the stages of an evaluation on the calling thread and on the threads of OpenMM's pool.
 *
 * A stage is cut into chunks, whose bounds depend on the input alone. Each chunk writes its own outputs, so the results
 * do not depend on which thread takes which chunk, nor on the number of threads. If chunks throw, the caller gets the
 * exception of the first.
 */
class ThreadTeam {
public:
    explicit ThreadTeam(OpenMM::ThreadPool& pool, int mostThreads = INT_MAX);
    /**
     * The team that the plugin's kernels in this Context share. Unless the user has set the number of threads, it has
     * no more than the cores that the calling thread may run on.
     */
    static std::shared_ptr<ThreadTeam> of(OpenMM::ContextImpl& context);

    /**
     * Stages run within a parallel region. An evaluation has dozens of short ones, so between them the pool's threads
     * poll instead of sleeping. They return to the pool when the outermost region ends, and until then OpenMM must not
     * use it.
     */
    class Region {
    public:
        explicit Region(ThreadTeam& team);
        ~Region();
        Region(const Region&) = delete;
        Region& operator=(const Region&) = delete;

    private:
        ThreadTeam& team;
    };

    int size() const { return static_cast<int>(queues.size()); }

    /** Gets the items [begin, end) of a chunk, and the number of the thread, which may select scratch space. */
    using Task = std::function<void(int begin, int end, int thread)>;
    /** Runs a stage over count items, in chunks of grain. */
    void run(const char* stage, int count, int grain, const Task& task);

    /// The items in a chunk of light work.
    static constexpr int Grain = 256;

    /** Calls visit(item) for each item. */
    template <class Visit>
    void forEach(const char* stage, int count, const Visit& visit) {
        run(stage, count, Grain, [&](int begin, int end, int /*thread*/) {
            for (int item = begin; item < end; item++)
                visit(item);
        });
    }

    /** Adds up share(begin, end, thread) over the chunks, in their order. */
    template <class Sum, class Share>
    Sum sumChunks(const char* stage, int count, int grain, const Share& share) {
        std::vector<Sum> shares((count + grain - 1) / grain);
        run(stage, count, grain,
            [&](int begin, int end, int thread) { shares[begin / grain] = share(begin, end, thread); });
        Sum total{};
        for (const Sum& part : shares)
            total += part;
        return total;
    }

    /** Calls add(sum, item) for each item, and returns the whole sum. */
    template <class Sum, class Add>
    Sum sum(const char* stage, int count, const Add& add) {
        return sumChunks<Sum>(stage, count, Grain, [&](int begin, int end, int /*thread*/) {
            Sum part{};
            for (int item = begin; item < end; item++)
                add(part, item);
            return part;
        });
    }

    /** Starts timing the stages anew, or stops. */
    void setProfiling(bool enabled);
    /** The wall time of each stage. The rest of the regions is listed as "serial". */
    std::vector<KernelProfile> getProfile() const;

    /// For each of the Context's kernels, what tells the bytes that it holds.
    std::map<const void*, std::function<size_t()>> memoryUsers;

private:
    using Clock = std::chrono::steady_clock;

    /** A thread takes the chunks of its own queue, whose data its cache may still hold, and then helps the others. */
    struct alignas(64) Queue {
        std::atomic<int> next{0};
        int end = 0;
    };

    void runTogether(int numChunks);
    void serve(int thread);
    void work(int thread);
    void charge(const char* stage, int launches);

    OpenMM::ThreadPool& pool;
    std::vector<Queue> queues;
    int numRegions = 0;
    bool poolIsBusy = false;

    // The current stage.
    const Task* task = nullptr;
    int count = 0, grain = 0;
    std::mutex failureMutex;
    std::exception_ptr failure;
    std::atomic<int> failedChunk{0};

    alignas(64) std::atomic<unsigned> stageNumber{0};
    std::atomic<bool> isOpen{false}, isDismissed{false};
    alignas(64) std::atomic<int> numHelping{0};

    bool profiling = false;
    Clock::time_point chargedUntil;
    std::map<std::string, KernelProfile> profile;
};

} // namespace OpenMMPolar::Cpu

#endif
