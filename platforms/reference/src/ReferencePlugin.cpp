#include "electrostatics/MultipoleKernel.h"
#include "openmm/KernelFactory.h"
#include "openmm/reference/ReferencePlatform.h"
#include "pairs/VdwKernel.h"

namespace OpenMMPolar::Reference {

namespace {

template <typename Kernel>
class Factory : public OpenMM::KernelFactory {
public:
    OpenMM::KernelImpl* createKernelImpl(std::string name, const OpenMM::Platform& platform,
                                         OpenMM::ContextImpl& /*context*/) const override {
        return new Kernel(name, platform);
    }
};

/** Leaves a kernel that the platform already has in place, since that one is the faster. */
template <typename Kernel>
void offerKernel(OpenMM::Platform& platform) {
    if (!platform.supportsKernels({Kernel::Name()}))
        platform.registerKernelFactory(Kernel::Name(), new Factory<Kernel>()); // the platform owns it
}

} // namespace

} // namespace OpenMMPolar::Reference

extern "C" void registerPlatforms() {}

extern "C" void registerKernelFactories() {
    using namespace OpenMMPolar::Reference;
    for (int i = 0; i < OpenMM::Platform::getNumPlatforms(); i++) {
        OpenMM::Platform& platform = OpenMM::Platform::getPlatform(i);
        if (dynamic_cast<OpenMM::ReferencePlatform*>(&platform) != nullptr) {
            offerKernel<MultipoleKernel>(platform);
            offerKernel<VdwKernel>(platform);
        }
    }
}
