#include "solver/DiisSolver.h"
#include <algorithm>

namespace OpenMMPolar {

namespace {

/// Each block adds up the dot products of all the others, so their number is bounded.
constexpr int MaxBlocks = 512;
constexpr size_t NumProducts = 4 + 2 * MaxDirections;

} // namespace

DiisSolver::DiisSolver(Device& device, InducedDipoles& induced, PairLists& lists, DeviceArray& controls,
                       DeviceArray& status, const Defines& defines)
    : device(device), induced(induced), controls(controls), status(status),
      blocksPerSet(std::min(MaxBlocks / induced.numSets, (device.numAtoms() - 1) / device.layout().block + 1)),
      program(device, "solver/diis.cc", defines), preconditioner(device, lists, induced, status, defines),
      packedResiduals(device, "packedResiduals", Types::dipoleSource(true), induced.numVectors()),
      pastDirections(device, "pastDirections", Types::Real4, MaxDirections * induced.numVectors()),
      pastChanges(device, "pastChanges", Types::Real4, MaxDirections * induced.numVectors()),
      blockProducts(device, "blockProducts", Types::Real, NumProducts * MaxBlocks),
      inverseNorms(device, "inverseNorms", Types::Real, size_t{MaxDirections} * induced.numSets) {}

void DiisSolver::enqueueResumption(double margin) {
    program.launch("resumeSolve", 1, named("margin", margin), status);
}

void DiisSolver::enqueueUpdate(int pass, const Passes& enqueued) {
    const KernelArgs next = kernelArgs(named("hasFine", enqueued.hasFine(pass + 1) ? 1 : 0),
                                       named("hasCoarse", enqueued.hasCoarse(pass + 1) ? 1 : 0));
    const size_t threads = static_cast<size_t>(induced.numSets) * blocksPerSet * device.layout().block;
    const KernelArgs state =
        kernelArgs(device.numAtomsArg(), induced.dipoles, induced.residuals, packedResiduals,
                   named("direction", induced.sources), pastDirections, pastChanges, blockProducts, status);
    const KernelArgs field = kernelArgs(induced.fieldArgs(), induced.polarizabilities);
    if (pass == 0) {
        program.launch("measureGuess", threads, state, field, controls);
        program.launch("judgeGuess", 1, named("blocksPerSet", blocksPerSet), blockProducts, next, status);
    } else {
        program.launch("measureDirection", threads, state, field, named("pass", pass));
        program.launch("mixDirections", threads, state, inverseNorms, next, named("pass", pass));
    }
}

} // namespace OpenMMPolar
