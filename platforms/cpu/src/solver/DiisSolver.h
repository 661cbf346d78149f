#ifndef OPENMMPOLAR_CPU_DIISSOLVER_H_
#define OPENMMPOLAR_CPU_DIISSOLVER_H_

#include "openmmpolar/SolverStatistics.h"
#include "solver/FieldOperator.h"
#include "solver/PolarizableSites.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

/**
 * Solves mu = alpha (E + T mu) by preconditioned DIIS (Pulay 1980), each set on its own.
 *
 * DIIS takes the mixture of all trials that has the smallest residual r = alpha (E + T mu) - mu. The problem is linear,
 * so a pass needs only what a direction s takes off the residual, w = s - alpha T s. The pairs (s, w) are kept with
 * the w orthonormal, which makes DIIS's matrix the identity and gives the mixture's residual without another pass.
 */
class DiisSolver {
public:
    DiisSolver(const PolarizableSites& sites, FieldOperator& interactions) : sites(sites), interactions(interactions) {}

    /** What chooseMove() needs; see SolverShortcuts. Zeros rule the shortcuts out. */
    struct Shortcuts {
        double margin, coarseError;
    };

    /**
     * Takes the guess in dipoles and leaves the solution there, with its iterations and residual in statistics. Throws
     * if it meets a polarization catastrophe or does not converge.
     *
     * Returns false if it has taken a shortcut. The residual is then unknown, and verify() must follow.
     */
    bool solve(Sets& dipoles, SolverStatistics& statistics, const Shortcuts& shortcuts = {});
    /**
     * Takes the true residual from the fields of the moments and these dipoles. Returns whether it meets the target,
     * and otherwise ends the solve with exact passes.
     */
    bool verify(const Sets& fields, Sets& dipoles, SolverStatistics& statistics);
    size_t bytes() const;

    Sets residuals;
    double guessError = 0.0; ///< the norm of the guess's residual over that of the guess

private:
    static constexpr int MaxDirections = 20;

    struct Direction {
        Sets step, effect; ///< s and w
    };
    /** The dot products of a new direction, for one set. */
    struct Products {
        double effect2, withResidual, curvature;
        std::array<double, MaxDirections> overlaps;
    };

    /** What the last pass did to one set. */
    struct Progress {
        double residual2, previous2; ///< the squared norms of the residual after it and before it
        double length;               ///< of the move along its step
    };

    bool iterate(Sets& dipoles, SolverStatistics& statistics, const Shortcuts& shortcuts);
    double measureResiduals(const Sets& fields, const Sets& dipoles);
    double residualInDebye() const;
    void improve(Sets& dipoles, bool isCoarse);
    void takeLastStep(Sets& dipoles);
    std::array<Products, 2> measure(Direction& newest) const;
    void mix(Direction& newest, const std::array<Products, 2>& products, Sets& dipoles);
    int longestParticle(const Vectors& vectors) const;
    void checkSizes(const Sets& dipoles) const;
    [[noreturn]] void reportNotConverged(const SolverStatistics& statistics) const;

    const PolarizableSites& sites;
    FieldOperator& interactions;
    std::vector<Direction> directions; ///< the first numDirections count, the oldest first
    int numDirections = 0;
    int lastDirection = 0; ///< that of the last pass
    std::array<Progress, 2> progress{};
    Sets lastStep;
};

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#endif
