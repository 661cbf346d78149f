#include "solver/DipoleSolver.h"
#include "openmmapi/src/core/Constants.h"
#include "openmmapi/src/electrostatics/MultipoleFailures.h"
#include "solver/Diis.h"
#include <algorithm>
#include <utility>

namespace OpenMMPolar::Reference {

namespace {

/** The larger of the two sets' norms. NaN if either is. */
double largerNorm(const Sets& sets) {
    const double d = dot(sets[SetD], sets[SetD]), p = dot(sets[SetP], sets[SetP]);
    return std::sqrt(std::isnan(p) ? p : std::max(d, p));
}

/** The site with the longest vector. NaN counts as longest. */
int longest(const Vectors& vectors) {
    const auto isShorter = [](const Vec3& a, const Vec3& b) {
        return !std::isnan(a.dot(a)) && !(a.dot(a) >= b.dot(b));
    };
    return static_cast<int>(std::max_element(vectors.begin(), vectors.end(), isShorter) - vectors.begin());
}

/** Solves mu = alpha (E + T mu). */
class DiisSolver {
public:
    explicit DiisSolver(const DipoleProblem& problem)
        : problem(problem), model(problem.getModel()), structure(problem.getStructure()) {}

    Solution solve(const std::optional<Sets>& guess) {
        Sets& dipoles = solution.induced.dipoles;
        solution.residuals = problem.directDipoles();
        dipoles = guess.value_or(solution.residuals);
        addScaled(solution.residuals, -1.0, effectOf(dipoles));
        const double guessNorm = largerNorm(dipoles), residualNorm = largerNorm(solution.residuals);
        solution.guessError = residualNorm == 0.0 ? 0.0 : residualNorm / guessNorm;

        while (measureResidual() >= model.targetResidual && solution.iterations < model.maxIterations)
            improve();
        checkDipoleSizes();
        if (!(solution.residual < model.targetResidual))
            reportNotConverged();
        solution.induced.couplings = {dipoles};
        return solution;
    }

private:
    /** (1 - alpha T) step: what the step takes off the residual. */
    Sets effectOf(const Sets& step) {
        solution.iterations++;
        Sets effect = step;
        addScaled(effect, -1.0, problem.mutualResponse(step));
        return effect;
    }

    double measureResidual() {
        const double numSites = static_cast<double>(std::max<size_t>(model.sites.size(), 1));
        solution.residual = ResidualDebyePerENm * largerNorm(solution.residuals) / std::sqrt(numSites);
        return solution.residual;
    }

    /** z = r + N r + w N^2 r. Each set gets unit length, so that neither drowns the other on their shared grid. */
    Sets searchDirection() const {
        Sets z = solution.residuals;
        const Sets once = problem.nearResponse(z);
        addScaled(z, 1.0, once);
        addScaled(z, PreconditionerWeight, problem.nearResponse(once));
        for (Vectors& set : z) {
            const double norm = std::sqrt(dot(set, set));
            scale(set, norm > 0.0 ? 1.0 / norm : 0.0);
        }
        return z;
    }

    void improve() {
        const Sets step = searchDirection();
        const Sets effect = effectOf(step);
        for (int set = 0; set < NumSets; set++) {
            if (dot(step[set], step[set]) == 0.0)
                continue;
            checkCurvature(step[set], effect[set]);
            subspaces[set].mix(step[set], effect[set], solution.induced.dipoles[set], solution.residuals[set]);
        }
    }

    /** The energy has no minimum unless step.(1/alpha - T).step is positive. */
    void checkCurvature(const Vectors& step, const Vectors& effect) const {
        double curvature = 0.0;
        for (size_t i = 0; i < step.size(); i++)
            if (model.sites[i].polarizability > 0.0)
                curvature += step[i].dot(effect[i]) / model.sites[i].polarizability;
        if (curvature <= 0.0)
            failCatastrophe(structure, model, longest(step));
    }

    void checkDipoleSizes() const {
        for (const Vectors& set : solution.induced.dipoles)
            if (!set.empty() && !(length(set[longest(set)]) <= MaxInducedDipole))
                failCatastrophe(structure, model, longest(set));
    }

    [[noreturn]] void reportNotConverged() const {
        std::vector<double> perSite(model.sites.size());
        for (size_t i = 0; i < perSite.size(); i++)
            perSite[i] = ResidualDebyePerENm *
                         std::max(length(solution.residuals[SetD][i]), length(solution.residuals[SetP][i]));
        SolverStatistics statistics;
        statistics.iterations = solution.iterations;
        statistics.residual = solution.residual;
        failNotConverged(structure, model, statistics, perSite);
    }

    const DipoleProblem& problem;
    const MultipoleModel& model;
    const Structure& structure;
    std::array<DiisSubspace, NumSets> subspaces;
    Solution solution;
};

/** mu = sum_n w_n mu(n), with mu(0) = alpha E and mu(n+1) = alpha T mu(n). */
Solution sumOrders(const DipoleProblem& problem, const std::vector<double>& weights) {
    const size_t numSites = problem.getModel().sites.size();
    std::vector<Sets> orders = {problem.directDipoles()};
    while (orders.size() < weights.size())
        orders.push_back(problem.mutualResponse(orders.back()));

    Solution solution{{zeroSets(numSites), {}}, zeroSets(numSites), static_cast<int>(orders.size()) - 1};
    for (size_t n = 0; n < weights.size(); n++)
        addScaled(solution.induced.dipoles, weights[n], orders[n]);
    // The gradient holds sum over l and n of w_(l+n+1) mu_d(l).(grad T).mu_p(n).
    for (size_t l = 0; l + 1 < weights.size(); l++) {
        Sets coupling = {orders[l][SetD], Vectors(numSites)};
        for (size_t n = 0; l + n + 1 < weights.size(); n++)
            addScaled(coupling[SetP], weights[l + n + 1], orders[n][SetP]);
        solution.induced.couplings.push_back(std::move(coupling));
    }
    solution.orders = std::move(orders);
    return solution;
}

} // namespace

std::vector<double> orderWeightsOf(const MultipoleModel& model) {
    return model.polarization == PolarizableMultipoleForce::Extrapolated ? model.orderWeights : std::vector{1.0};
}

Solution solveDipoles(const DipoleProblem& problem, const std::optional<Sets>& guess) {
    const MultipoleModel& model = problem.getModel();
    if (model.polarization == PolarizableMultipoleForce::Mutual)
        return DiisSolver(problem).solve(guess);
    return sumOrders(problem, orderWeightsOf(model));
}

} // namespace OpenMMPolar::Reference
