#ifndef OPENMMPOLAR_COMMON_PROGRAM_H_
#define OPENMMPOLAR_COMMON_PROGRAM_H_

#include "runtime/Device.h"

namespace OpenMMPolar {

/** Work that is the same for each of a number of items, usually atoms. */
struct Workload {
    int numItems;
    int numLanes; ///< threads that share an item
    double cost;  ///< of one item, in units of a pair's forces
    int itemsPerGroup = 1;
};

/** The kernels of one source file, compiled when the first is launched. */
class Program {
public:
    Program(Device& device, std::string file, Defines defines);

    /** Launches at least this many threads. Arguments are arrays, ints, doubles (sent as real) and KernelArgs. */
    template <class... Args>
    void launch(const std::string& kernel, size_t threads, Args&&... args) {
        launchPacked(kernel, threads, pack(args...));
    }

    /** Launches a kernel that begins with RANGE_ARGS, in as many parts as keep each one short. */
    template <class... Args>
    void launchRange(const std::string& kernel, const Workload& work, Args&&... args) {
        launchInParts(kernel, work, pack(0, 0, args...));
    }

    int numParts(const Workload& work) const { return (work.numItems - 1) / itemsPerLaunch(work) + 1; }

    template <class... Args>
    KernelArgs pack(Args&&... args) const {
        KernelArgs packed;
        packed.reserve(32);
        (append(packed, args), ...);
        return packed;
    }

private:
    static void append(KernelArgs& args, DeviceArray& array);
    static void append(KernelArgs& args, OpenMM::ArrayInterface& array);
    static void append(KernelArgs& args, int value);
    static void append(KernelArgs& args, const KernelArg& arg);
    static void append(KernelArgs& args, const KernelArgs& more);
    void append(KernelArgs& args, double value) const;
    int itemsPerLaunch(const Workload& work) const;
    void launchPacked(const std::string& kernel, size_t threads, const KernelArgs& args);
    void launchInParts(const std::string& kernel, const Workload& work, KernelArgs args);

    Device& device;
    std::string file;
    Defines defines;
    std::map<std::string, std::unique_ptr<Backend::Kernel>> kernels;
};

/** A program in a version for each combination of results, so that an evaluation does only the work asked of it. */
class ResultPrograms {
public:
    ResultPrograms(Device& device, std::string file, Defines defines);
    Program& operator[](Outputs wanted);

private:
    Device& device;
    std::string file;
    Defines defines;
    std::map<int, Program> programs;
};

} // namespace OpenMMPolar

#endif
