#ifndef OPENMMPOLAR_SOLVERSTATISTICS_H_
#define OPENMMPOLAR_SOLVERSTATISTICS_H_

namespace OpenMMPolar {

/** The work that finding the induced dipoles has taken in one Context. */
struct SolverStatistics {
    /** Applications of the full mutual field in the last solve, the first included. */
    int iterations = 0;
    /** Root mean square residual of the last solve, in Debye. Zero unless the polarization is Mutual. */
    double residual = 0.0;
    /** Solves since the Context was created. */
    long long totalSolves = 0;
    /** Sum of the iterations of all those solves. */
    long long totalIterations = 0;
};

} // namespace OpenMMPolar

#endif
