#include "openmmapi/src/electrostatics/model/MultipoleControls.h"

namespace OpenMMPolar {

std::vector<MultipoleSite> scaleSites(std::vector<MultipoleSite> sites, const MultipoleControls& controls) {
    for (MultipoleSite& site : sites) {
        const double factor = controls.momentFactors[site.momentGroup];
        site.charge *= factor;
        site.dipole *= factor;
        for (double& component : site.quadrupole)
            component *= factor;
        site.polarizability *= controls.polarizabilityFactors[site.polarizabilityGroup];
    }
    return sites;
}

} // namespace OpenMMPolar
