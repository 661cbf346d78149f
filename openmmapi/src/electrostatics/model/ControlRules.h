#ifndef OPENMMPOLAR_CONTROLRULES_H_
#define OPENMMPOLAR_CONTROLRULES_H_

#include "openmm/internal/ContextImpl.h"
#include "openmmapi/src/core/GlobalParameters.h"
#include "openmmapi/src/electrostatics/model/MultipoleControls.h"
#include "openmmapi/src/electrostatics/model/MultipoleModel.h"
#include <array>
#include <string>
#include <vector>

namespace OpenMMPolar {

/** Checks the force's global parameters, and throws OpenMMException on bad input. */
GlobalParameters readGlobalParameters(const PolarizableMultipoleForce& force);

/** How a force's global parameters make its MultipoleControls. */
class ControlRules {
public:
    ControlRules() = default;
    /** Checks the force's global parameters, scalings and field, and throws OpenMMException on bad input. */
    explicit ControlRules(const PolarizableMultipoleForce& force);

    /** Sets the groups, hasField and derivativeNames of a model whose sites are those of the same force. */
    void fillIn(MultipoleModel& model) const;
    /** The controls at the Context's parameters. Throws if a value is unusable. */
    MultipoleControls evaluate(const OpenMM::ContextImpl& context) const;

private:
    /** Indices of parameters, sorted, whose values are multiplied. */
    using Product = std::vector<int>;

    /** The particles, grouped by the product that scales one of their properties. */
    struct Grouping {
        Grouping() = default;
        explicit Grouping(std::vector<Product> productOfParticle);

        std::vector<Product> products{Product()};
        std::vector<int> groupOfParticle; ///< empty if the force has no scaling
    };

    int findParameter(const Validator& validator, const std::string& name) const;
    void readScalings(const PolarizableMultipoleForce& force);
    std::vector<double> readValues(const OpenMM::ContextImpl& context) const;

    GlobalParameters parameters{MultipoleForceName};
    Grouping moments, polarizabilities;
    std::array<int, 3> field = {-1, -1, -1}; ///< -1 for a component that is zero
};

} // namespace OpenMMPolar

#endif
