#include "electrostatics/ParameterDerivatives.h"
#include "electrostatics/LocalFrames.h"
#include "openmmapi/src/core/Constants.h"
#include <algorithm>

namespace OpenMMPolar::Reference {

namespace {

/** The sites whose factor of one kind changes along any of the slopes. */
Selection findVarying(const MultipoleModel& model, const std::vector<Slopes>& slopes, int MultipoleSite::*group,
                      std::vector<double> Slopes::*factors) {
    Selection varying;
    for (const MultipoleSite& site : model.sites)
        varying.push_back(std::any_of(slopes.begin(), slopes.end(),
                                      [&](const Slopes& slope) { return (slope.*factors)[site.*group] != 0.0; }));
    return varying;
}

bool isEmpty(const Selection& selection) {
    return std::find(selection.begin(), selection.end(), true) == selection.end();
}

/**
 * dU/d(alpha) = -(1/2) sum over l and n of w_(l+n) f_d(l).f_p(n), where f(n) is the field that induces order n. Mutual
 * has a single order of weight 1, whose field is E + T mu.
 */
std::vector<double> byPolarizabilities(const Electrostatics& electrostatics, const Solution& solution,
                                       const Selection& targets) {
    std::vector<double> derivatives(targets.size());
    if (isEmpty(targets))
        return derivatives;
    const std::vector<Multipole> noMoments(targets.size());
    const std::vector<double> weights = orderWeightsOf(electrostatics.getModel());
    std::vector<Sets> fields = {electrostatics.getFixedFields()};
    if (electrostatics.getModel().polarization == PolarizableMultipoleForce::Mutual)
        addScaled(fields[0], 1.0, electrostatics.fieldsAt(targets, noMoments, solution.induced.dipoles));
    for (size_t n = 0; n + 1 < weights.size(); n++)
        fields.push_back(electrostatics.fieldsAt(targets, noMoments, solution.orders[n]));

    for (size_t i = 0; i < targets.size(); i++)
        for (size_t l = 0; targets[i] && l < weights.size(); l++)
            for (size_t n = 0; l + n < weights.size(); n++)
                derivatives[i] -= 0.5 * weights[l + n] * fields[l][SetD][i].dot(fields[n][SetP][i]);
    return derivatives;
}

/** The energy is quadratic in the moments, so a factor's derivative is the energy of the unscaled ones in place. */
std::vector<double> byMomentFactors(const MultipoleModel& unscaled, const Electrostatics& electrostatics,
                                    const Solution& solution, const Selection& targets) {
    if (isEmpty(targets))
        return std::vector<double>(targets.size());
    return electrostatics.testEnergies(targets, rotateMoments(unscaled, electrostatics.getStructure()),
                                       solution.induced.dipoles);
}

} // namespace

std::vector<double> computeParameterDerivatives(const MultipoleModel& unscaled, const std::vector<Slopes>& slopes,
                                                const Electrostatics& electrostatics, const Solution& solution) {
    const std::vector<double> byMoments =
        byMomentFactors(unscaled, electrostatics, solution,
                        findVarying(unscaled, slopes, &MultipoleSite::momentGroup, &Slopes::momentFactors));
    const std::vector<double> byAlpha = byPolarizabilities(
        electrostatics, solution,
        findVarying(unscaled, slopes, &MultipoleSite::polarizabilityGroup, &Slopes::polarizabilityFactors));
    // The field acts on both sets, so its derivative holds their mean.
    const Sets& dipoles = solution.induced.dipoles;
    const Vec3 byField = -(electrostatics.permanentDipole() + (sum(dipoles[SetD]) + sum(dipoles[SetP])) * 0.5);

    std::vector<double> derivatives;
    for (const Slopes& slope : slopes) {
        double total = 0.0;
        for (size_t i = 0; i < unscaled.sites.size(); i++) {
            const MultipoleSite& site = unscaled.sites[i];
            total += slope.momentFactors[site.momentGroup] * byMoments[i] +
                     slope.polarizabilityFactors[site.polarizabilityGroup] * site.polarizability * byAlpha[i];
        }
        derivatives.push_back(CoulombConstant * total + slope.field.dot(byField));
    }
    return derivatives;
}

} // namespace OpenMMPolar::Reference
