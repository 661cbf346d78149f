#include "runtime/Program.h"
#include <algorithm>
#include <cmath>

namespace OpenMMPolar {

namespace {

/// The work of one launch in single precision, in units of a pair's forces. An H100 takes about 3 ms for it.
constexpr double MaxLaunchCost = 1e8;

} // namespace

Program::Program(Device& device, std::string file, Defines defines, Use use, KernelFiles ownFiles)
    : device(device), file(std::move(file)), defines(std::move(defines)), ownFiles(std::move(ownFiles)) {
    if (use == Use::Usual && device.modules().compilesAhead())
        device.modules().expect(assemble());
}

std::string Program::assemble() const {
    Defines all = constantDefines();
    device.layout().define(all);
    all.insert(defines.begin(), defines.end());
    return assembleProgram(file, device.backend().dialect(), all, ownFiles);
}

const Program::Compiled& Program::compile(const std::string& kernel) {
    if (const auto found = kernels.find(kernel); found != kernels.end())
        return found->second;
    const std::string source = assemble();
    Compiled compiled = {KernelSignature(source, kernel), device.modules().get(source).createKernel(kernel)};
    return kernels.emplace(kernel, std::move(compiled)).first->second;
}

void Program::launchPacked(const std::string& kernel, size_t threads, int blockSize, KernelArgs args) {
    const Compiled& compiled = compile(kernel);
    compiled.signature.check(args);
    for (KernelArg& arg : args) {
        if (arg.size == sizeof(double) && arg.type == "real" && !device.isDouble(Scalar::Real)) {
            double value = 0.0;
            std::memcpy(&value, arg.bytes.data(), sizeof(value));
            arg = named(arg.name, arg.type, static_cast<float>(value));
        }
    }
    const int block = blockSize > 0 ? blockSize : device.layout().block;
    device.submit(kernel, compiled.kernel.get(),
                  [&] { compiled.kernel->launch((threads + block - 1) / block, block, args); });
}

int Program::itemsPerLaunch(const Workload& work) const {
    const double budget = device.isDouble(Scalar::Real) ? MaxLaunchCost / 2 : MaxLaunchCost;
    const double items =
        std::min(static_cast<double>(work.numItems) / work.leastParts, budget / std::max(work.cost, 1.0));
    // In whole warps, so that the atoms that search together, and with them the order of sums, are always the same.
    const int warp = device.layout().warp;
    return warp * static_cast<int>(std::ceil(items / warp));
}

void Program::launchInParts(const std::string& kernel, const Workload& work, KernelArgs args) {
    const int part = itemsPerLaunch(work);
    for (int first = 0; first < work.numItems; first += part) {
        const int count = std::min(part, work.numItems - first);
        args[0] = named(args[0].name, first);
        args[1] = named(args[1].name, first + count);
        launchPacked(kernel, static_cast<size_t>(count) * work.numLanes, work.blockSize, args);
    }
}

ResultPrograms::ResultPrograms(Device& device, std::string file, Defines defines)
    : device(device), file(std::move(file)), defines(std::move(defines)) {
    (*this)[ForcesOnly];
}

Program& ResultPrograms::operator[](Outputs wanted) {
    if (programs.count(wanted.index()) == 0) {
        wanted.define(defines);
        programs.try_emplace(wanted.index(), device, file, defines);
    }
    return programs.at(wanted.index());
}

} // namespace OpenMMPolar
