// Real device faults for the tests, which load this library through ctypes. It is built once for each GPU platform.
#include "OpenMMPolar.h"
#include "openmm/Context.h"
#include "openmm/HarmonicBondForce.h"
#include "openmm/VerletIntegrator.h"
#include "openmm/common/ContextSelector.h"
#include "openmm/internal/ContextImpl.h"
#include "openmm/internal/ForceImpl.h"
#include <iostream>

#ifdef INJECT_ON_CUDA
#include "CudaContext.h"
using GpuPlatform = OpenMM::CudaPlatform;
#else
#include "OpenCLContext.h"
using GpuPlatform = OpenMM::OpenCLPlatform;
#endif

using namespace OpenMM;

namespace {

/** Only a ForceImpl may look inside a Context. */
class Insider : public ForceImpl {
public:
    ComputeContext& deviceOf(Context& context) const {
        return *static_cast<GpuPlatform::PlatformData*>(getContextImpl(context).getPlatformData())->contexts[0];
    }
    void initialize(ContextImpl& /*context*/) override {}
    const Force& getOwner() const override { throw OpenMMException("an Insider has no Force"); }
    double calcForcesAndEnergy(ContextImpl& /*context*/, bool /*forces*/, bool /*energy*/, int /*groups*/) override {
        return 0.0;
    }
    std::map<std::string, double> getDefaultParameters() override { return {}; }
    std::vector<std::string> getKernelNames() override { return {}; }
};

const char* const FaultSource = R"(
KERNEL void fault(GLOBAL int* array, int turns) {
    float x = GLOBAL_ID;
    for (int turn = 0; turn < turns; turn++)
        x = x * x * 1e-9f + 1;
    array[((mm_long)1 << 40) + (int)x] = 1;
})";

} // namespace

/** Enqueues a kernel that writes to a bad address, after a delay of some turns of about 5 ns. */
extern "C" void injectFault(Context* context, int turns) {
    ComputeContext& device = Insider().deviceOf(*context);
    const ContextSelector selector(device);
    const ComputeKernel kernel = device.compileProgram(FaultSource)->createKernel("fault");
    kernel->addArg(device.getAtomIndexArray());
    kernel->addArg(turns);
    kernel->execute(1);
}

/** Makes the first kernel that follows OpenMM's table of atoms write to a bad address. */
extern "C" void corruptAtomIndex(Context* context) {
    ComputeContext& device = Insider().deviceOf(*context);
    const ContextSelector selector(device);
    device.getAtomIndexArray().upload(std::vector<int>(device.getAtomIndexArray().getSize(), 2000000000));
}

/** What a C++ program does. Returns whether the fault arrived as an exception; aborts if teardown is unsafe. */
extern "C" bool survivesFaultWithGuard() {
    System system;
    auto* bond = new HarmonicBondForce;
    auto* multipoles = new OpenMMPolar::PolarizableMultipoleForce;
    system.addForce(bond);
    system.addForce(multipoles);
    bond->addBond(0, 1, 0.3, 1000.0);
    for (double charge : {0.5, -0.5}) {
        system.addParticle(10.0);
        multipoles->addMultipole(charge, std::vector<double>(3), std::vector<double>(9),
                                 OpenMMPolar::PolarizableMultipoleForce::NoAxisType, -1, -1, -1, 0.39, 0.3, 1e-3);
    }
    try {
        VerletIntegrator integrator(0.001);
        Context context(system, integrator, Platform::getPlatformByName(INJECTED_PLATFORM));
        const OpenMMPolar::TeardownGuard guard(context);
        context.setPositions({{0.0, 0.0, 0.0}, {0.3, 0.0, 0.0}});
        integrator.step(3);
        injectFault(&context, 0);
        context.getState(State::Positions);
    } catch (const std::exception& error) {
        std::cout << error.what() << '\n';
        return true;
    }
    return false;
}
