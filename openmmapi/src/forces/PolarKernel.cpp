#include "openmmapi/src/forces/PolarKernel.h"
#include "openmmapi/src/core/HostResults.h"

namespace OpenMMPolar {

void PolarKernel::addDerivative(OpenMM::ContextImpl& context, const std::string& name, double value) {
    addParameterDerivative(context, name, value);
}

} // namespace OpenMMPolar
