#ifndef OPENMMPOLAR_COMMON_INDUCEDDIPOLES_H_
#define OPENMMPOLAR_COMMON_INDUCEDDIPOLES_H_

#include "runtime/Device.h"

namespace OpenMMPolar {

/** What passes between a solver and the stages that compute fields. Arrays are in sorted order, set after set. */
class InducedDipoles {
public:
    /** isMutual: whether a solve iterates. Only Extrapolated polarization has Hessians. */
    InducedDipoles(Device& device, int numSets, bool isMutual, bool isExtrapolated);
    /** Takes the weight of each order of perturbation theory; there are none under Mutual polarization. */
    void setSeriesWeights(const std::vector<double>& newWeights);
    const std::vector<double>& seriesWeights() const { return weights; }
    int numOrders() const { return static_cast<int>(weights.size()); }
    /** The orders beyond the first, each of which takes a pass. */
    int numCouplings() const { return weights.empty() ? 0 : numOrders() - 1; }
    /** The vectors in `dipoles`. */
    size_t numVectors() const { return static_cast<size_t>(numSets) * numAtoms; }
    /** FIELD_ARGS. A solver reads only the sum of the two. */
    KernelArgs fieldArgs() { return kernelArgs(realField, longRangeField); }

    const int numAtoms, numSets;
    DeviceArray polarizabilities;
    /// `sources` are the dipoles whose field a pass after the first computes.
    DeviceArray dipoles, residuals, sources;
    DeviceArray realField, longRangeField, realHessians, longRangeHessians;
    /// Direct and Extrapolated polarization: the weight of each order, the field that induces it, and their forces.
    DeviceArray orderWeights, orderFields, orderForces;

private:
    std::vector<double> weights;
};

} // namespace OpenMMPolar

#endif
