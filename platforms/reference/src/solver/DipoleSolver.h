#ifndef OPENMMPOLAR_REFERENCE_DIPOLESOLVER_H_
#define OPENMMPOLAR_REFERENCE_DIPOLESOLVER_H_

#include "solver/DipoleProblem.h"
#include <optional>

namespace OpenMMPolar::Reference {

/** The induced dipoles, and how they were found. */
struct Solution {
    Induced induced;
    Sets residuals;          ///< alpha (E + T mu) - mu, in e nm; zero unless the polarization is Mutual
    int iterations = 0;      ///< applications of the mutual field
    double residual = 0.0;   ///< root mean square of the worse set, in Debye
    double guessError = 0.0; ///< the norm of the first guess's residual over that of the guess
    /// The dipoles of each order of perturbation theory; none if the polarization is Mutual.
    std::vector<Sets> orders{};
};

/** The weight of each order of perturbation theory. Direct and Mutual have one order. */
std::vector<double> orderWeightsOf(const MultipoleModel& model);

/**
 * Finds the induced dipoles for the model's polarization type. Mutual starts from the guess, or from the direct dipoles
 * if there is none, and throws if it meets a polarization catastrophe or does not converge.
 */
Solution solveDipoles(const DipoleProblem& problem, const std::optional<Sets>& guess);

} // namespace OpenMMPolar::Reference

#endif
