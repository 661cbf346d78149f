#include "solver/InducedDipoles.h"

namespace OpenMMPolar {

InducedDipoles::InducedDipoles(Device& device, int numSets, bool isMutual, bool isExtrapolated)
    : numAtoms(device.numAtoms()), numSets(numSets),
      polarizabilities(device, "polarizabilities", Types::Real2, numAtoms),
      dipoles(device, "dipoles", Types::Real4, numVectors()),
      residuals(device, "residuals", Types::Real4, numVectors()),
      sources(device, "sources", Types::dipoleSource(isMutual), numVectors()),
      realField(device, "realField", Types::Real4, numVectors()),
      longRangeField(device, "longRangeField", Types::Real4, numVectors()),
      realHessians(device, "realHessians", Types::Real4, isExtrapolated ? 2 * numVectors() : 0),
      longRangeHessians(device, "longRangeHessians", Types::Real4, isExtrapolated ? 2 * numVectors() : 0),
      orderWeights(device, "orderWeights", Types::Real, 0), orderFields(device, "orderFields", Types::Real4, 0),
      orderForces(device, "orderForces", Types::Real4, isExtrapolated ? numAtoms : 0) {}

void InducedDipoles::setSeriesWeights(const std::vector<double>& newWeights) {
    weights = newWeights;
    orderFields.resize(weights.size() * numVectors());
    orderWeights.upload(weights);
}

} // namespace OpenMMPolar
