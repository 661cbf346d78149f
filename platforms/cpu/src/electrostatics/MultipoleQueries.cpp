// What a solved MultipoleEngine can tell, beside energy, forces and virial.
#include "electrostatics/MultipoleEngine.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

using namespace Scalar;

Vector MultipoleEngine::permanentDipole() const {
    return team.sum<Vector>("sumDipoles", sites.size(),
                            [&](Vector& sum, int site) { sum += sites.dipoleAboutOrigin(site, sites.moments[site]); });
}

Vec3 MultipoleEngine::computeSystemDipole() const {
    return toVec3(std::accumulate(dipoles.front().begin(), dipoles.front().end(), permanentDipole()));
}

void MultipoleEngine::getDipoles(std::vector<Vec3>& permanent, std::vector<Vec3>& induced) const {
    permanent.resize(sites.size());
    induced.resize(sites.size());
    for (int site = 0; site < sites.size(); site++) {
        permanent[sites.order.particleOf(site)] = toVec3(sites.moments[site].dipole);
        induced[sites.order.particleOf(site)] = toVec3(dipoles.front()[site]);
    }
}

std::vector<double> MultipoleEngine::computePotential(const std::vector<Vec3>& points) const {
    std::vector<double> potential(points.size());
    const Structure& structure = *sites.structure;
    team.run("potential", static_cast<int>(points.size()), 1, [&](int point, int /*end*/, int /*thread*/) {
        // q/r + d.r/r^3 + 3 r.Qr/r^5, with r from the site to the point
        double sum = 0.0;
        for (int site = 0; site < sites.size(); site++) {
            const Multipole& m = sites.moments[site];
            const Vector r = -displacement(structure, points[point], structure.positions[sites.order.particleOf(site)]);
            const double inverse2 = 1 / dot(r, r), ofQuadrupole = 3 * dot(r, apply(m.quadrupole, r)) * inverse2;
            sum += (m.charge + (dot(m.dipole + dipoles.front()[site], r) + ofQuadrupole) * inverse2) * sqrt(inverse2);
        }
        potential[point] = CoulombConstant * sum;
    });
    return potential;
}

EnergyComponents MultipoleEngine::computeEnergyComponents() {
    const double total = computeEnergy();
    SiteSums unpolarized;
    interactions.computeSums(sites.moments, Sets(1, Vectors(sites.size())), true, unpolarized);
    EnergyComponents parts;
    parts.permanent = 0.5 * CoulombConstant * team.sum<double>("sumEnergy", sites.size(), [&](double& sum, int site) {
        sum += energyIn(unpolarized.sums[site].potential, sites.moments[site]);
    });
    parts.external = -CoulombConstant * dot(sites.field, permanentDipole());
    const auto isZero = [](const Vector& dipole) { return dot(dipole, dipole) == 0.0; };
    if (!std::all_of(dipoles.front().begin(), dipoles.front().end(), isZero) ||
        !std::all_of(dipoles.back().begin(), dipoles.back().end(), isZero))
        parts.polarization = total - parts.permanent - parts.external;
    return parts;
}

std::vector<Vec3> MultipoleEngine::computeField(const std::vector<int>& particles,
                                                const std::vector<int>& excludedSources) {
    Moments sources = sites.moments;
    Sets induced = {dipoles.front()}, fields(1, Vectors(sites.size()));
    for (const int particle : excludedSources) {
        sources[sites.order.siteOf(particle)] = {};
        induced[0][sites.order.siteOf(particle)] = {};
    }
    interactions.computeFields(sources, induced, false, fields);
    std::vector<Vec3> result;
    for (const int particle : particles)
        result.push_back(toVec3(fields[0][sites.order.siteOf(particle)] * CoulombConstant) + sites.controls.field);
    return result;
}

std::vector<double> MultipoleEngine::computeDerivatives() {
    if (derivatives)
        return *derivatives;
    requireSums(false);
    // Under Mutual polarization dU/d(alpha) = -f_d.f_p/2, for the whole field f = E + T mu. That is (mu + r)/alpha,
    // and takes a pass only if a parameter has scaled a polarizability to nothing.
    const auto isOff = [](double factor) { return factor < 1e-20; };
    const std::vector<double>& factors = sites.controls.polarizabilityFactors;
    Sets fields;
    if (isMutual && std::any_of(factors.begin(), factors.end(), isOff)) {
        reshape(fields, dipoles.size(), sites.size());
        interactions.computeFields(sites.moments, dipoles, false, fields);
    }
    const auto wholeField = [&](size_t set, int site) {
        return fields.empty() ? (dipoles[set][site] + solver.residuals[set][site]) * (1 / sites.polarizabilities[site])
                              : fields[set][site] + sites.field;
    };
    const auto byPolarizability = [&](int site) {
        return isMutual ? -0.5 * dot(wholeField(0, site), wholeField(dipoles.size() - 1, site))
                        : series.byPolarizability(site);
    };

    std::vector<double> values;
    for (const Slopes& slopes : sites.controls.slopes) {
        const Vector fieldSlope = toVector(slopes.field / CoulombConstant);
        values.push_back(CoulombConstant * team.sum<double>("derivatives", sites.size(), [&](double& sum, int site) {
            const MultipoleSite& parameters = sites.parametersOf(site);
            sum -= dot(fieldSlope, sites.dipoleAboutOrigin(site, sites.moments[site]) + meanOfSets(dipoles, site));
            // The energy is quadratic in the moments, so a factor's derivative is the energy of the unscaled ones.
            if (const double slope = slopes.momentFactors[parameters.momentGroup]; slope != 0.0) {
                const Multipole m = sites.unscaledMoments(site);
                sum += slope *
                       (energyIn(results.sums[site].potential, m) - dot(sites.field, sites.dipoleAboutOrigin(site, m)));
            }
            const double slope =
                slopes.polarizabilityFactors[parameters.polarizabilityGroup] * parameters.polarizability;
            if (slope != 0.0)
                sum += slope * byPolarizability(site);
        }));
    }
    derivatives = values;
    return values;
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
