#ifndef OPENMMPOLAR_COMMON_PROGRAM_H_
#define OPENMMPOLAR_COMMON_PROGRAM_H_

#include "runtime/Device.h"
#include "runtime/source/KernelSignature.h"

namespace OpenMMPolar {

/** Work that is the same for each of a number of items, usually atoms. */
struct Workload {
    int numItems;
    int numLanes;      ///< threads that share an item
    double cost;       ///< of one item, in units of a pair's forces
    int blockSize = 0; ///< 0 for that of the layout
    int leastParts = 1;
};

/** Whether a program is worth compiling before it is asked for. */
enum class Use { Usual, Rare };

/** The kernels of one source file, compiled when the first is launched, or earlier beside another program. */
class Program {
public:
    /** The file is one of the library's kernel files, or of those given here. */
    Program(Device& device, std::string file, Defines defines, Use use = Use::Usual, KernelFiles ownFiles = {});

    /** Launches at least this many threads. The arguments are those of kernelArgs(), and are checked first. */
    template <class... Args>
    void launch(const std::string& kernel, size_t threads, Args&&... args) {
        launchPacked(kernel, threads, 0, kernelArgs(args...));
    }

    /** The same with blocks of another size than the layout's, for a kernel without warp operations. */
    template <class... Args>
    void launchBlocks(const std::string& kernel, size_t blocks, int blockSize, Args&&... args) {
        launchPacked(kernel, blocks * blockSize, blockSize, kernelArgs(args...));
    }

    /** Launches a kernel that begins with RANGE_ARGS, in as many parts as keep each one short. */
    template <class... Args>
    void launchRange(const std::string& kernel, const Workload& work, Args&&... args) {
        launchInParts(kernel, work, kernelArgs(named("firstAtom", 0), named("endAtom", 0), args...));
    }

    int numParts(const Workload& work) const { return (work.numItems - 1) / itemsPerLaunch(work) + 1; }

private:
    struct Compiled {
        KernelSignature signature;
        std::unique_ptr<Backend::Kernel> kernel;
    };

    std::string assemble() const;
    const Compiled& compile(const std::string& kernel);
    int itemsPerLaunch(const Workload& work) const;
    void launchPacked(const std::string& kernel, size_t threads, int blockSize, KernelArgs args);
    void launchInParts(const std::string& kernel, const Workload& work, KernelArgs args);

    Device& device;
    std::string file;
    Defines defines;
    KernelFiles ownFiles;
    std::map<std::string, Compiled> kernels;
};

/**
 * A program in a version for each combination of results, so that an evaluation does only the work asked of it. That
 * for forces alone is the usual one.
 */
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
