#include "openmmapi/src/core/TermTable.h"
#include "openmmapi/src/core/Validation.h"
#include <cmath>

namespace OpenMMPolar {

namespace {

using Parameters = std::vector<TermParameter>;

Parameters operator+(Parameters first, const Parameters& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Parameters withUnit(const char* unit, const std::vector<const char*>& names,
                    TermParameter::Range range = TermParameter::Finite) {
    Parameters parameters;
    for (const char* name : names)
        parameters.push_back({name, unit, range});
    return parameters;
}

Parameters lengths(const std::vector<const char*>& names) {
    return withUnit("nm", names, TermParameter::NotNegative);
}

std::vector<TermDescription> createTermTable() {
    using Force = ValenceForce;
    const Parameters stretch =
        lengths({"length"}) + Parameters{{"k", "kJ/mol/nm^2"}, {"cubic", "1/nm"}, {"quartic", "1/nm^2"}};
    const Parameters bend = {{"k", "kJ/mol/rad^2"},
                             {"cubic", "1/rad"},
                             {"quartic", "1/rad^2"},
                             {"pentic", "1/rad^3"},
                             {"sextic", "1/rad^4"}};
    const Parameters angle = {{"angle", "rad"}};
    const Parameters torsion = {{"periodicity", "1", TermParameter::Periodicity}, {"phase", "rad"}, {"k", "kJ/mol"}};
    const Parameters phases = withUnit("rad", {"phase1", "phase2", "phase3"});
    return {
        {Force::Bond, "Bond", "bond", 2, stretch},
        {Force::Angle, "Angle", "angle", 3, angle + bend},
        {Force::InPlaneAngle, "InPlaneAngle", "angle", 4, angle + bend},
        {Force::UreyBradley, "UreyBradley", "ureybrad", 2, stretch},
        {Force::StretchBend, "StretchBend", "strbnd", 3,
         lengths({"length12", "length23"}) + angle + withUnit("kJ/mol/nm/rad", {"k1", "k2"})},
        {Force::OutOfPlaneBend, "OutOfPlaneBend", "opbend", 4, bend},
        {Force::Torsion, "Torsion", "torsion", 4, torsion},
        {Force::PiTorsion, "PiTorsion", "pitors", 6, withUnit("kJ/mol", {"k"})},
        {Force::StretchTorsion, "StretchTorsion", "strtors", 4,
         withUnit("kJ/mol/nm", {"v11", "v12", "v13", "v21", "v22", "v23", "v31", "v32", "v33"}) +
             lengths({"length1", "length2", "length3"}) + phases},
        {Force::AngleTorsion, "AngleTorsion", "angtors", 4,
         withUnit("kJ/mol/rad", {"v11", "v12", "v13", "v21", "v22", "v23"}) + withUnit("rad", {"angle1", "angle2"}) +
             phases},
        {Force::TorsionTorsion, "TorsionTorsion", "tortors", 6, withUnit("1", {"grid"}, TermParameter::GridIndex)},
        {Force::FourierAngle, "FourierAngle", "angle", 3, {{"periodicity", "1"}, {"phase", "rad"}, {"k", "kJ/mol"}}},
        {Force::WilsonOutOfPlaneBend, "WilsonOutOfPlaneBend", "opbend", 4, bend},
    };
}

/** In a ring of three, one particle can be a neighbor of both ends of a bond. The places are in ascending order. */
bool mayRepeat(ValenceForce::TermType type, int first, int second) {
    return (type == ValenceForce::PiTorsion && first < 2 && second >= 4) ||
           (type == ValenceForce::TorsionTorsion && first % 4 == 0 && second == 5);
}

void checkParticles(const Validator& validator, ValenceForce::TermType type, const std::vector<int>& particles,
                    int numParticles) {
    const bool lacksChirality = type == ValenceForce::TorsionTorsion && particles.back() == -1;
    for (int i = 0; i < static_cast<int>(particles.size()) - (lacksChirality ? 1 : 0); i++) {
        validator.requireIndex("particle index", particles[i], numParticles);
        for (int j = 0; j < i; j++)
            if (particles[j] == particles[i] && !mayRepeat(type, j, i))
                validator.fail("it lists particle ", particles[i], " twice. Give it different particles.");
    }
}

void checkParameter(const Validator& validator, const TermParameter& parameter, double value, int numGrids) {
    const auto isWholeIn = [value](int least, int most) {
        return value >= least && value <= most && value == std::floor(value);
    };
    if (parameter.range == TermParameter::NotNegative)
        validator.requireNotNegative(parameter.name, value);
    validator.requireFinite(parameter.name, value);
    if (parameter.range == TermParameter::Periodicity && !isWholeIn(1, MaxPeriodicity))
        validator.fail("the periodicity is ", value, ". Set it to a whole number from 1 to ", MaxPeriodicity, ".");
    if (parameter.range == TermParameter::GridIndex && !isWholeIn(0, numGrids - 1))
        validator.fail("the grid is ", value, ", but the force has ", numGrids,
                       " grids. Use an index that addTorsionGrid() has returned.");
}

} // namespace

const std::vector<TermDescription>& getTermTable() {
    static const std::vector<TermDescription> table = createTermTable();
    return table;
}

const TermDescription& describeTerm(ValenceForce::TermType type) {
    Validator(ValenceForceName).requireEnum("term type", type, NumTermTypes - 1);
    return getTermTable()[type];
}

void checkTerms(const ValenceForce& force, int numParticles) {
    std::vector<int> particles;
    std::vector<double> values;
    for (const TermDescription& row : getTermTable())
        for (int i = 0; i < force.getNumTerms(row.type); i++) {
            const Validator validator(ValenceForceName, row.name, i);
            force.getTermParameters(row.type, i, particles, values);
            checkParticles(validator, row.type, particles, numParticles);
            for (int j = 0; j < row.numParameters(); j++)
                checkParameter(validator, row.parameters[j], values[j], force.getNumTorsionGrids());
        }
    for (int i = 0; i < force.getNumTorsionGrids(); i++) {
        int size = 0;
        force.getTorsionGridParameters(i, size, values);
        for (std::size_t j = 0; j < values.size(); j++)
            if (!std::isfinite(values[j]))
                Validator(ValenceForceName, "grid", i).requireFinite(concat("value at index ", j).c_str(), values[j]);
    }
}

} // namespace OpenMMPolar
