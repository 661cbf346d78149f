#include "OpenCLBackend.h"
#include "OpenCLContext.h"
#include "Warps.h"
#include "openmm/internal/ContextImpl.h"
#include "openmmapi/src/forces/InnerContexts.h"
#include "runtime/Device.h"
#include <chrono>

using namespace OpenMM;

namespace OpenMMPolar {

namespace {

std::string describeError(const cl::Error& error) {
    return "OpenCL error " + std::to_string(error.err()) + " in " + error.what();
}

/** Runs OpenCL calls, and throws their error as an OpenMMException. */
template <class Calls>
auto checked(Calls calls) {
    try {
        return calls();
    } catch (const cl::Error& error) {
        throw OpenMMException(describeError(error));
    }
}

/** OpenCL has no graphs, but a replay still spares the host all work on the arguments. */
struct Recording : Backend::Graph {
    void replay() override {
        for (const std::function<void()>& call : calls)
            checked(call);
    }

    std::vector<std::function<void()>> calls;
};

/** Makes the calls that enqueue work, or keeps them while there is a recording. */
struct Recorder {
    void enqueue(std::function<void()> call) const {
        if (recording != nullptr)
            recording->calls.push_back(std::move(call));
        else
            checked(call);
    }

    OpenCLContext& context;
    Recording* recording = nullptr;
};

class OpenCLPolarKernel : public Backend::Kernel {
public:
    OpenCLPolarKernel(Recorder& recorder, cl::Program program, std::string name)
        : recorder(recorder), program(std::move(program)), name(std::move(name)), shared(create()) {}

    void launch(size_t blocks, int blockSize, const KernelArgs& args) override {
        OpenCLContext& context = recorder.context;
        // A kernel object holds its arguments, so each recorded launch has its own.
        cl::Kernel kernel = recorder.recording != nullptr ? create() : shared;
        checked([&] {
            for (cl_uint i = 0; i < args.size(); i++) {
                if (args[i].array != nullptr)
                    kernel.setArg(i, context.unwrap(*args[i].array).getDeviceBuffer());
                else
                    kernel.setArg(i, args[i].size, args[i].bytes.data());
            }
        });
        recorder.enqueue([&context, kernel, blocks, blockSize] {
            context.getQueue().enqueueNDRangeKernel(kernel, cl::NullRange, blocks * blockSize, blockSize);
        });
    }

    void describe(KernelProfile& /*profile*/) const override {} // OpenCL does not tell.

private:
    cl::Kernel create() const {
        return checked([&] { return cl::Kernel(program, name.c_str()); });
    }

    Recorder& recorder;
    cl::Program program;
    std::string name;
    cl::Kernel shared;
};

class OpenCLModule : public Backend::Module {
public:
    OpenCLModule(Recorder& recorder, cl::Program program) : recorder(recorder), program(std::move(program)) {}

    std::unique_ptr<Backend::Kernel> createKernel(const std::string& name) override {
        return std::make_unique<OpenCLPolarKernel>(recorder, program, name);
    }

private:
    Recorder& recorder;
    cl::Program program;
};

/** Reads into pinned memory, without which NVIDIA's driver would make the host wait at once. */
class OpenCLReadback : public Backend::Readback {
public:
    OpenCLReadback(Recorder& recorder, size_t bytes)
        : recorder(recorder), context(recorder.context), queue(context.getQueue()), bytes(bytes),
          buffer(context.getContext(), CL_MEM_ALLOC_HOST_PTR, bytes),
          memory(queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes)) {}

    ~OpenCLReadback() override {
        clEnqueueUnmapMemObject(queue(), buffer(), memory, 0, nullptr, nullptr);
        clFinish(queue());
    }

    void start(ArrayInterface& array) override {
        recorder.enqueue([this, &array] {
            context.getQueue().enqueueReadBuffer(context.unwrap(array).getDeviceBuffer(), CL_FALSE, 0, bytes, memory,
                                                 nullptr, &done);
        });
    }

    const void* wait() override {
        checked([&] {
            context.getQueue().flush();
            done.wait();
        });
        return memory;
    }

private:
    Recorder& recorder;
    OpenCLContext& context;
    cl::CommandQueue queue;
    size_t bytes;
    cl::Buffer buffer;
    void* memory;
    cl::Event done;
};

class OpenCLBackend : public Backend {
public:
    explicit OpenCLBackend(OpenCLContext& context)
        : context(context), warps(checked([&] { return Warps::choose(context, forcedWarpSize()); })),
          ownDialect(warps.dialect()) {}

    std::unique_ptr<Handle> select() noexcept override { return nullptr; }

    // OpenMM's OpenCL platform keeps no mark of it.
    bool isLinked() const override { return mayBeInnerContext(*context.getContextImpl()); }

    int warpSize() const override { return warps.size; }
    bool isBlockOneWarp() const override { return warps.fillsBlock(); }
    const std::string& dialect() const override { return ownDialect; }

    std::unique_ptr<Module> compile(const std::string& source) override {
        return checked([&] { return std::make_unique<OpenCLModule>(recorder, warps.compile(context, source)); });
    }

    std::unique_ptr<Graph> record(const std::function<void()>& enqueue) override {
        auto recording = std::make_unique<Recording>();
        const auto stop = [](Recorder* active) { active->recording = nullptr; };
        const std::unique_ptr<Recorder, decltype(stop)> scope(&recorder, stop);
        recorder.recording = recording.get();
        enqueue();
        return recording;
    }

    void callLibrary(const std::function<void()>& enqueue) override { recorder.enqueue(enqueue); }

    ComputeQueue createQueue(int /*urgency*/) override { return nullptr; }

    std::unique_ptr<Readback> createReadback(size_t bytes) override {
        return checked([&] { return std::make_unique<OpenCLReadback>(recorder, bytes); });
    }

    // OpenMM's queues keep no device times, so this includes the latency of a launch.
    double time(const std::function<void()>& enqueue) override {
        return checked([&] {
            context.getQueue().finish();
            const auto start = std::chrono::steady_clock::now();
            enqueue();
            context.getQueue().finish();
            return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
        });
    }

    void clear(ArrayInterface& array) override {
        checked([&] {
            context.getQueue().enqueueFillBuffer(context.unwrap(array).getDeviceBuffer(), cl_int(0), 0,
                                                 array.getSize() * array.getElementSize());
        });
    }

    void release(ArrayInterface& /*array*/) noexcept override {} // No OpenCL destructor throws.

    size_t availableMemory(size_t held) override {
        const size_t total = deviceInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
        return total - std::min(total, held);
    }

    size_t largestArray() override { return deviceInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(); }

    size_t localMemory() override { return deviceInfo<CL_DEVICE_LOCAL_MEM_SIZE>(); }

    std::string synchronize() noexcept override {
        try {
            // Some drivers report a fault only to a transfer.
            cl_int word = 0;
            context.getQueue().finish();
            context.getQueue().enqueueReadBuffer(context.getPosq().getDeviceBuffer(), CL_TRUE, 0, sizeof(word), &word);
            return "";
        } catch (const cl::Error& error) {
            return describeError(error);
        }
    }

    void abandon(ContextImpl& /*context*/) noexcept override {}

    DeviceReport describe() override {
        DeviceReport report;
        report.deviceName = deviceInfo<CL_DEVICE_NAME>();
        report.driverVersion = deviceInfo<CL_DRIVER_VERSION>();
        const std::string language = deviceInfo<CL_DEVICE_OPENCL_C_VERSION>();
        report.compilerVersion = language.substr(0, language.find_last_not_of(' ') + 1) + ", " + warps.describe();
        report.totalMemory = static_cast<long long>(deviceInfo<CL_DEVICE_GLOBAL_MEM_SIZE>());
        return report;
    }

private:
    template <cl_device_info Attribute>
    typename cl::detail::param_traits<cl::detail::cl_device_info, Attribute>::param_type deviceInfo() const {
        return checked([&] { return context.getDevice().getInfo<Attribute>(); });
    }

    OpenCLContext& context;
    Recorder recorder{context};
    Warps warps;
    std::string ownDialect;
};

} // namespace

std::unique_ptr<Backend> createOpenCLBackend(ComputeContext& context) {
    return std::make_unique<OpenCLBackend>(static_cast<OpenCLContext&>(context));
}

ComputeContext& firstOpenCLContext(ContextImpl& context) {
    return *static_cast<OpenCLPlatform::PlatformData*>(context.getPlatformData())->contexts[0];
}

} // namespace OpenMMPolar
