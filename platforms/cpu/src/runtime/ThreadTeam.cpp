#include "runtime/ThreadTeam.h"
#include "openmmapi/src/core/HostResults.h"
#include "openmmapi/src/interop/privates/OpenMMPrivates.h"
#include <cstdlib>
#include <sched.h>
#include <thread>
#include <unistd.h>
#include <utility>

namespace OpenMMPolar::Cpu {

namespace {

/** Polls, and soon gives way to other threads, in case there are more of them than cores. */
template <class Condition>
void waitUntil(const Condition& holds) {
    for (int patience = 256; !holds();) {
        if (patience == 0) {
            std::this_thread::yield();
            continue;
        }
        patience--;
#ifdef __SSE2__
        __builtin_ia32_pause();
#endif
    }
}

/** OpenMM's default is a thread for each core of the machine, even in a job that is confined to a few. */
int limitThreads(OpenMM::ContextImpl& context, const OpenMM::ThreadPool& pool) {
    const bool isDefault = pool.getNumThreads() == sysconf(_SC_NPROCESSORS_ONLN) &&
                           !wasGivenProperty(context, "Threads") && std::getenv("OPENMM_CPU_THREADS") == nullptr;
    cpu_set_t allowed;
    return isDefault && sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : INT_MAX;
}

} // namespace

ThreadTeam::ThreadTeam(OpenMM::ThreadPool& pool, int mostThreads)
    : pool(pool), queues(std::clamp(pool.getNumThreads(), 1, mostThreads)) {}

std::shared_ptr<ThreadTeam> ThreadTeam::of(OpenMM::ContextImpl& context) {
    static std::mutex mutex;
    static std::map<const OpenMM::ThreadPool*, std::weak_ptr<ThreadTeam>> teams;
    OpenMM::ThreadPool& pool = hostDataOf(context).threads;
    const std::lock_guard lock(mutex);
    for (auto entry = teams.begin(); entry != teams.end();)
        entry = entry->second.expired() ? teams.erase(entry) : std::next(entry);
    std::shared_ptr<ThreadTeam> team = teams[&pool].lock();
    if (!team)
        teams[&pool] = team = std::make_shared<ThreadTeam>(pool, limitThreads(context, pool));
    return team;
}

ThreadTeam::Region::Region(ThreadTeam& team) : team(team) {
    if (team.numRegions++ == 0 && team.profiling)
        team.chargedUntil = Clock::now();
}

ThreadTeam::Region::~Region() {
    if (--team.numRegions > 0)
        return;
    if (std::exchange(team.poolIsBusy, false)) {
        team.isDismissed = true;
        team.pool.waitForThreads();
    }
    team.charge("serial", 1);
}

void ThreadTeam::run(const char* stage, int newCount, int newGrain, const Task& newTask) {
    charge("serial", 0);
    task = &newTask;
    count = newCount;
    grain = newGrain;
    const int numChunks = (count + grain - 1) / grain;
    if (size() > 1 && numChunks > 1)
        runTogether(numChunks);
    else
        for (int begin = 0; begin < count; begin += grain)
            newTask(begin, std::min(begin + grain, count), 0);
    charge(stage, 1);
}

void ThreadTeam::runTogether(int numChunks) {
    if (!poolIsBusy) {
        isDismissed = false;
        pool.execute([this](OpenMM::ThreadPool& /*pool*/, int thread) {
            if (thread > 0 && thread < size()) // The caller stands in for thread 0.
                serve(thread);
        });
        poolIsBusy = true;
    }
    const auto boundary = [&](long long thread) { return static_cast<int>(thread * numChunks / size()); };
    for (int thread = 0; thread < size(); thread++) {
        queues[thread].next.store(boundary(thread), std::memory_order_relaxed);
        queues[thread].end = boundary(thread + 1);
    }
    failedChunk = numChunks;
    isOpen = true;
    stageNumber++;
    work(0);
    // Every chunk is now taken. A thread that comes late finds the stage closed, so none has to be waited for.
    isOpen = false;
    waitUntil([this] { return numHelping == 0; });
    if (failure)
        std::rethrow_exception(std::exchange(failure, nullptr));
}

void ThreadTeam::serve(int thread) {
    while (!isDismissed) {
        const unsigned seen = stageNumber;
        numHelping++;
        if (isOpen)
            work(thread);
        numHelping--;
        waitUntil([&] { return stageNumber != seen || isDismissed; });
    }
}

void ThreadTeam::work(int thread) {
    for (int turn = 0; turn < size(); turn++) {
        Queue& queue = queues[(thread + turn) % size()];
        while (queue.next.load(std::memory_order_relaxed) < queue.end) {
            const int chunk = queue.next.fetch_add(1, std::memory_order_relaxed);
            if (chunk >= queue.end || chunk > failedChunk)
                break;
            try {
                (*task)(chunk * grain, std::min((chunk + 1) * grain, count), thread);
            } catch (...) {
                const std::lock_guard lock(failureMutex);
                if (chunk < failedChunk) {
                    failedChunk = chunk;
                    failure = std::current_exception();
                }
            }
        }
    }
}

void ThreadTeam::setProfiling(bool enabled) {
    if (enabled)
        profile.clear();
    profiling = enabled;
}

void ThreadTeam::charge(const char* stage, int launches) {
    if (!profiling)
        return;
    const Clock::time_point now = Clock::now();
    KernelProfile& entry = profile[stage];
    entry.name = stage;
    entry.launches += launches;
    entry.microseconds += std::chrono::duration<double, std::micro>(now - std::exchange(chargedUntil, now)).count();
}

std::vector<KernelProfile> ThreadTeam::getProfile() const {
    std::vector<KernelProfile> stages;
    for (const auto& [name, entry] : profile)
        stages.push_back(entry);
    return stages;
}

} // namespace OpenMMPolar::Cpu
