#include "openmmapi/src/electrostatics/BarostatCheck.h"
#include "openmm/MonteCarloAnisotropicBarostat.h"
#include "openmm/MonteCarloBarostat.h"
#include "openmm/MonteCarloFlexibleBarostat.h"
#include "openmm/MonteCarloMembraneBarostat.h"
#include "openmm/RPMDMonteCarloBarostat.h"
#include "openmmapi/src/core/Validation.h"
#include <cmath>
#include <typeinfo>

namespace OpenMMPolar {

using namespace OpenMM;

namespace {

/// In e. Less than this is rounding in a parameter file.
constexpr double LeastCharge = 1e-3;

template <class Barostat>
const Barostat* asActive(const Force& force) {
    const auto* barostat = dynamic_cast<const Barostat*>(&force);
    return barostat != nullptr && barostat->getFrequency() > 0 ? barostat : nullptr;
}

/** Whether the force is a barostat that moves molecules along the field. */
bool scalesAlong(const Force& force, const Vec3& field) {
    const bool x = field[0] != 0.0, y = field[1] != 0.0, z = field[2] != 0.0;
    if (const auto* barostat = asActive<MonteCarloAnisotropicBarostat>(force))
        return (x && barostat->getScaleX()) || (y && barostat->getScaleY()) || (z && barostat->getScaleZ());
    if (const auto* barostat = asActive<MonteCarloMembraneBarostat>(force))
        return x || y || barostat->getZMode() != MonteCarloMembraneBarostat::ZFixed;
    // This class is in a library that the plugin does not link.
    if (std::string_view(typeid(force).name()).find("RPMDMonteCarloBarostat") != std::string_view::npos)
        return static_cast<const RPMDMonteCarloBarostat&>(force).getFrequency() > 0;
    return asActive<MonteCarloBarostat>(force) != nullptr || asActive<MonteCarloFlexibleBarostat>(force) != nullptr;
}

const Force* findBarostat(const System& system, const Vec3& field) {
    for (int i = 0; i < system.getNumForces(); i++)
        if (scalesAlong(system.getForce(i), field))
            return &system.getForce(i);
    return nullptr;
}

} // namespace

void BarostatCheck::check(ContextImpl& context, const std::vector<MultipoleSite>& sites,
                          const MultipoleControls& controls) {
    if (controls.field == Vec3() || controls.momentFactors == neutralFactors)
        return;
    const Force* barostat = findBarostat(context.getSystem(), controls.field);
    if (barostat == nullptr)
        return;
    for (const std::vector<int>& molecule : context.getMolecules()) {
        double charge = 0.0;
        for (const int particle : molecule)
            charge += sites[particle].charge * controls.momentFactors[sites[particle].momentGroup];
        if (std::abs(charge) > LeastCharge)
            Validator(MultipoleForceName)
                .fail("the external field acts on the molecule of particle ", molecule.front(),
                      ", which has a charge of ", charge, " e, and ", barostat->getName(),
                      " would count that work as volume work. Run at constant volume, or use a barostat that does not "
                      "scale along the field.");
    }
    neutralFactors = controls.momentFactors;
}

} // namespace OpenMMPolar
