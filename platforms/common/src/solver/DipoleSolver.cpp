#include "solver/DipoleSolver.h"
#include "openmmapi/src/core/Constants.h"
#include <algorithm>
#include <cmath>

namespace OpenMMPolar {

namespace {

/** Mutual polarization, by preconditioned DIIS (kernels/solver.cc). */
class DiisSolver : public DipoleSolver {
public:
    DiisSolver(Device& device, MultipoleSites& sites, RealSpace& realSpace, Results& results, int numSets,
               const Defines& defines)
        : device(device), sites(sites), realSpace(realSpace), results(results),
          blocksPerSet(std::min(MaxBlocks / numSets, (device.numAtoms() - 1) / device.layout().block + 1)),
          threads(static_cast<size_t>(numSets) * blocksPerSet * device.layout().block),
          program(device, "solver/diis.cc", defines),
          packedResiduals(device, "packedResiduals", Scalar::Int, 2, vectors(numSets, 1)),
          halfway(device, "halfway", Scalar::Int, 2, vectors(numSets, 1)),
          pastDirections(device, "pastDirections", Scalar::Real, 4, vectors(numSets, MaxDirections)),
          pastChanges(device, "pastChanges", Scalar::Real, 4, vectors(numSets, MaxDirections)),
          blockProducts(device, "blockProducts", Scalar::Real, NumProducts, MaxBlocks),
          inverseNorms(device, "inverseNorms", Scalar::Real, numSets, MaxDirections) {}

    void upload(const MultipoleModel& model) override {
        target2 = device.numAtoms() * std::pow(model.targetResidual / ResidualDebyePerENm, 2);
    }

    void enqueueSources(int pass) override {
        realSpace.enqueueNearField(packedResiduals, PreconditionerWeight, halfway, pass);
        realSpace.enqueueNearField(halfway, 1.0, sites.sources, pass);
    }

    void enqueueUpdate(int pass) override {
        const KernelArgs state =
            program.pack(device.numAtoms(), sites.dipoles, sites.residuals, packedResiduals, sites.sources,
                         pastDirections, pastChanges, blockProducts, results.status);
        const KernelArgs field = program.pack(sites.realField, sites.reciprocalField, sites.polarities);
        if (pass == 0) {
            program.launch("measureGuess", threads, state, field, sites.parameters.controls);
            program.launch("judgeGuess", 1, blocksPerSet, blockProducts, target2, results.status);
        } else {
            program.launch("measureDirection", threads, state, field, pass);
            program.launch("mixDirections", threads, state, inverseNorms, target2, pass);
        }
    }

private:
    /// Each block adds up the dot products of all the others, so their number is bounded.
    static constexpr int MaxBlocks = 512;
    static constexpr int NumProducts = 4 + 2 * MaxDirections;

    size_t vectors(size_t numSets, size_t count) const { return count * numSets * device.numAtoms(); }

    Device& device;
    MultipoleSites& sites;
    RealSpace& realSpace;
    Results& results;
    int blocksPerSet;
    size_t threads;
    double target2 = 0.0; ///< (e nm)^2
    Program program;
    DeviceArray packedResiduals, halfway, pastDirections, pastChanges, blockProducts, inverseNorms;
};

/** Direct and Extrapolated polarization (kernels/perturbation.cc). */
class PerturbationSolver : public DipoleSolver {
public:
    PerturbationSolver(Device& device, MultipoleSites& sites, Results& results, bool isExtrapolated,
                       const Defines& defines)
        : device(device), sites(sites), results(results), isExtrapolated(isExtrapolated),
          program(device, "solver/perturbation.cc", defines),
          orderHessians(device, "orderHessians", Scalar::Real, 8, 0) {}

    void upload(const MultipoleModel& /*model*/) override {
        orderHessians.resize((sites.numOrders() - 1) * numVectors());
    }

    void enqueueUpdate(int pass) override {
        program.launch("addOrder", numVectors(), device.numAtoms(), pass, sites.numOrders(), sites.orderWeights,
                       sites.realField, sites.reciprocalField, sites.realHessians, sites.reciprocalHessians,
                       sites.polarities, sites.parameters.controls, sites.dipoles, sites.sources, sites.orderFields,
                       orderHessians, results.status);
    }

    void enqueueForces() override {
        if (isExtrapolated)
            program.launch("computeOrderForces", device.numAtoms(), device.numAtoms(), sites.numOrders(),
                           sites.orderWeights, sites.orderFields, orderHessians, sites.polarities, sites.orderForces);
    }

private:
    size_t numVectors() const { return 2 * static_cast<size_t>(device.numAtoms()); }

    Device& device;
    MultipoleSites& sites;
    Results& results;
    bool isExtrapolated;
    Program program;
    DeviceArray orderHessians;
};

} // namespace

std::unique_ptr<DipoleSolver> DipoleSolver::create(Device& device, MultipoleSites& sites, RealSpace& realSpace,
                                                   Results& results, const MultipoleVariant& variant,
                                                   const Defines& defines) {
    if (!variant.solves())
        return nullptr;
    if (variant.mutual)
        return std::make_unique<DiisSolver>(device, sites, realSpace, results, variant.numSets, defines);
    return std::make_unique<PerturbationSolver>(device, sites, results, variant.extrapolated, defines);
}

} // namespace OpenMMPolar
