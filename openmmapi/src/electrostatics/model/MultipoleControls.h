#ifndef OPENMMPOLAR_MULTIPOLECONTROLS_H_
#define OPENMMPOLAR_MULTIPOLECONTROLS_H_

#include "openmm/Vec3.h"
#include "openmmapi/src/electrostatics/model/MultipoleModel.h"
#include <vector>

namespace OpenMMPolar {

/** The derivative of each control by one global parameter. The vectors are as long as the controls'. */
struct Slopes {
    std::vector<double> momentFactors, polarizabilityFactors;
    OpenMM::Vec3 field;

    bool operator==(const Slopes& other) const {
        return momentFactors == other.momentFactors && polarizabilityFactors == other.polarizabilityFactors &&
               field == other.field;
    }
    bool operator!=(const Slopes& other) const { return !(*this == other); }
};

/** What the Context's global parameters make of a MultipoleModel at one moment. Every number is finite. */
struct MultipoleControls {
    /// Multiplies the charge, dipole and quadrupole of each moment group. Entry 0 is 1, except in a probe.
    std::vector<double> momentFactors{1.0};
    /// Multiplies the polarizability of each polarizability group. None is negative, and entry 0 is 1.
    std::vector<double> polarizabilityFactors{1.0};
    /// The uniform external field, in kJ/mol/nm/e. It is zero without MultipoleModel::hasField, except in a probe.
    OpenMM::Vec3 field;
    /// Marks a solve that measures the response to a field, and has nothing to do with the trajectory. It starts cold.
    bool isProbe = false;
    /// One entry for each of MultipoleModel::derivativeNames.
    std::vector<Slopes> slopes;

    bool operator==(const MultipoleControls& other) const {
        return momentFactors == other.momentFactors && polarizabilityFactors == other.polarizabilityFactors &&
               field == other.field && isProbe == other.isProbe && slopes == other.slopes;
    }
    bool operator!=(const MultipoleControls& other) const { return !(*this == other); }
};

/** The sites with their moments and polarizabilities multiplied by their groups' factors. */
std::vector<MultipoleSite> scaleSites(std::vector<MultipoleSite> sites, const MultipoleControls& controls);

} // namespace OpenMMPolar

#endif
