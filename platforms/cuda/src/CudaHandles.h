#ifndef OPENMMPOLAR_CUDAHANDLES_H_
#define OPENMMPOLAR_CUDAHANDLES_H_

// Owners of the driver's objects. They ignore errors on release: after a fault, every call fails.

#include "CudaContext.h"
#include "runtime/Backend.h"

namespace OpenMMPolar {

inline void check(CUresult result, const char* call) {
    if (result != CUDA_SUCCESS)
        throw OpenMM::OpenMMException(OpenMM::CudaContext::getErrorString(result) + " in " + call);
}

template <class Pointer>
using CudaOwner = std::unique_ptr<std::remove_pointer_t<Pointer>, CUresult (*)(Pointer)>;

inline CudaOwner<CUevent> createEvent(unsigned int flags) {
    CUevent event = nullptr;
    check(cuEventCreate(&event, flags), "cuEventCreate");
    return {event, cuEventDestroy};
}

/** Unlike OpenMM's ContextSelector, this cannot throw, and stays balanced when the context is abandoned meanwhile. */
class CudaSelection : public Backend::Handle {
public:
    explicit CudaSelection(CUcontext context) : isPushed(cuCtxPushCurrent(context) == CUDA_SUCCESS) {}
    ~CudaSelection() override {
        CUcontext popped = nullptr;
        if (isPushed)
            cuCtxPopCurrent(&popped);
    }

private:
    bool isPushed;
};

/** A stream with a priority, which OpenMM's own queues lack. Urgency 0 is the default priority, and the lowest. */
class PriorityQueue : public OpenMM::CudaQueue {
public:
    explicit PriorityQueue(int urgency) : CudaQueue(createStream(urgency)), stream(getStream(), cuStreamDestroy) {}

private:
    static CUstream createStream(int urgency) {
        CUstream created = nullptr;
        check(cuStreamCreateWithPriority(&created, CU_STREAM_NON_BLOCKING, -urgency), "cuStreamCreateWithPriority");
        return created;
    }

    CudaOwner<CUstream> stream;
};

} // namespace OpenMMPolar

#endif
