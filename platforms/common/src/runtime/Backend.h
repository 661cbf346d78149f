#ifndef OPENMMPOLAR_COMMON_BACKEND_H_
#define OPENMMPOLAR_COMMON_BACKEND_H_

#include "openmm/common/ComputeContext.h"
#include "openmmpolar/DeviceReport.h"
#include "runtime/KernelArgs.h"
#include <functional>
#include <memory>
#include <string>

namespace OpenMMPolar {

/**
 * What the plugin needs of CUDA or OpenCL and OpenMM's ComputeContext does not offer. Work goes to that context's
 * current queue. Errors are OpenMMExceptions, and no destructor throws.
 */
class Backend {
public:
    /** The base of what a back end hands out. */
    struct Handle {
        Handle() = default;
        Handle(const Handle&) = delete;
        Handle& operator=(const Handle&) = delete;
        virtual ~Handle() = default;
    };
    struct Kernel : Handle {
        /** Launches exactly this many blocks, where OpenMM would cap their number. */
        virtual void launch(size_t blocks, int blockSize, const KernelArgs& args) = 0;
        /** Fills in the registers and spills. */
        virtual void describe(KernelProfile& profile) const = 0;
    };
    struct Module : Handle {
        virtual std::unique_ptr<Kernel> createKernel(const std::string& name) = 0;
    };
    struct Graph : Handle {
        virtual void replay() = 0;
    };
    /** Copies a small array to the host without holding it up. */
    struct Readback : Handle {
        virtual void start(OpenMM::ArrayInterface& array) = 0;
        /** Unlike OpenMM's events, this throws if the device has failed. */
        virtual const void* wait() = 0;
    };

    Backend() = default;
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    virtual ~Backend() = default;

    /** Makes the device current on this thread for as long as the result lives. */
    virtual std::unique_ptr<Handle> select() noexcept = 0;

    /** Whether this Context lies inside a CustomCVForce or an ATMForce. Ask while it is being created. */
    virtual bool isLinked() const = 0;

    /** The threads that can exchange values with each other; 1 if the dialect has no way to. */
    virtual int warpSize() const = 0;
    /** Whether the dialect's warp operations work only in blocks of one warp. */
    virtual bool isBlockOneWarp() const { return false; }
    virtual const std::string& dialect() const = 0;
    virtual std::unique_ptr<Module> compile(const std::string& source) = 0;
    /** The threads that should compile at once. */
    virtual int numCompilerThreads() const { return 1; }

    /** Captures the work that a function enqueues, without running it. */
    virtual std::unique_ptr<Graph> record(const std::function<void()>& enqueue) = 0;
    /** Calls a library that enqueues work. A recording may keep the function, and call it in each replay. */
    virtual void callLibrary(const std::function<void()>& enqueue) { enqueue(); }
    /** A queue whose work overlaps that of others, with 0 the lowest urgency. Null where overlap does not pay. */
    virtual OpenMM::ComputeQueue createQueue(int urgency) = 0;
    virtual std::unique_ptr<Readback> createReadback(size_t bytes) = 0;
    /** Runs the work that a function enqueues, alone, and returns its duration in microseconds. */
    virtual double time(const std::function<void()>& enqueue) = 0;

    virtual void clear(OpenMM::ArrayInterface& array) = 0;
    /** Frees an array's memory, so that its own destructor has nothing left to fail at. */
    virtual void release(OpenMM::ArrayInterface& array) noexcept = 0;
    /** The bytes still to be had, given that the plugin holds this many. */
    virtual size_t availableMemory(size_t held) = 0;
    virtual size_t largestArray() = 0;
    /** The bytes that a kernel may declare for a block. */
    virtual size_t localMemory() = 0;

    /** Waits for all work, and returns the device's error; empty if it has none. */
    virtual std::string synchronize() noexcept = 0;
    /** After a fault: keeps OpenMM's destructors for a Context on this device from throwing. */
    virtual void abandon(OpenMM::ContextImpl& context) noexcept = 0;
    /** The name, the versions and the total memory. */
    virtual DeviceReport describe() = 0;
};

using BackendFactory = std::unique_ptr<Backend> (*)(OpenMM::ComputeContext&);

} // namespace OpenMMPolar

#endif
