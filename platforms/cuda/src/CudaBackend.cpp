#include "CudaBackend.h"
#include "CudaHandles.h"
#include "openmm/internal/ContextImpl.h"
#include "openmmapi/src/forces/InnerContexts.h"
#include "openmmapi/src/interop/privates/CudaPrivates.h"
#include "runtime/Scheduling.h"
#include <dlfcn.h>
#include <fstream>
#include <limits>
#include <sched.h>

using namespace OpenMM;

namespace OpenMMPolar {

const std::map<std::string, std::string>& cudaKernelFiles();

namespace {

const std::vector<CudaContext*>& devicesOf(ContextImpl& context) {
    return static_cast<CudaPlatform::PlatformData*>(context.getPlatformData())->contexts;
}

/// Kernels overlap best when they all divide the on-chip memory alike between shared memory and the cache.
constexpr int SharedMemoryPercent = 30;

/// OpenMM's usual options. It leaves them out in a linked Context, whose kernels would be slower and give other bits.
constexpr const char* CompilerOptions = "--use_fast_math";

/// With more, a start would still wait for the longest program, and each takes its share of the host's memory.
constexpr int MaxCompilerThreads = 12;

class CudaPolarKernel : public Backend::Kernel {
public:
    CudaPolarKernel(CudaContext& context, CUfunction function) : context(context), function(function) {
        check(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, SharedMemoryPercent),
              "cuFuncSetAttribute");
    }

    void launch(size_t blocks, int blockSize, const KernelArgs& args) override {
        std::vector<void*> pointers;
        pointers.reserve(args.size());
        for (const KernelArg& arg : args)
            pointers.push_back(arg.array != nullptr ? static_cast<void*>(&context.unwrap(*arg.array).getDevicePointer())
                                                    : const_cast<char*>(arg.bytes.data()));
        check(cuLaunchKernel(function, blocks, 1, 1, blockSize, 1, 1, 0, context.getCurrentStream(), pointers.data(),
                             nullptr),
              "cuLaunchKernel");
    }

    void describe(KernelProfile& profile) const override {
        check(cuFuncGetAttribute(&profile.registers, CU_FUNC_ATTRIBUTE_NUM_REGS, function), "cuFuncGetAttribute");
        check(cuFuncGetAttribute(&profile.spilledBytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, function),
              "cuFuncGetAttribute");
    }

private:
    CudaContext& context;
    CUfunction function;
};

class CudaModule : public Backend::Module {
public:
    CudaModule(CudaContext& context, const std::string& source)
        : context(context), module(context.createModule(source, CompilerOptions), cuModuleUnload) {}

    std::unique_ptr<Backend::Kernel> createKernel(const std::string& name) override {
        CUmodule handle = module.get();
        return std::make_unique<CudaPolarKernel>(context, context.getKernel(handle, name));
    }

private:
    CudaContext& context;
    CudaOwner<CUmodule> module;
};

class CudaGraph : public Backend::Graph {
public:
    CudaGraph(CudaContext& context, const ComputeQueue& queue, const std::function<void()>& enqueue)
        : context(context) {
        const QueueScope scope(context, queue); // OpenMM's default stream cannot be captured.
        CUstream stream = context.getCurrentStream();
        CUgraph captured = nullptr;
        check(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_RELAXED), "cuStreamBeginCapture");
        try {
            enqueue();
        } catch (...) {
            if (cuStreamEndCapture(stream, &captured) == CUDA_SUCCESS)
                cuGraphDestroy(captured);
            throw;
        }
        check(cuStreamEndCapture(stream, &captured), "cuStreamEndCapture");
        const CudaOwner<CUgraph> graph(captured, cuGraphDestroy);
        CUgraphExec instance = nullptr;
        check(cuGraphInstantiateWithFlags(&instance, captured, CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY),
              "cuGraphInstantiateWithFlags");
        executable.reset(instance);
    }

    void replay() override { check(cuGraphLaunch(executable.get(), context.getCurrentStream()), "cuGraphLaunch"); }

private:
    CudaContext& context;
    CudaOwner<CUgraphExec> executable{nullptr, cuGraphExecDestroy};
};

class CudaReadback : public Backend::Readback {
public:
    CudaReadback(CudaContext& context, size_t bytes)
        : context(context), bytes(bytes), done(createEvent(context.getEventFlags())) {
        void* pinned = nullptr;
        check(cuMemHostAlloc(&pinned, bytes, 0), "cuMemHostAlloc");
        memory.reset(pinned);
    }

    void start(ArrayInterface& array) override {
        CUstream stream = context.getCurrentStream();
        CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
        check(cuStreamIsCapturing(stream, &capture), "cuStreamIsCapturing");
        check(cuMemcpyDtoHAsync(memory.get(), context.unwrap(array).getDevicePointer(), bytes, stream), "cuMemcpyDtoH");
        const bool inGraph = capture != CU_STREAM_CAPTURE_STATUS_NONE;
        check(cuEventRecordWithFlags(done.get(), stream, inGraph ? CU_EVENT_RECORD_EXTERNAL : CU_EVENT_RECORD_DEFAULT),
              "cuEventRecord");
    }

    const void* wait() override {
        check(cuEventSynchronize(done.get()), "cuEventSynchronize");
        return memory.get();
    }

private:
    CudaContext& context;
    size_t bytes;
    CudaOwner<CUevent> done;
    CudaOwner<void*> memory{nullptr, cuMemFreeHost};
};

std::string driverVersion() {
    int api = 0;
    check(cuDriverGetVersion(&api), "cuDriverGetVersion");
    std::string version = "CUDA " + std::to_string(api / 1000) + "." + std::to_string(api % 1000 / 10);
    std::ifstream module("/sys/module/nvidia/version");
    std::string release;
    return module >> release ? release + " (" + version + ")" : version;
}

/** That of the NVRTC that OpenMM's CUDA platform has loaded. */
std::string compilerVersion() {
    const std::unique_ptr<void, int (*)(void*)> platform(dlopen("libOpenMMCUDA.so", RTLD_LAZY | RTLD_NOLOAD), dlclose);
    const auto query = reinterpret_cast<int (*)(int*, int*)>(dlsym(platform.get(), "nvrtcVersion"));
    int major = 0, minor = 0;
    return query != nullptr && query(&major, &minor) == 0 ? std::to_string(major) + "." + std::to_string(minor) : "";
}

class CudaBackend : public Backend {
public:
    explicit CudaBackend(CudaContext& context) : context(context) {}

    std::unique_ptr<Handle> select() noexcept override { return std::make_unique<CudaSelection>(context.getContext()); }

    bool isLinked() const override { return isLinkedContext(context) && mayBeInnerContext(*context.getContextImpl()); }
    int warpSize() const override { return context.getSIMDWidth(); }
    const std::string& dialect() const override { return cudaKernelFiles().at("cudaDialect.cc"); }

    std::unique_ptr<Module> compile(const std::string& source) override {
        const CudaSelection selected(context.getContext());
        return std::make_unique<CudaModule>(context, source);
    }

    // OpenMM's createModule() only reads its context, and names its temporary file after the thread.
    int numCompilerThreads() const override {
        if (isLinkedContext(context)) // It may have a green context, which only one thread may use at a time.
            return 1;
        cpu_set_t cores;
        return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? std::min(CPU_COUNT(&cores), MaxCompilerThreads) : 1;
    }

    // The kernels of a graph keep the priority of the stream that they were captured on.
    std::unique_ptr<Graph> record(const std::function<void()>& enqueue) override {
        const bool isBackground = context.getCurrentStream() != nullptr;
        return std::make_unique<CudaGraph>(context, createQueue(isBackground ? 0 : 1), enqueue);
    }

    ComputeQueue createQueue(int urgency) override { return std::make_shared<PriorityQueue>(urgency); }

    std::unique_ptr<Readback> createReadback(size_t bytes) override {
        return std::make_unique<CudaReadback>(context, bytes);
    }

    double time(const std::function<void()>& enqueue) override {
        // The device idles while the host enqueues, so that the host's time is not counted.
        if (!idleKernel) {
            idleModule = compile("KERNEL void idle() { for (long long t = clock64(); clock64() - t < 60000;); }");
            idleKernel = idleModule->createKernel("idle");
        }
        const auto start = createEvent(CU_EVENT_DEFAULT), end = createEvent(CU_EVENT_DEFAULT);
        idleKernel->launch(1, 1, {});
        check(cuEventRecord(start.get(), context.getCurrentStream()), "cuEventRecord");
        enqueue();
        check(cuEventRecord(end.get(), context.getCurrentStream()), "cuEventRecord");
        check(cuEventSynchronize(end.get()), "cuEventSynchronize");
        float milliseconds = 0.0F;
        check(cuEventElapsedTime(&milliseconds, start.get(), end.get()), "cuEventElapsedTime");
        return 1000.0 * milliseconds;
    }

    void clear(ArrayInterface& array) override {
        check(cuMemsetD8Async(context.unwrap(array).getDevicePointer(), 0, array.getSize() * array.getElementSize(),
                              context.getCurrentStream()),
              "cuMemsetD8");
    }

    void release(ArrayInterface& array) noexcept override {
        CUdeviceptr& pointer = static_cast<CudaArray&>(array).getDevicePointer();
        cuMemFree(pointer);
        pointer = 0;
    }

    size_t availableMemory(size_t /*held*/) override {
        size_t available = 0, total = 0;
        check(cuMemGetInfo(&available, &total), "cuMemGetInfo");
        return available;
    }

    size_t largestArray() override { return std::numeric_limits<size_t>::max(); }

    size_t localMemory() override { return size_t{48} * 1024; }

    std::string synchronize() noexcept override {
        const CUresult result = cuCtxSynchronize();
        return result == CUDA_SUCCESS ? "" : CudaContext::getErrorString(result);
    }

    void abandon(ContextImpl& owner) noexcept override {
        for (CudaContext* device : devicesOf(owner))
            markInvalid(*device);
    }

    DeviceReport describe() override {
        std::array<char, 256> name{};
        size_t memory = 0;
        check(cuDeviceGetName(name.data(), name.size(), context.getDevice()), "cuDeviceGetName");
        check(cuDeviceTotalMem(&memory, context.getDevice()), "cuDeviceTotalMem");
        return {name.data(), driverVersion(), compilerVersion(), static_cast<long long>(memory), 0, {}};
    }

private:
    CudaContext& context;
    std::unique_ptr<Module> idleModule;
    std::unique_ptr<Kernel> idleKernel;
};

} // namespace

std::unique_ptr<Backend> createCudaBackend(ComputeContext& context) {
    return std::make_unique<CudaBackend>(static_cast<CudaContext&>(context));
}

CUcontext& handleOf(ComputeContext& context) {
    return exposeHandle(static_cast<CudaContext&>(context));
}

ComputeContext& firstCudaContext(ContextImpl& context) {
    return *devicesOf(context)[0];
}

} // namespace OpenMMPolar
