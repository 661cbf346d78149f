#include "runtime/Program.h"
#include <algorithm>
#include <cmath>

namespace OpenMMPolar {

namespace {

/// The work of one launch in single precision, in units of a pair's forces. An H100 takes about 3 ms for it.
constexpr double MaxLaunchCost = 1e8;

} // namespace

Program::Program(Device& device, std::string file, Defines defines)
    : device(device), file(std::move(file)), defines(std::move(defines)) {}

void Program::append(KernelArgs& args, DeviceArray& array) {
    append(args, array.get());
}

void Program::append(KernelArgs& args, OpenMM::ArrayInterface& array) {
    args.emplace_back().array = &array;
}

void Program::append(KernelArgs& args, int value) {
    args.push_back(KernelArg::ofValue(value));
}

void Program::append(KernelArgs& args, const KernelArg& arg) {
    args.push_back(arg);
}

void Program::append(KernelArgs& args, const KernelArgs& more) {
    args.insert(args.end(), more.begin(), more.end());
}

void Program::append(KernelArgs& args, double value) const {
    args.push_back(device.isDouble(Scalar::Real) ? KernelArg::ofValue(value)
                                                 : KernelArg::ofValue(static_cast<float>(value)));
}

void Program::launchPacked(const std::string& kernel, size_t threads, const KernelArgs& args) {
    auto& compiled = kernels[kernel];
    if (!compiled) {
        Defines all = constantDefines();
        device.layout().define(all);
        all.insert(defines.begin(), defines.end());
        compiled = device.module(assembleProgram(file, device.backend().dialect(), all)).createKernel(kernel);
    }
    const int block = device.layout().block;
    device.submit(kernel, compiled.get(), [&] { compiled->launch((threads + block - 1) / block, block, args); });
}

int Program::itemsPerLaunch(const Workload& work) const {
    const double budget = device.isDouble(Scalar::Real) ? MaxLaunchCost / 2 : MaxLaunchCost;
    const double items = std::min(static_cast<double>(work.numItems), budget / std::max(work.cost, 1.0));
    // In whole warps, so that the atoms that search together, and with them the order of sums, are always the same.
    const int warp = device.layout().warp;
    return warp * static_cast<int>(std::ceil(items / warp));
}

void Program::launchInParts(const std::string& kernel, const Workload& work, KernelArgs args) {
    const int part = itemsPerLaunch(work);
    for (int first = 0; first < work.numItems; first += part) {
        const int count = std::min(part, work.numItems - first);
        args[0] = KernelArg::ofValue(first);
        args[1] = KernelArg::ofValue(first + count);
        launchPacked(kernel, static_cast<size_t>((count - 1) / work.itemsPerGroup + 1) * work.numLanes, args);
    }
}

ResultPrograms::ResultPrograms(Device& device, std::string file, Defines defines)
    : device(device), file(std::move(file)), defines(std::move(defines)) {}

Program& ResultPrograms::operator[](Outputs wanted) {
    if (programs.count(wanted.index()) == 0) {
        wanted.define(defines);
        programs.try_emplace(wanted.index(), device, file, defines);
    }
    return programs.at(wanted.index());
}

} // namespace OpenMMPolar
