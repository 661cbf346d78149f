#include "Oracles.h"
#include "openmmapi/src/core/Constants.h"
#include <algorithm>

namespace StageTests {

namespace {

using Vectors = std::vector<Vec3>;

double dot(const Vectors& a, const Vectors& b) {
    double sum = 0.0;
    for (size_t i = 0; i < a.size(); i++)
        sum += a[i].dot(b[i]);
    return sum;
}

void addMultiple(Vectors& sum, double factor, const Vectors& part) {
    for (size_t i = 0; i < sum.size(); i++)
        sum[i] += part[i] * factor;
}

void removeProjection(Vectors& from, const Vectors& direction) {
    addMultiple(from, -dot(from, direction) / dot(direction, direction), direction);
}

double inDebye(const Vectors& residual) {
    return OpenMMPolar::ResidualDebyePerENm * std::sqrt(dot(residual, residual) / static_cast<double>(residual.size()));
}

/** alpha T mu - mu */
Vectors changeOfResidual(const DipoleProblem& problem, const Vectors& dipoles) {
    Vectors change = problem.mutualFields({dipoles})[0];
    for (size_t i = 0; i < change.size(); i++)
        change[i] = change[i] * problem.polarizabilities[i] - dipoles[i];
    return change;
}

Vectors residualOfSet(const DipoleProblem& problem, const VectorSets& dipoles, size_t set) {
    Vectors residual = changeOfResidual(problem, dipoles[set]);
    for (size_t i = 0; i < residual.size(); i++)
        residual[i] += (problem.fixedFields[set][i] + problem.externalField) * problem.polarizabilities[i];
    return residual;
}

} // namespace

VectorSets applyPolynomial(const PreconditionerProblem& problem, const ListResult& lists) {
    const auto respond = [&](const Vectors& sources) {
        Vectors response(sources.size());
        for (int i = 0; i < static_cast<int>(sources.size()); i++) {
            for (const ListedPair& pair : lists.rows[i]) {
                if (pair.place != Place::Prefix)
                    continue;
                const auto [axis, isotropic] = problem.coupling(i, pair.particle);
                const Vec3& source = sources[pair.particle];
                response[i] += (axis * axis.dot(source) - source * isotropic) * problem.polarizabilities[i];
            }
        }
        return response;
    };
    VectorSets directions = problem.residuals;
    for (Vectors& direction : directions) {
        const Vectors once = respond(direction);
        addMultiple(direction, 1.0, once);
        addMultiple(direction, OpenMMPolar::PreconditionerWeight, respond(once));
    }
    return directions;
}

double residualOf(const DipoleProblem& problem, const VectorSets& dipoles) {
    return std::max(inDebye(residualOfSet(problem, dipoles, 0)),
                    inDebye(residualOfSet(problem, dipoles, dipoles.size() - 1)));
}

// With A = alpha T - 1, that residual is the part of the guess's residual r that is orthogonal to A r, A^2 r and so on.
double leastResidual(const DipoleProblem& problem, int numDirections) {
    double larger = 0.0;
    for (size_t set = 0; set < problem.guess.size(); set++) {
        Vectors residual = residualOfSet(problem, problem.guess, set), power = residual;
        VectorSets basis;
        for (int k = 0; k < numDirections; k++) {
            power = changeOfResidual(problem, power);
            for (const Vectors& earlier : basis)
                removeProjection(power, earlier);
            basis.push_back(power);
            removeProjection(residual, power);
        }
        larger = std::max(larger, inDebye(residual));
    }
    return larger;
}

VectorSets extrapolate(const std::vector<Step>& past, const Step& now) {
    // The coefficients B_j of Kolafa (2004) for each length of the history, the newest step first.
    static const std::vector<Numbers> Coefficients = {
        {},
        {1.0},
        {2.0, -1.0},
        {5.0 / 2, -2.0, 1.0 / 2},
        {14.0 / 5, -14.0 / 5, 6.0 / 5, -1.0 / 5},
        {3.0, -24.0 / 7, 27.0 / 14, -4.0 / 7, 1.0 / 14},
        {22.0 / 7, -55.0 / 14, 55.0 / 21, -22.0 / 21, 5.0 / 21, -1.0 / 42}};
    VectorSets guess(now.dipoles.size(), Vectors(now.scene.size()));
    auto step = past.rbegin();
    for (const double coefficient : Coefficients[std::min<size_t>(past.size(), 6)]) {
        for (size_t set = 0; set < guess.size(); set++)
            for (int i = 0; i < now.scene.size(); i++)
                if (step->polarizabilities[i] > 0.0)
                    guess[set][i] +=
                        step->dipoles[set][i] * (coefficient * now.polarizabilities[i] / step->polarizabilities[i]);
        ++step;
    }
    return guess;
}

} // namespace StageTests
