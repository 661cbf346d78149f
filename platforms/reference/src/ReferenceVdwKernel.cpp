#include "ReferenceVdwKernel.h"
#include "ReferenceNeighbors.h"
#include "openmmpolar/internal/Constants.h"
#include <algorithm>

namespace OpenMMPolar::Reference {

namespace {

constexpr const char* ForceName = "BufferedVdwForce";

/** A function's value and its derivative. */
struct Curve {
    double value, slope;
};

Curve product(const Curve& a, const Curve& b) {
    return {a.value * b.value, a.slope * b.value + a.value * b.slope};
}

constexpr double sixthPower(double x) {
    return x * x * x * x * x * x;
}

/** U/epsilon = 1.07^7 / (eta + (rho + 0.07)^7) [1.12 / (eta + rho^7 + 0.12) - 2], with rho = r/sigma. */
Curve buffered147(double rho, double eta) {
    constexpr double Delta = 0.07, Gamma = 0.12;
    const double shifted6 = sixthPower(rho + Delta), rho6 = sixthPower(rho);
    const double first = 1.0 / (eta + shifted6 * (rho + Delta)), second = 1.0 / (eta + rho6 * rho + Gamma);
    const double buffer = sixthPower(1.0 + Delta) * (1.0 + Delta) * first, wall = (1.0 + Gamma) * second;
    return product({buffer, -7.0 * shifted6 * first * buffer}, {wall - 2.0, -7.0 * rho6 * second * wall});
}

/** U/epsilon = 4 (rho^-12 - rho^-6) */
Curve lennardJones(double rho) {
    const double inverse6 = 1.0 / sixthPower(rho);
    return {4.0 * inverse6 * (inverse6 - 1.0), -24.0 * inverse6 * (2.0 * inverse6 - 1.0) / rho};
}

/** S = 1 - 10 t^3 + 15 t^4 - 6 t^5, where t goes from 0 at the start of the taper to 1 at the cutoff. */
Curve taper(double distance, double cutoff) {
    const double width = (1.0 - VdwModel::TaperStart) * cutoff;
    const double t = std::max(0.0, (distance - VdwModel::TaperStart * cutoff) / width);
    return {1.0 - t * t * t * (10.0 - 15.0 * t + 6.0 * t * t), -30.0 * t * t * (1.0 - t) * (1.0 - t) / width};
}

/** The parameters of a pair, with the scale factors and alchemy applied. */
struct PairParameters {
    double sigma, epsilon;
    double eta; ///< the softcore term; zero for a pair that is not softened
};

PairParameters parametersOf(const VdwModel& model, int i, int j, double lambda) {
    const VdwSite &a = model.sites[i], &b = model.sites[j];
    const VdwPairParameters& combined = model.pairParameters[static_cast<size_t>(a.type) * model.numTypes + b.type];
    PairParameters pair{combined.sigma, combined.epsilon * a.scale * b.scale, 0.0};
    if ((model.alchemicalMethod == BufferedVdwForce::Decouple && a.isAlchemical != b.isAlchemical) ||
        (model.alchemicalMethod == BufferedVdwForce::Annihilate && (a.isAlchemical || b.isAlchemical))) {
        pair.epsilon *= std::pow(lambda, model.softcorePower);
        if (model.potential == BufferedVdwForce::Buffered147)
            pair.eta = model.softcoreAlpha * (1.0 - lambda) * (1.0 - lambda);
    }
    return pair;
}

/** The energy in kJ/mol, as a function of the distance between the sites. */
Curve pairEnergy(const VdwModel& model, const PairParameters& pair, double distance) {
    const double rho = distance / pair.sigma;
    const Curve shape =
        model.potential == BufferedVdwForce::Buffered147 ? buffered147(rho, pair.eta) : lennardJones(rho);
    const Curve energy = {pair.epsilon * shape.value, pair.epsilon * shape.slope / pair.sigma};
    return model.periodic ? product(energy, taper(distance, model.cutoff)) : energy;
}

/** The structure with each particle moved to its interaction site. */
Structure placeSites(const VdwModel& model, const Structure& particles) {
    Structure sites = particles;
    for (size_t i = 0; i < model.sites.size(); i++) {
        const VdwSite& site = model.sites[i];
        sites.positions[i] += displacement(particles, static_cast<int>(i), site.parent) * (1.0 - site.reduction);
    }
    return sites;
}

/** Shares the gradient at a site between its particle and the parent. */
void addSiteGradient(const VdwModel& model, int particle, const Vec3& gradient, std::vector<SiteTerms>& terms) {
    const VdwSite& site = model.sites[particle];
    terms[particle].gradient += gradient * site.reduction;
    terms[site.parent].gradient += gradient * (1.0 - site.reduction);
}

} // namespace

void VdwKernel::setModel(const VdwModel& newModel) {
    model = VdwModel(newModel); // a copy that fails leaves the old model whole
}

double VdwKernel::execute(OpenMM::ContextImpl& context, bool includeForces, bool /*includeEnergy*/, double lambda) {
    const Structure particles = readStructure(context, model.periodic);
    const Structure sites = placeSites(model, particles);
    std::vector<SiteTerms> terms(model.sites.size());
    Neighbors(sites, model.cutoff).forEachPair([&](int i, int j, const Vec3& r) {
        const PairParameters pair = parametersOf(model, i, j, lambda);
        if (pair.epsilon == 0.0 || std::binary_search(model.exclusions[i].begin(), model.exclusions[i].end(), j))
            return;
        const double distance = length(r);
        if (distance < MinSeparation && pair.eta == 0.0)
            failCoincidentSites(ForceName, particles, i, j);
        const Curve energy = pairEnergy(model, pair, distance);
        terms[i].energy += energy.value;
        if (includeForces && distance > 0.0) {
            const Vec3 gradient = r * (energy.slope / distance);
            addSiteGradient(model, i, -gradient, terms);
            addSiteGradient(model, j, gradient, terms);
        }
    });
    const double energy = sumEnergy(ForceName, particles, terms, 1.0);
    if (includeForces)
        addForces(context, ForceName, particles, terms, 1.0);
    return energy;
}

} // namespace OpenMMPolar::Reference
