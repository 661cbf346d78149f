#include "runtime/KernelVariant.h"
#include "openmmapi/src/core/Constants.h"
#include "openmmapi/src/electrostatics/PredictorSchedule.h"
#include "openmmapi/src/valence/ValenceModel.h"
#include <algorithm>
#include <iomanip>
#include <locale>
#include <sstream>

namespace OpenMMPolar {

namespace {

static_assert(ContactDistance <= ExtremeDistance);
static_assert(MaxParticles <= 1 << IndexBits);

/// Below this many atoms, a large GPU is kept busy only by larger lane groups.
constexpr int SmallSystem = 8000;

} // namespace

std::string realLiteral(double value) {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text << "((real)" << std::scientific << std::setprecision(16) << value << ')';
    return text.str();
}

std::string flag(bool value) {
    return value ? "1" : "0";
}

void Outputs::define(Defines& defines) const {
    defines["WANT_ENERGY"] = flag(energy);
    defines["WANT_FORCES"] = flag(forces);
    defines["WANT_VIRIAL"] = flag(virial);
}

ThreadLayout::ThreadLayout(int warpSize, int numAtoms, bool isBlockOneWarp)
    : warp(warpSize), block(isBlockOneWarp ? warpSize : (warpSize == 1 ? 64 : 128)) {
    const auto lanes = [&](int forSmall, int forLarge) {
        return std::min(warp, numAtoms < SmallSystem ? forSmall : forLarge);
    };
    search = lanes(32, 8);
    field = lanes(32, 16);
    near = lanes(16, 8);
    force = lanes(32, 8);
    gather = lanes(8, 8);
    fillingParts = numAtoms < SmallSystem ? 1 : 4;
    surrogate = lanes(32, 16);
}

void ThreadLayout::define(Defines& defines) const {
    const std::map<std::string, int> values = {
        {"WARP_SIZE", warp},  {"BLOCK_SIZE", block},  {"SEARCH_LANES", search}, {"FIELD_LANES", field},
        {"NEAR_LANES", near}, {"FORCE_LANES", force}, {"GATHER_LANES", gather}, {"SURROGATE_LANES", surrogate}};
    for (const auto& [name, value] : values)
        defines[name] = std::to_string(value);
    // The blocks that should fit on a multiprocessor at once; see BOUNDED.
    defines["SEARCH_BLOCKS"] = "7";
    defines["FIELD_BLOCKS"] = "6";
    defines["MUTUAL_BLOCKS"] = "7";
    defines["FORCE_BLOCKS"] = "4";
    defines["SURROGATE_BLOCKS"] = "5";
}

Defines boxDefines(BoxShape shape) {
    return {{"PERIODIC", flag(shape != BoxShape::None)}, {"TRICLINIC", flag(shape == BoxShape::Triclinic)}};
}

Defines constantDefines() {
    return {{"COULOMB_CONSTANT", realLiteral(CoulombConstant)},
            {"PRECONDITIONER_RANGE", realLiteral(PreconditionerRange)},
            {"Z_ONLY_AXIS_SWITCH", realLiteral(ZOnlyAxisSwitch)},
            {"MIN_SEPARATION", realLiteral(MinSeparation)},
            {"CONTACT_DISTANCE", realLiteral(ContactDistance)},
            {"EXTREME_DISTANCE", realLiteral(ExtremeDistance)},
            {"MIN_FRAME_VECTOR", realLiteral(MinFrameVector)},
            {"MIN_PLANE_SINE", realLiteral(MinPlaneSine)},
            {"MAX_INDUCED_DIPOLE", realLiteral(MaxInducedDipole)},
            {"MAX_FORCE", realLiteral(MaxForce)},
            {"MAX_COORDINATE", realLiteral(MaxCoordinate)},
            {"ORDINARY_DIPOLE", realLiteral(OrdinaryDipole)},
            {"MOVED_DISTANCE", realLiteral(PredictorSchedule::MovedDistance)},

            {"POOR_GUESS", realLiteral(PredictorSchedule::PoorGuess)},
            {"MAX_KEPT_SOLVES", std::to_string(MaxKeptSolves)},
            {"NUM_SLOTS", std::to_string(PredictorSchedule::NumSlots)},
            {"MAX_DIRECTIONS", std::to_string(MaxDirections)},
            {"INDEX_BITS", std::to_string(IndexBits)}};
}

} // namespace OpenMMPolar
