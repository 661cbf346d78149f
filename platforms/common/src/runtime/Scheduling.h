#ifndef OPENMMPOLAR_COMMON_SCHEDULING_H_
#define OPENMMPOLAR_COMMON_SCHEDULING_H_

// Ways to enqueue work with less waiting. None of them changes a result.

#include "runtime/Device.h"

namespace OpenMMPolar {

/** A queue beside the current one. Without overlap on this back end, its work simply runs in turn. */
class SideQueue {
public:
    SideQueue(Device& device, int urgency);
    bool overlaps() const { return queue && !device.isStepping(); }

    /** Enqueues work here, to start after all that the current queue holds. */
    void fork(const std::function<void()>& enqueue);
    /** Makes the current queue wait for that work. */
    void join();

private:
    Device& device;
    OpenMM::ComputeQueue queue;
    OpenMM::ComputeEvent forked, finished;
    bool isForked = false;
};

/** Sequences of launches that are recorded once and then replayed. */
class GraphCache {
public:
    using Key = std::array<int, 6>;
    explicit GraphCache(Device& device) : device(device) {}
    /** Runs a function that only enqueues work. Equal keys must mean equal launches, arguments included. */
    void run(const Key& key, const std::function<void()>& enqueue);
    void forget() { graphs.clear(); }

private:
    Device& device;
    long long generation = 0;
    std::map<Key, std::unique_ptr<Backend::Graph>> graphs;
};

/** Makes a queue current for as long as it lives. */
class QueueScope {
public:
    QueueScope(OpenMM::ComputeContext& context, const OpenMM::ComputeQueue& queue);
    QueueScope(const QueueScope&) = delete;
    QueueScope& operator=(const QueueScope&) = delete;
    ~QueueScope() { context.setCurrentQueue(previous); }

private:
    OpenMM::ComputeContext& context;
    OpenMM::ComputeQueue previous;
};

} // namespace OpenMMPolar

#endif
