#ifndef OPENMMPOLAR_COMMON_SOLVEFAILURES_H_
#define OPENMMPOLAR_COMMON_SOLVEFAILURES_H_

#include "electrostatics/sites/MultipoleSites.h"
#include "openmmpolar/SolverStatistics.h"

namespace OpenMMPolar {

/** Finds the particle to blame for a solve that has gone wrong, and throws the error. This downloads whole arrays. */
class SolveFailures {
public:
    SolveFailures(const MultipoleModel& model, int numSets, MultipoleSites& sites, Results& results)
        : model(model), numSets(numSets), sites(sites), results(results) {}

    /** Throws if the status or the dipoles show a polarization catastrophe. */
    void checkStability(const Status& status);
    [[noreturn]] void reportNotConverged(const SolverStatistics& statistics);
    /** The dipoles are too large even for the coarsest sums on the mesh. */
    [[noreturn]] void reportMeshOverflow();

private:
    /** For each particle, the length of its longest vector in any set. NaN counts as infinite. */
    std::vector<double> longestVectors(DeviceArray& vectors);

    const MultipoleModel& model;
    int numSets;
    MultipoleSites& sites;
    Results& results;
};

} // namespace OpenMMPolar

#endif
