#ifndef OPENMMPOLAR_BAROSTATCHECK_H_
#define OPENMMPOLAR_BAROSTATCHECK_H_

#include "openmm/internal/ContextImpl.h"
#include "openmmapi/src/electrostatics/model/MultipoleControls.h"

namespace OpenMMPolar {

/**
 * A molecule of charge Q at R has the energy -Q field.R. A barostat that scales R would count the change as volume
 * work, which depends on the image that the molecule has drifted to. This refuses that combination.
 */
class BarostatCheck {
public:
    /** Throws if a barostat scales an axis along which the field acts on a charged molecule. */
    void check(OpenMM::ContextImpl& context, const std::vector<MultipoleSite>& sites,
               const MultipoleControls& controls);

private:
    std::vector<double> neutralFactors; ///< moment factors at which every molecule is neutral
};

} // namespace OpenMMPolar

#endif
