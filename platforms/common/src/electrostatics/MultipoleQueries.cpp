#include "electrostatics/MultipoleQueries.h"
#include "openmmapi/src/core/Constants.h"
#include <algorithm>

using OpenMM::Vec3;

namespace OpenMMPolar {

namespace {

constexpr Outputs WithVirial = {false, true, true};

/** The sites' terms and the convolution's. */
Matrix3 virialOf(const Sums& sums) {
    const Vec3 top = sums.vector(MeshStressTotal) * CoulombConstant,
               rest = sums.vector(MeshStressTotal + 3) * CoulombConstant;
    const Matrix3 sites = sums.virial();
    return {sites[0] + top, sites[1] + Vec3(top[1], rest[0], rest[1]), sites[2] + Vec3(top[2], rest[1], rest[2])};
}

Summation noSums() {
    return {{MovedTotal}, false, [] {}};
}

MultipoleControls withoutField(MultipoleControls controls) {
    controls.field = Vec3();
    return controls;
}

} // namespace

Sums MultipoleQueries::solvedSums(const std::function<Summation()>& describe, bool hasResults, Outputs needed) {
    const std::optional<Sums> known = engine.totals.readIfCurrent(hasResults ? describe() : noSums());
    if (known && hasResults)
        return *known;
    if (known)
        engine.addResults(needed);
    else
        engine.evaluate(needed, statistics);
    return engine.totals.read(describe());
}

Sums MultipoleQueries::dipoleSums() {
    return solvedSums([&] { return Summation{{ChargeDipoleTotal}, true, [&] { engine.sites.enqueueDipoleSums(); }}; });
}

std::pair<std::vector<Vec3>, std::vector<Vec3>> MultipoleQueries::getDipoles() {
    dipoleSums();
    return {engine.sites.download(engine.sites.moments), engine.sites.download(engine.sites.induced.dipoles)};
}

std::vector<double> MultipoleQueries::getPotential(const std::vector<Vec3>& points) {
    dipoleSums();
    return engine.sites.computePotential(points);
}

Vec3 MultipoleQueries::getSystemDipole() {
    const Sums sums = dipoleSums();
    return sums.vector(ChargeDipoleTotal) + sums.vector(SiteDipoleTotal) + sums.vector(InducedDipoleTotal);
}

double MultipoleQueries::evaluateWith(std::vector<double> dipoles, const MultipoleControls& controls, Outputs wanted) {
    MultipoleEngine& companion = engine.companion();
    companion.setControls(controls);
    companion.sites.induced.dipoles.upload(std::move(dipoles));
    SolverStatistics uncounted;
    return companion.evaluate(wanted, uncounted);
}

double MultipoleQueries::evaluateWith(const GivenSources& sources, Outputs wanted) {
    engine.companion().sites.parameters.exclude(sources.withoutMoments);
    return evaluateWith(engine.sites.sortDipoles(sources.induced), withoutField(engine.currentControls()), wanted);
}

double MultipoleQueries::getEnergy() {
    dipoleSums();
    return engine.addResults(EnergyOnly);
}

std::vector<Vec3> MultipoleQueries::evaluateField(const GivenSources& sources, const std::vector<int>& particles) {
    evaluateWith(sources, {});
    MultipoleSites& sites = engine.companion().sites;
    // Without a long-range term, the second array stays zero.
    const std::vector<Vec3> real = sites.download(sites.induced.realField),
                            mesh = sites.download(sites.induced.longRangeField);
    std::vector<Vec3> fields;
    fields.reserve(particles.size());
    for (int particle : particles)
        fields.push_back((real[particle] + mesh[particle]) * CoulombConstant);
    return fields;
}

SiteValues MultipoleQueries::getSiteValues(const SiteRequest& request) {
    const bool isSolved = request.guess.empty() && engine.totals.readIfCurrent(noSums());
    const double energy =
        isSolved ? engine.addResults(EnergyOnly) : engine.evaluate(EnergyOnly, statistics, request.guess);
    if (request.keepAs >= 0)
        engine.siteValues.enqueueKeeping(request.keepAs);
    SiteValues values = engine.siteValues.read(request.particles);
    values.energy = energy;
    return values;
}

SiteValues MultipoleQueries::evaluateMoments(const std::vector<int>& withoutMoments,
                                             const std::vector<int>& particles) {
    // The first gives the fields, and the second the potentials.
    evaluateWith(GivenSources{withoutMoments, std::vector<Vec3>(engine.sites.induced.numAtoms)}, {});
    engine.companion().addResults(EnergyOnly);
    return engine.companion().siteValues.read(particles);
}

Matrix3 MultipoleQueries::getVirial() {
    engine.expectVirialQuery();
    const Vec3 field = engine.currentControls().field;
    const bool isInField = field != Vec3();
    const auto enqueue = [&] {
        engine.totals.enqueueSum(VirialTotal);
        if (isInField)
            engine.sites.enqueueDipoleSums();
    };
    const Sums sums = solvedSums(
        [&] {
            return Summation{{VirialTotal, isInField ? 1 : 0}, isInField, enqueue};
        },
        engine.hasVirial(), WithVirial);
    Matrix3 virial = virialOf(sums);
    const Matrix3 ofOrders = virialOfOrders();
    for (int a = 0; a < 3; a++)
        virial.at(a) += ofOrders.at(a) + (field[a] != 0.0 ? sums.vector(ChargeDipoleTotal) * field[a] : Vec3());
    return virial;
}

double MultipoleQueries::getDerivative(int index) {
    return solvedSums([&] { return engine.derivativeSummation(index); }, engine.hasResults(), ForcesOnly)
        .values[DerivativeTotal];
}

// Under Extrapolated polarization, order l of the d set also interacts with sum_n w_(l+n+1) mu_p^(n). That is the
// energy of two sets of Mutual dipoles on sites without permanent moments.
Matrix3 MultipoleQueries::virialOfOrders() {
    Matrix3 virial{};
    const std::vector<double>& weights = engine.sites.induced.seriesWeights();
    if (weights.size() < 2)
        return virial;
    MultipoleControls controls = withoutField(engine.currentControls());
    std::fill(controls.momentFactors.begin(), controls.momentFactors.end(), 0.0);
    const std::vector<double> fields = engine.sites.induced.orderFields.downloadReals();
    const std::vector<double> polarizabilities = engine.sites.induced.polarizabilities.downloadReals();
    const size_t perOrder = engine.sites.numDipoleScalars(), perSet = perOrder / 2;
    for (size_t l = 0; l + 1 < weights.size(); l++) {
        std::vector<double> dipoles(perOrder);
        for (size_t k = 0; k < perSet; k++) {
            const double polarizability = polarizabilities[k / 4 * 2];
            dipoles[k] = polarizability * fields[l * perOrder + k];
            for (size_t n = 0; l + n + 1 < weights.size(); n++)
                dipoles[perSet + k] += weights[l + n + 1] * polarizability * fields[n * perOrder + perSet + k];
        }
        evaluateWith(std::move(dipoles), controls, WithVirial);
        engine.companion().totals.enqueueSum(VirialTotal);
        const Matrix3 part = virialOf(engine.companion().totals.read());
        for (int a = 0; a < 3; a++)
            virial.at(a) += part.at(a);
    }
    return virial;
}

} // namespace OpenMMPolar
