#include "runtime/Scheduling.h"

namespace OpenMMPolar {

SideQueue::SideQueue(Device& device, int urgency) : device(device), queue(device.backend().createQueue(urgency)) {
    if (queue) {
        forked = device.context().createEvent();
        finished = device.context().createEvent();
    }
}

void SideQueue::fork(const std::function<void()>& enqueue) {
    if (!overlaps())
        return enqueue();
    forked->enqueue();
    forked->queueWait(queue);
    const QueueScope scope(device.context(), queue);
    enqueue();
    finished->enqueue();
    isForked = true;
}

void SideQueue::join() {
    if (isForked)
        finished->queueWait(device.context().getCurrentQueue());
    isForked = false;
}

void GraphCache::run(const Key& key, const std::function<void()>& enqueue) {
    if (generation != device.arrayGeneration())
        forget();
    generation = device.arrayGeneration();
    const auto found = graphs.find(key);
    // The first run compiles and allocates, which a recording must not do.
    if (found == graphs.end() || device.isStepping()) {
        enqueue();
        graphs.try_emplace(key);
        return;
    }
    if (!found->second)
        found->second = device.backend().record(enqueue);
    found->second->replay();
}

QueueScope::QueueScope(OpenMM::ComputeContext& context, const OpenMM::ComputeQueue& queue)
    : context(context), previous(context.getCurrentQueue()) {
    context.setCurrentQueue(queue);
}

} // namespace OpenMMPolar
