#ifndef OPENMMPOLAR_POLARIZABILITYPROBE_H_
#define OPENMMPOLAR_POLARIZABILITYPROBE_H_

#include "openmmapi/src/core/Failures.h"
#include "openmmapi/src/core/Geometry.h"
#include "openmmapi/src/electrostatics/CalcPolarizableMultipoleForceKernel.h"
#include <optional>

namespace OpenMMPolar {

/** Measures a model's polarizability tensor through any platform's kernel, and remembers the last one. */
class PolarizabilityProbe {
public:
    /** The tensor in nm^3, for the model with these sites under these controls. Changes the kernel's controls. */
    Matrix3 measure(OpenMM::ContextImpl& context, CalcPolarizableMultipoleForceKernel& kernel,
                    const std::vector<MultipoleSite>& sites, MultipoleControls controls);

private:
    struct Measurement {
        Structure structure;
        std::vector<double> polarizabilityFactors;
        Matrix3 tensor;
    };
    std::optional<Measurement> last;
};

} // namespace OpenMMPolar

#endif
