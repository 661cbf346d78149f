#include "electrostatics/MultipoleEngine.h"
#include "openmmapi/src/electrostatics/MultipoleFailures.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

using namespace Scalar;

MultipoleEngine::MultipoleEngine(ThreadTeam& team, const MultipoleModel& model)
    : team(team), sites(team, model), isMutual(model.polarization == PolarizableMultipoleForce::Mutual),
      dipoles(model.setsDiffer() ? 2 : 1, Vectors(sites.size())),
      interactions(sites, isMutual ? static_cast<int>(dipoles.size()) : Convolution::MaxChannels),
      solver(sites, interactions), series(sites, interactions), history(sites),
      shares(sites.size(), model.listReceivers()) {}

void MultipoleEngine::solve(Structure structure, const MultipoleControls& controls, Instant now, Purpose purpose,
                            Sequel sequel, SolverStatistics& statistics, const std::vector<double>& guess) {
    isSolved = hasSums = false;
    derivatives.reset();
    sites.prepare(std::move(structure), controls, purpose);
    interactions.prepare();
    if (isMutual) {
        solveMutual(now, sequel, statistics, guess);
    } else if (!sites.model.overlap) {
        statistics.iterations = series.sum(dipoles);
        statistics.residual = 0.0;
    }
    isSolved = true;
}

void MultipoleEngine::solveMutual(Instant now, Sequel sequel, SolverStatistics& statistics,
                                  const std::vector<double>& guess) {
    if (!guess.empty())
        guessFromKeptFields(guess);
    const bool hasGuess = !guess.empty() || history.guess(now, dipoles);
    DiisSolver::Shortcuts allowed{};
    if (hasGuess && sequel != Sequel::Unknown && SolverShortcuts::canVerify(sites.model, false))
        allowed = {shortcuts.margin(now), interactions.coarseError()};
    bool hasMissed = false;
    if (!solver.solve(dipoles, statistics, allowed)) {
        requireSums(false);
        hasMissed = !solver.verify(results.fields, dipoles, statistics);
        hasSums = !hasMissed;
    }
    if (sequel == Sequel::SumsOfStep)
        shortcuts.record(now, hasMissed);
}

bool MultipoleEngine::hasSolved(const Structure& structure, const MultipoleControls& controls) const {
    return isSolved && sites.controls == controls && *sites.structure == structure;
}

void MultipoleEngine::requireSums(bool wantVirial) {
    if (hasSums && (results.wantVirial || !wantVirial))
        return;
    hasSums = false;
    results.wantVirial = wantVirial;
    if (!isMutual && sites.model.solvent)
        results.couplings = series.listCouplings();
    interactions.computeSums(sites.moments, dipoles, isMutual, results);
    hasSums = true;
}

double MultipoleEngine::computeEnergy() {
    requireSums(false);
    return CoulombConstant * team.sum<double>("sumEnergy", sites.size(), [&](double& sum, int sorted) {
        const Multipole& m = sites.moments[sorted];
        sum += siteEnergy(m, results.sums[sorted], meanOfSets(dipoles, sorted), sites.field) +
               externalEnergy(m, sites.positionOf(sorted), sites.field);
        if (isMutual)
            sum += residualEnergy(dipoles.front()[sorted], dipoles.back()[sorted], solver.residuals.front()[sorted],
                                  solver.residuals.back()[sorted], sites.polarizabilities[sorted]);
        if (!std::isfinite(sum))
            failForceOverflow(MultipoleForceName, *sites.structure, sites.order.particleOf(sorted));
    });
}

/** Returns the virial of the frames, of charge flux and of the external field. */
Matrix MultipoleEngine::shareOutForces() {
    return team.sum<Matrix>("torques", sites.size(), [&](Matrix& virial, int particle) {
        const int sorted = sites.order.sortedIndexOf(particle);
        const int later = sites.order.sortedIndexOf(std::min(particle + PrefetchDistance, sites.size() - 1));
        prefetch(sites.moments[later]);
        prefetch(results.sums[later]);
        const Multipole& m = sites.moments[sorted];
        SiteSum sum = results.sums[sorted];
        const Vector external = sites.field * (m.charge * CoulombConstant);
        sum.potential.gradient -= sites.field;
        if (!isMutual)
            sum.force += series.couplingForce(sorted);
        if (sites.flux) {
            const auto [force, ofFlux] = sites.flux->sumForces(particle, sites, results.sums);
            sum.force += force;
            virial = addMatrix(virial, CoulombConstant, ofFlux);
        }
        const Vector torque = torqueOn(m, sum.potential) * CoulombConstant;
        virial += sites.shareOut(sorted, sum.force * CoulombConstant + external, torque, shares);
        virial = addProduct(virial, external, toVector(sites.structure->positions[particle]));
    });
}

void MultipoleEngine::addForces(OpenMM::ContextImpl& context, ForceLimit& limit, Instant now) {
    requireSums(false);
    shareOutForces();
    shares.addToContext(team, context, limit, MultipoleForceName, *sites.structure);
    if (keepsHistory(sites.model.polarization, sites.model.usePredictor))
        history.record(now, dipoles, solver.guessError);
}

void MultipoleEngine::checkContacts(long long step) const {
    if (const int particle = interactions.findContact(); particle >= 0 && !sites.model.overlap)
        requireNoCollapse(*sites.structure, sites.model, sites.controls, particle, step);
}

Matrix MultipoleEngine::computeVirial() {
    requireSums(true);
    Matrix virial = addMatrix(shareOutForces(), CoulombConstant, results.virial);
    if (!isMutual)
        virial = addMatrix(virial, CoulombConstant, series.couplingVirial());
    if (!isFinite(virial)) {
        const auto isOrdinary = [](const SiteSum& sum) {
            return isWithin(toVec3(sum.force), MaxForce / CoulombConstant);
        };
        const auto sorted =
            std::find_if_not(results.sums.begin(), results.sums.end() - 1, isOrdinary) - results.sums.begin();
        failForceOverflow(MultipoleForceName, *sites.structure, sites.order.particleOf(static_cast<int>(sorted)));
    }
    return virial;
}

size_t MultipoleEngine::bytes() const {
    size_t kept = 0;
    for (const Sets& fields : keptFields)
        kept += bytesOf(fields);
    return kept + sites.bytes() + interactions.bytes() + solver.bytes() + series.bytes() + history.bytes() +
           shares.bytes() + totalBytes(dipoles, results.sums, results.fields);
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
