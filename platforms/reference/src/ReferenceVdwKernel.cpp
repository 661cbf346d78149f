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

/** U/epsilon as a function of rho = r/sigma, and its derivative by the softcore term eta. */
struct Shape {
    Curve curve;
    double byEta;
};

constexpr double sixthPower(double x) {
    return x * x * x * x * x * x;
}

/** U/epsilon = 1.07^7 / (eta + (rho + 0.07)^7) [1.12 / (eta + rho^7 + 0.12) - 2] */
Shape buffered147(double rho, double eta) {
    constexpr double Delta = 0.07, Gamma = 0.12;
    const double shifted6 = sixthPower(rho + Delta), rho6 = sixthPower(rho);
    const double first = 1.0 / (eta + shifted6 * (rho + Delta)), second = 1.0 / (eta + rho6 * rho + Gamma);
    const double buffer = sixthPower(1.0 + Delta) * (1.0 + Delta) * first, wall = (1.0 + Gamma) * second;
    return {product({buffer, -7.0 * shifted6 * first * buffer}, {wall - 2.0, -7.0 * rho6 * second * wall}),
            -buffer * (first * (wall - 2.0) + second * wall)};
}

/** U/epsilon = 4 (rho^-12 - rho^-6) */
Shape lennardJones(double rho) {
    const double inverse6 = 1.0 / sixthPower(rho);
    return {{4.0 * inverse6 * (inverse6 - 1.0), -24.0 * inverse6 * (2.0 * inverse6 - 1.0) / rho}, 0.0};
}

/** S = 1 - 10 t^3 + 15 t^4 - 6 t^5, where t goes from 0 at the start of the taper to 1 at the cutoff. */
Curve taper(double distance, double cutoff) {
    const double width = (1.0 - VdwModel::TaperStart) * cutoff;
    const double t = std::max(0.0, (distance - VdwModel::TaperStart * cutoff) / width);
    return {1.0 - t * t * t * (10.0 - 15.0 * t + 6.0 * t * t), -30.0 * t * t * (1.0 - t) * (1.0 - t) / width};
}

/** What lambda does to a pair. Both are functions of lambda. The defaults are for a pair that it leaves alone. */
struct Softening {
    Curve strength = {1.0, 0.0}; ///< multiplies epsilon
    Curve eta = {0.0, 0.0};      ///< the softcore term
};

/** lambda^n and alpha (1 - lambda)^2. Their slopes are zero unless the derivative is wanted. */
Softening softeningAt(const VdwModel& model, double lambda) {
    const int n = model.softcorePower;
    const double alpha = model.potential == BufferedVdwForce::Buffered147 ? model.softcoreAlpha : 0.0;
    Softening softening{{std::pow(lambda, n), 0.0}, {alpha * (1.0 - lambda) * (1.0 - lambda), 0.0}};
    if (model.wantsLambdaDerivative) {
        softening.strength.slope = n == 0 ? 0.0 : n * std::pow(lambda, n - 1);
        softening.eta.slope = -2.0 * alpha * (1.0 - lambda);
    }
    return softening;
}

bool isAlchemicalPair(const VdwModel& model, const VdwSite& a, const VdwSite& b) {
    return (model.alchemicalMethod == BufferedVdwForce::Decouple && a.isAlchemical != b.isAlchemical) ||
           (model.alchemicalMethod == BufferedVdwForce::Annihilate && (a.isAlchemical || b.isAlchemical));
}

/** The parameters of a pair, with the scale factors applied. */
VdwPairParameters parametersOf(const VdwModel& model, const VdwSite& a, const VdwSite& b) {
    const VdwPairParameters& combined = model.pairParameters[static_cast<size_t>(a.type) * model.numTypes + b.type];
    return {combined.sigma, combined.epsilon * a.scale * b.scale};
}

/** A pair's energy in kJ/mol, as a function of the distance between the sites, and its derivative by lambda. */
struct PairEnergy {
    Curve curve;
    double byLambda;
};

PairEnergy pairEnergy(const VdwModel& model, const VdwPairParameters& pair, const Softening& softening,
                      double distance) {
    const double rho = distance / pair.sigma;
    const auto& [strength, eta] = softening;
    const auto [shape, byEta] =
        model.potential == BufferedVdwForce::Buffered147 ? buffered147(rho, eta.value) : lennardJones(rho);
    const Curve window = model.periodic ? taper(distance, model.cutoff) : Curve{1.0, 0.0};
    const double epsilon = pair.epsilon * strength.value;
    return {product({epsilon * shape.value, epsilon * shape.slope / pair.sigma}, window),
            (pair.epsilon * strength.slope * shape.value + epsilon * byEta * eta.slope) * window.value};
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

struct PairSums {
    std::vector<SiteTerms> terms;
    double byLambda = 0.0;
};

PairSums sumPairs(const VdwModel& model, const Structure& particles, double lambda) {
    const Structure sites = placeSites(model, particles);
    const Softening alchemical = softeningAt(model, lambda), plain;
    PairSums sums{std::vector<SiteTerms>(model.sites.size())};
    Neighbors(sites, model.cutoff).forEachPair([&](int i, int j, const Vec3& r) {
        const VdwSite &a = model.sites[i], &b = model.sites[j];
        const VdwPairParameters pair = parametersOf(model, a, b);
        const Softening& softening = isAlchemicalPair(model, a, b) ? alchemical : plain;
        const bool interacts = pair.epsilon * softening.strength.value != 0.0;
        if ((!interacts && pair.epsilon * softening.strength.slope == 0.0) ||
            std::binary_search(model.exclusions[i].begin(), model.exclusions[i].end(), j))
            return;
        const double distance = length(r);
        if (distance < MinSeparation && softening.eta.value == 0.0) {
            if (interacts)
                failCoincidentSites(ForceName, particles, i, j);
            return; // a decoupled pair without a soft core, whose derivative diverges here
        }
        const PairEnergy energy = pairEnergy(model, pair, softening, distance);
        sums.terms[i].energy += energy.curve.value;
        sums.byLambda += energy.byLambda;
        if (distance > 0.0) {
            const Vec3 gradient = r * (energy.curve.slope / distance);
            addSiteGradient(model, i, -gradient, sums.terms);
            addSiteGradient(model, j, gradient, sums.terms);
            addOuter(sums.terms[i].strain, gradient, r);
        }
    });
    return sums;
}

} // namespace

void VdwKernel::setModel(const VdwModel& newModel) {
    model = VdwModel(newModel); // a copy that fails leaves the old model whole
}

double VdwKernel::execute(OpenMM::ContextImpl& context, bool includeForces, bool /*includeEnergy*/, double lambda) {
    const Structure particles = readStructure(context, model.periodic);
    const PairSums sums = sumPairs(model, particles, lambda);
    const double energy = sumEnergy(ForceName, particles, sums.terms, 1.0);
    if (includeForces)
        addForces(context, ForceName, particles, sums.terms, 1.0);
    if (model.wantsLambdaDerivative)
        addParameterDerivative(context, BufferedVdwForce::Lambda(), sums.byLambda);
    return energy;
}

Matrix VdwKernel::getVirial(OpenMM::ContextImpl& context, double lambda) {
    const Structure particles = readStructure(context, model.periodic);
    return sumVirial(ForceName, particles, sumPairs(model, particles, lambda).terms, 1.0);
}

double VdwKernel::getLambdaDerivative(OpenMM::ContextImpl& context, double lambda) {
    return sumPairs(model, readStructure(context, model.periodic), lambda).byLambda;
}

} // namespace OpenMMPolar::Reference
