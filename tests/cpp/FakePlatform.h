#ifndef OPENMMPOLAR_TESTS_FAKEPLATFORM_H_
#define OPENMMPOLAR_TESTS_FAKEPLATFORM_H_

#include "ReferencePlatform.h"
#include "openmm/KernelFactory.h"
#include "openmmapi/src/vdw/CalcBufferedVdwForceKernel.h"
#include <functional>

/** What the kernels of a FakePlatform do, and what has been asked of them. */
struct FakeDevice {
    bool works = true;
    std::function<void()> onSetModel = [] {};
    std::function<void(OpenMM::ContextImpl&)> onExecute = [](OpenMM::ContextImpl&) {};
    int liveKernels = 0, probes = 0, profilingContexts = 0;
};

/** Reference with a stand-in for the van der Waals kernel, whose energy is lambda. */
class FakePlatform : public OpenMM::ReferencePlatform {
public:
    FakePlatform() { registerKernelFactory(Kernel::Name(), new Factory(device)); }

    FakeDevice device;

private:
    class Kernel : public OpenMMPolar::CalcBufferedVdwForceKernel {
    public:
        Kernel(const Platform& platform, FakeDevice& device)
            : CalcBufferedVdwForceKernel(Name(), platform), device(device) {
            device.liveKernels++;
        }
        ~Kernel() override { device.liveKernels--; }
        void setModel(const OpenMMPolar::VdwModel& /*model*/) override { device.onSetModel(); }
        double execute(OpenMM::ContextImpl& context, bool /*forces*/, bool /*energy*/, double lambda) override {
            device.onExecute(context);
            return lambda;
        }
        std::array<OpenMM::Vec3, 3> getVirial(OpenMM::ContextImpl& /*context*/, double /*lambda*/) override {
            return {};
        }
        double getEnergy(OpenMM::ContextImpl& /*context*/, double lambda) override { return lambda; }
        double getLambdaDerivative(OpenMM::ContextImpl& /*context*/, double /*lambda*/) override { return 1.0; }
        OpenMMPolar::DeviceReport getDeviceReport() override { return {"fake", "", "", 1000, 10, {{"pairs", 2, 3.0}}}; }
        void setProfiling(bool enabled) override { device.profilingContexts += enabled ? 1 : -1; }
        bool probeDevice() noexcept override {
            device.probes++;
            return device.works;
        }

    private:
        FakeDevice& device;
    };

    struct Factory : OpenMM::KernelFactory {
        explicit Factory(FakeDevice& device) : device(device) {}
        OpenMM::KernelImpl* createKernelImpl(std::string /*name*/, const Platform& platform,
                                             OpenMM::ContextImpl& /*context*/) const override {
            return new Kernel(platform, device);
        }
        FakeDevice& device;
    };
};

#endif
