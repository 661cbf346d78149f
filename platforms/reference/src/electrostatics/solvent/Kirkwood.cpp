#include "electrostatics/solvent/Kirkwood.h"
#include "runtime/Differentiable.h"

namespace OpenMMPolar::Reference {

namespace {

constexpr double KirkwoodC = 2.455;

// The formulas are written once, for plain numbers and for those that carry a gradient.
using Reference::exponential;
using Reference::power;

double exponential(double x) {
    return std::exp(x);
}

double power(double x, double exponent) {
    return std::pow(x, exponent);
}

template <class Number>
using Triple = std::array<Number, 3>;

template <class Number>
Number dot(const Triple<Number>& a, const Triple<Number>& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

template <class Number>
struct Moments {
    Number charge;
    Triple<Number> dipole;
    Triple<Triple<Number>> quadrupole;

    Triple<Number> times(const Triple<Number>& r) const {
        return {dot(quadrupole[0], r), dot(quadrupole[1], r), dot(quadrupole[2], r)};
    }
};

template <class Number>
Triple<Number> tripleOf(const Vec3& v) {
    return {v[0], v[1], v[2]};
}

template <class Number>
Moments<Number> momentsOf(const Multipole& m) {
    return {m.charge,
            tripleOf<Number>(m.dipole),
            {tripleOf<Number>(m.quadrupole[0]), tripleOf<Number>(m.quadrupole[1]), tripleOf<Number>(m.quadrupole[2])}};
}

/// The variables of a pair's energy: r, the product of the radii, and the rotations of the two sites.
enum Variable { ByR, ByProduct, ByFirst, BySecond };

Vec3 unitVector(int axis) {
    Vec3 unit;
    unit[axis] = 1.0;
    return unit;
}

/** The moments as functions of a small rotation. */
std::vector<Moments<Scalar>> turning(const std::vector<Multipole>& all, Variable rotation) {
    std::vector<Moments<Scalar>> result;
    for (const Multipole& m : all) {
        Moments<Scalar>& turned = result.emplace_back(momentsOf<Scalar>(m));
        for (int a = 0; a < 3; a++) {
            turned.dipole[a].gradient[rotation] = m.dipole.cross(unitVector(a));
            for (int b = 0; b < 3; b++)
                turned.quadrupole[a][b].gradient[rotation] =
                    m.quadrupole[b].cross(unitVector(a)) + m.quadrupole[a].cross(unitVector(b));
        }
    }
    return result;
}

/**
 * a[l][m] = c_l (r^-1 d/dr)^m b_l, with b_l = (-1)^l (2l-1)!!/f^(2l+1) and f^2 = r^2 + w exp(-r^2/(c w)), where w is
 * the product of the Born radii.
 */
template <class Number>
Triple<Triple<Number>> coefficientsOf(const Vec3& dielectric, const Number& r2, const Number& w) {
    const Number rate = power(KirkwoodC * w, -1.0), e = exponential(-1.0 * r2 * rate),
                 inverseF = power(r2 + w * e, -0.5);
    const Number first = 1.0 - e * (1 / KirkwoodC), second = e * rate * (2 / KirkwoodC);
    std::array<Number, 5> b = {inverseF};
    for (int l = 1; l < 5; l++)
        b[l] = (1.0 - 2 * l) * b[l - 1] * inverseF * inverseF;
    Triple<Triple<Number>> a{};
    for (int l = 0; l < 3; l++)
        a[l] = {dielectric[l] * b[l], dielectric[l] * first * b[l + 1],
                dielectric[l] * (first * first * b[l + 2] + second * b[l + 1])};
    return a;
}

/**
 * W = (q + d.grad + Q:grad grad) Phi of the probe, in the source's reaction potential Phi = sum_l P_l a_l0. The
 * polynomials P_l are q, -d.r and r.Q.r, and r points from the source to the probe. A pair has the mean of its two W.
 */
template <class Number>
Number reaction(const Triple<Triple<Number>>& a, const Triple<Number>& r, const Moments<Number>& source,
                const Moments<Number>& probe) {
    const Triple<Number> ofSource = source.times(r), ofProbe = probe.times(r);
    const Triple<Number> p = {source.charge, -1.0 * dot(source.dipole, r), dot(r, ofSource)};
    const Number alongDipole = dot(probe.dipole, r), alongQuadrupole = dot(r, ofProbe);
    Number energy = 2.0 * a[2][0] * dot(probe.dipole, ofSource) - a[1][0] * dot(probe.dipole, source.dipole) +
                    4.0 * a[2][1] * dot(ofProbe, ofSource) - 2.0 * a[1][1] * dot(ofProbe, source.dipole);
    for (int l = 0; l < 3; l++)
        energy = energy + p[l] * (probe.charge * a[l][0] + alongDipole * a[l][1] + alongQuadrupole * a[l][2]) +
                 2.0 * a[2][0] * dot(source.quadrupole[l], probe.quadrupole[l]);
    return energy;
}

std::vector<Multipole> meanDipoles(const Sets& dipoles) {
    Vectors mean = dipoles[SetD];
    addScaled(mean, 1.0, dipoles[SetP]);
    scale(mean, 0.5);
    return asMultipoles(mean);
}

} // namespace

Kirkwood::Kirkwood(const SolventModel& model, const Structure& structure, const std::vector<Multipole>& moments)
    : model(model), structure(structure), moments(moments), numSites(static_cast<int>(moments.size())),
      radii(model, structure) {}

double Kirkwood::energyWith(int site, const Multipole& test, const std::vector<Multipole>& others) const {
    const Moments<double> own = momentsOf<double>(test);
    double energy = 0.0;
    for (int j = 0; j < numSites; j++) {
        const Vec3 r = displacement(structure, site, j);
        const auto a = coefficientsOf(model.dielectricFactors, r.dot(r), radii[site] * radii[j]);
        const Moments<double> other = momentsOf<double>(others[j]);
        energy += (reaction(a, tripleOf<double>(r), own, other) + reaction(a, tripleOf<double>(-r), other, own)) / 2;
    }
    return energy;
}

std::vector<double> Kirkwood::addDerivatives(const std::vector<Multipole>& first, const std::vector<Multipole>& second,
                                             std::vector<SiteTerms>& terms, std::vector<double>& byRadius) const {
    const auto sources = turning(first, ByFirst), probes = turning(second, BySecond);
    std::vector<double> energies(numSites);
    for (int i = 0; i < numSites; i++)
        for (int j = 0; j < numSites; j++) {
            const Vector r = variable(displacement(structure, i, j), ByR);
            const Scalar w = variable(Vec3(radii[i] * radii[j], 0, 0), ByProduct).x;
            const Scalar energy = 0.5 * reaction(coefficientsOf(model.dielectricFactors, Reference::dot(r, r), w),
                                                 {r.x, r.y, r.z}, sources[i], probes[j]);
            energies[i] += energy.value;
            addPairGradient(terms, i, j, valueOf(r), energy.gradient[ByR]);
            byRadius[i] += energy.gradient[ByProduct][0] * radii[j];
            byRadius[j] += energy.gradient[ByProduct][0] * radii[i];
            if (&first == &moments)
                terms[i].rotation += energy.gradient[ByFirst];
            if (&second == &moments)
                terms[j].rotation += energy.gradient[BySecond];
        }
    return energies;
}

void Kirkwood::addPermanentFields(const Selection& targets, const std::vector<Multipole>& sources, Sets& fields) const {
    for (int i = 0; i < numSites; i++)
        for (int axis = 0; axis < 3 && targets[i]; axis++) {
            const double energy = energyWith(i, pointDipole(unitVector(axis)), sources);
            for (Vectors& field : fields)
                field[i][axis] -= energy;
        }
}

void Kirkwood::addPermanent(std::vector<SiteTerms>& terms, Sets& fields) const {
    std::vector<double> byRadius(numSites);
    const std::vector<double> energies = addDerivatives(moments, moments, terms, byRadius);
    for (int i = 0; i < numSites; i++) {
        const double cavity = model.sites[i].cavityWeight / std::pow(radii[i], 6);
        terms[i].energy += energies[i] + cavity;
        byRadius[i] -= 6 * cavity / radii[i];
    }
    radii.addGradients(byRadius, terms);
    addPermanentFields(Selection(numSites, true), moments, fields);
}

void Kirkwood::addMutualField(const Sets& dipoles, Sets& fields) const {
    for (int i = 0; i < numSites; i++)
        for (int j = 0; j < numSites; j++) {
            const Vec3 r = displacement(structure, i, j);
            const Triple<double> a = coefficientsOf(model.dielectricFactors, r.dot(r), radii[i] * radii[j])[1];
            for (int set = 0; set < NumSets; set++)
                fields[set][i] += dipoles[set][j] * a[0] + r * (a[1] * r.dot(dipoles[set][j]));
        }
}

void Kirkwood::addPolarizationGradients(const Induced& induced, std::vector<SiteTerms>& terms) const {
    // Both sets feel the same reaction field, so only their mean interacts with the permanent moments.
    const std::vector<Multipole> mean = meanDipoles(induced.dipoles);
    std::vector<double> byRadius(numSites);
    addDerivatives(moments, mean, terms, byRadius);
    addDerivatives(mean, moments, terms, byRadius);
    for (const auto& [d, p] : induced.couplings)
        addDerivatives(asMultipoles(d), asMultipoles(p), terms, byRadius);
    radii.addGradients(byRadius, terms);
}

void Kirkwood::addFieldsAt(const Selection& targets, const std::vector<Multipole>& sources, const Sets& dipoles,
                           Sets& fields) const {
    addPermanentFields(targets, sources, fields);
    addMutualField(dipoles, fields);
}

void Kirkwood::addTestEnergies(const Selection& targets, const std::vector<Multipole>& tests, const Sets& dipoles,
                               std::vector<double>& energies) const {
    const std::vector<Multipole> mean = meanDipoles(dipoles);
    for (int i = 0; i < numSites; i++)
        if (targets[i])
            energies[i] += energyWith(i, tests[i], moments) + energyWith(i, tests[i], mean);
}

} // namespace OpenMMPolar::Reference
