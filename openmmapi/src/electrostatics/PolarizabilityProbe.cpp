#include "openmmapi/src/electrostatics/PolarizabilityProbe.h"
#include "openmmapi/src/core/Constants.h"
#include <algorithm>
#include <numeric>
#include <utility>

using OpenMM::Vec3;

namespace OpenMMPolar {

namespace {

/**
 * The field over k, in e/nm^2, that gives the most polarizable site a Debye. The solver's target is in Debye, so it
 * then becomes a relative error.
 */
double chooseStrength(const std::vector<MultipoleSite>& sites) {
    double largest = 1e-5; // nm^3. The floor keeps the field within the range of fixed-point sums.
    for (const MultipoleSite& site : sites)
        largest = std::max(largest, site.polarizability);
    return 1.0 / (ResidualDebyePerENm * largest);
}

} // namespace

Matrix3 PolarizabilityProbe::measure(OpenMM::ContextImpl& context, CalcPolarizableMultipoleForceKernel& kernel,
                                     const std::vector<MultipoleSite>& sites, MultipoleControls controls) {
    Structure structure(context, true);
    if (last && last->structure == structure && last->polarizabilityFactors == controls.polarizabilityFactors)
        return last->tensor;

    // The dipoles are linear in the field, so without the permanent moments they are the response itself.
    const double strength = chooseStrength(scaleSites(sites, controls));
    std::fill(controls.momentFactors.begin(), controls.momentFactors.end(), 0.0);
    controls.isProbe = true;
    Matrix3 tensor;
    std::vector<Vec3> permanent, induced;
    for (int column = 0; column < 3; column++) {
        controls.field = Vec3();
        controls.field[column] = CoulombConstant * strength;
        kernel.setControls(controls);
        kernel.getDipoles(context, permanent, induced);
        const Vec3 response = std::accumulate(induced.begin(), induced.end(), Vec3()) / strength;
        for (int row = 0; row < 3; row++)
            tensor[row][column] = response[row];
    }
    last = {std::move(structure), std::move(controls.polarizabilityFactors), tensor};
    return tensor;
}

} // namespace OpenMMPolar
