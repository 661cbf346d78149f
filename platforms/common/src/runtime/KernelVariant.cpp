#include "runtime/KernelVariant.h"
#include "openmmapi/src/core/Constants.h"
#include "openmmapi/src/electrostatics/PredictorSchedule.h"
#include <algorithm>
#include <iomanip>
#include <locale>
#include <sstream>

namespace OpenMMPolar {

namespace {

static_assert(MaxParticles <= 1 << IndexBits);

/// Below this many atoms, a large GPU is kept busy only by larger lane groups.
constexpr int SmallSystem = 8000;

std::string flag(bool value) {
    return value ? "1" : "0";
}

std::string realLiteral(double value) {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text << "((real)" << std::scientific << std::setprecision(16) << value << ')';
    return text.str();
}

template <class Range, class Predicate>
bool anyOf(const Range& range, Predicate predicate) {
    return std::any_of(range.begin(), range.end(), predicate);
}

} // namespace

void Outputs::define(Defines& defines) const {
    defines["WANT_ENERGY"] = flag(energy);
    defines["WANT_FORCES"] = flag(forces);
    defines["WANT_VIRIAL"] = flag(virial);
}

ThreadLayout::ThreadLayout(int warpSize, int numAtoms) : warp(warpSize), block(warpSize == 1 ? 64 : 128) {
    const auto lanes = [&](int forSmall, int forLarge) {
        return std::min(warp, numAtoms < SmallSystem ? forSmall : forLarge);
    };
    search = lanes(32, 8);
    field = lanes(32, 16);
    near = lanes(16, 16);
    force = lanes(32, 8);
    gather = lanes(8, 8);
    pairSum = lanes(32, 8);
    spreadAtoms = numAtoms < SmallSystem ? 1 : 8;
}

void ThreadLayout::define(Defines& defines) const {
    const std::map<std::string, int> values = {
        {"WARP_SIZE", warp},      {"BLOCK_SIZE", block},       {"SEARCH_LANES", search},
        {"FIELD_LANES", field},   {"NEAR_LANES", near},        {"FORCE_LANES", force},
        {"GATHER_LANES", gather}, {"PAIR_SUM_LANES", pairSum}, {"SPREAD_ATOMS", spreadAtoms}};
    for (const auto& [name, value] : values)
        defines[name] = std::to_string(value);
    // The blocks that should fit on a multiprocessor at once; see BOUNDED.
    defines["SEARCH_BLOCKS"] = "7";
    defines["FIELD_BLOCKS"] = "6";
    defines["MUTUAL_BLOCKS"] = "7";
    defines["FORCE_BLOCKS"] = "4";
}

MultipoleVariant::MultipoleVariant(const MultipoleModel& model)
    : quadrupoles(anyOf(model.sites, [](const auto& site) { return site.hasQuadrupole(); })),
      polarizable(anyOf(model.sites, [](const auto& site) { return site.polarizability > 0.0; })),
      mutual(polarizable && model.polarization == PolarizableMultipoleForce::Mutual),
      extrapolated(polarizable && model.polarization == PolarizableMultipoleForce::Extrapolated),
      scalesMutual(anyOf(model.scaledPairs, [](const auto& pair) { return pair.mutual != 1.0; })),
      tholePairs(!model.pairTholes.empty()), derivatives(!model.derivativeNames.empty()), hasField(model.hasField) {
    // The forces of Direct and Extrapolated polarization need two channels on the mesh, whatever the scales.
    const bool setsDiffer = anyOf(model.scaledPairs, [](const auto& pair) { return pair.polar != pair.direct; });
    numSets = polarizable && (setsDiffer || !mutual) ? 2 : 1;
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

Defines MultipoleVariant::defines() const {
    return {{"QUADRUPOLES", flag(quadrupoles)},
            {"POLARIZABLE", flag(polarizable)},
            {"MUTUAL", flag(mutual)},
            {"EXTRAPOLATED", flag(extrapolated)},
            {"NUM_SETS", std::to_string(numSets)},
            {"SCALES_MUTUAL", flag(scalesMutual)},
            {"THOLE_PAIRS", flag(tholePairs)},
            {"DERIVATIVES", flag(derivatives)},
            {"HAS_FIELD", flag(hasField)},
            {"GIVEN_DIPOLES", flag(givenDipoles)}};
}

Defines vdwDefines(const VdwModel& model) {
    return {{"LENNARD_JONES", flag(model.potential == BufferedVdwForce::LennardJones)},
            {"SOFTCORE", flag(model.alchemicalMethod != BufferedVdwForce::None)},
            {"ANNIHILATE", flag(model.alchemicalMethod == BufferedVdwForce::Annihilate)},
            {"DERIVATIVES", flag(model.wantsLambdaDerivative)},
            {"SCALED", flag(anyOf(model.sites, [](const auto& site) { return site.scale != 1.0; }))}};
}

Defines boxDefines(BoxShape shape) {
    return {{"PERIODIC", flag(shape != BoxShape::None)}, {"TRICLINIC", flag(shape == BoxShape::Triclinic)}};
}

Defines constantDefines() {
    return {{"COULOMB_CONSTANT", realLiteral(CoulombConstant)},
            {"PRECONDITIONER_RANGE", realLiteral(PreconditionerRange)},
            {"Z_ONLY_AXIS_SWITCH", realLiteral(ZOnlyAxisSwitch)},
            {"MIN_SEPARATION", realLiteral(MinSeparation)},
            {"MIN_FRAME_VECTOR", realLiteral(MinFrameVector)},
            {"MAX_INDUCED_DIPOLE", realLiteral(MaxInducedDipole)},
            {"MAX_FORCE", realLiteral(MaxForce)},
            {"MAX_COORDINATE", realLiteral(MaxCoordinate)},
            {"ORDINARY_DIPOLE", realLiteral(OrdinaryDipole)},
            {"MOVED_DISTANCE", realLiteral(PredictorSchedule::MovedDistance)},
            {"TAPER_START", realLiteral(0.9)},
            {"NUM_SLOTS", std::to_string(PredictorSchedule::NumSlots)},
            {"MAX_DIRECTIONS", std::to_string(MaxDirections)},
            {"INDEX_BITS", std::to_string(IndexBits)}};
}

} // namespace OpenMMPolar
