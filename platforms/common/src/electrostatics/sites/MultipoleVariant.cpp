#include "electrostatics/sites/MultipoleVariant.h"
#include "openmmapi/src/electrostatics/model/PairParameters.h"
#include <algorithm>

namespace OpenMMPolar {

namespace {

template <class Range, class Predicate>
bool anyOf(const Range& range, Predicate predicate) {
    return std::any_of(range.begin(), range.end(), predicate);
}

} // namespace

MultipoleVariant::MultipoleVariant(const MultipoleModel& model)
    : pairModel(model.pairModel), ewald(model.boundary.usesEwald()),
      listsDistantPairs(model.boundary.listsDistantPairs()),
      quadrupoles(anyOf(model.sites, [](const auto& site) { return site.hasQuadrupole(); })),
      polarizable(anyOf(model.sites, [](const auto& site) { return site.polarizability > 0.0; })),
      mutual(polarizable && model.polarization == PolarizableMultipoleForce::Mutual),
      extrapolated(polarizable && model.polarization == PolarizableMultipoleForce::Extrapolated),
      scalesMutual(anyOf(model.scaledPairs, [](const auto& pair) { return pair.mutual != 1.0; })),
      derivatives(!model.derivativeNames.empty()), hasField(model.hasField),
      dispersionMesh(model.boundary.longRange == LongRange::Dispersion), solvent(model.solvent), flux(model.hasFlux()),
      exchange(model.hasExchange()), splines(model.splines),
      cutoffWithoutBox(model.boundary.periodic ? 0.0 : model.boundary.cutoff) {
    const PairParameters pairs = computePairParameters(model, false);
    hasPairTable = !pairs.table.empty();
    hasCores = pairs.hasCores;
    pairOptions = pairs.options;
    // The forces of Direct and Extrapolated polarization need two channels on the mesh, whatever the scales.
    numSets = polarizable && (model.setsDiffer() || !mutual) ? 2 : 1;
}

MultipoleVariant MultipoleVariant::withGivenDipoles() const {
    MultipoleVariant given = *this;
    given.givenDipoles = given.polarizable = given.mutual = true;
    given.extrapolated = given.derivatives = false;
    return given;
}

std::vector<double> MultipoleVariant::seriesWeights(const MultipoleModel& model) const {
    return extrapolated ? model.orderWeights : std::vector<double>(polarizable && !mutual ? 1 : 0, 1.0);
}

MeshSettings MultipoleVariant::meshSettings(const MultipoleModel& model) const {
    if (dispersionMesh)
        return {model.grid, "dispersionInfluence", 0, 1, false, false, true, splines};
    return {model.grid, "coulombInfluence", quadrupoles ? 2 : 1, numSets, mutual};
}

Defines MultipoleVariant::defines() const {
    Defines defines = {{"PAIR_MODEL_HEADER", "physics/models/" + pairModel + ".h"},
                       {"LONG_RANGE", flag(ewald || dispersionMesh || solvent)},
                       {"EWALD", flag(ewald)},
                       {"DISTANT_PAIRS", flag(listsDistantPairs)},
                       {"PACKED_SOURCES", flag(mutual)},
                       {"QUADRUPOLES", flag(quadrupoles)},
                       {"POLARIZABLE", flag(polarizable)},
                       {"MUTUAL", flag(mutual)},
                       {"EXTRAPOLATED", flag(extrapolated)},
                       {"NUM_SETS", std::to_string(numSets)},
                       {"SCALES_MUTUAL", flag(scalesMutual)},
                       {"USES_PAIR_TABLE", flag(hasPairTable)},
                       {"PAIR_OPTIONS", std::to_string(pairOptions)},
                       {"HAS_CORES", flag(hasCores)},
                       {"DERIVATIVES", flag(derivatives)},
                       {"HAS_FIELD", flag(hasField)},
                       {"GIVEN_DIPOLES", flag(givenDipoles)}};
    defines.merge(splineDefines(splines));
    if (flux)
        defines["CHARGE_FLUX"] = "1";
    // No kernel mentions this, but the engine's stages depend on it.
    if (exchange)
        defines["HAS_EXCHANGE"] = "1";
    // The limit keeps the square within single precision.
    if (cutoffWithoutBox > 0.0)
        defines["SQUARED_CUTOFF"] = realLiteral(std::min(cutoffWithoutBox * cutoffWithoutBox, 1e30));
    return defines;
}

} // namespace OpenMMPolar
