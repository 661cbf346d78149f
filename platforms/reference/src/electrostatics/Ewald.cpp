#include "electrostatics/Ewald.h"
#include <algorithm>

namespace OpenMMPolar::Reference {

namespace {

// A multipole in a fixed potential has the energy q phi + d.grad phi + Q:grad grad phi.

double energyIn(const SitePotential& phi, const Multipole& m) {
    return m.charge * phi.value + m.dipole.dot(phi.gradient) + contract(m.quadrupole, phi.hessian);
}

Vec3 gradientIn(const SitePotential& phi, const Multipole& m) {
    const Vec3 ofQuadrupole(contract(m.quadrupole, phi.third[0]), contract(m.quadrupole, phi.third[1]),
                            contract(m.quadrupole, phi.third[2]));
    return phi.gradient * m.charge + multiply(phi.hessian, m.dipole) + ofQuadrupole;
}

Vec3 rotationIn(const SitePotential& phi, const Multipole& m) {
    return m.dipole.cross(phi.gradient) + contractRotation(m.quadrupole, phi.hessian);
}

/** A strain eps shrinks the moments in grid coordinates, as d -> d - eps d and Q -> Q - eps Q - Q eps^T. */
void addStrainIn(const SitePotential& phi, const Multipole& m, Matrix3& strain) {
    for (int a = 0; a < 3; a++)
        strain[a] -= m.dipole * phi.gradient[a] + multiply(m.quadrupole, phi.hessian[a]) * 2.0;
}

/** -(beta/sqrt(pi)) [q q' + (2/3) beta^2 d.d' + (8/5) beta^4 Q:Q'], which is the self energy if both are the same. */
double selfEnergy(const Multipole& m, const Multipole& other, double beta) {
    const double beta2 = beta * beta;
    return -beta / std::sqrt(Pi) *
           (m.charge * other.charge + 2.0 / 3.0 * beta2 * m.dipole.dot(other.dipole) +
            8.0 / 5.0 * beta2 * beta2 * contract(m.quadrupole, other.quadrupole));
}

std::vector<Multipole> withDipoles(std::vector<Multipole> moments, const Vectors& dipoles) {
    for (size_t i = 0; i < moments.size(); i++)
        moments[i].dipole += dipoles[i];
    return moments;
}

} // namespace

Ewald::Ewald(const MultipoleModel& model, const Structure& structure, const std::vector<Multipole>& moments)
    : moments(moments), numSites(static_cast<int>(moments.size())), beta(model.ewaldAlpha),
      selfField(4.0 * beta * beta * beta / (3.0 * std::sqrt(Pi))), grid(model.grid, beta, structure),
      permanentPotential(moments.size()) {
    // The background that neutralizes a net charge Q adds -pi Q^2 / (2 V beta^2).
    for (const Multipole& m : moments)
        netCharge += m.charge;
    backgroundPotential = -Pi * netCharge / (volumeOf(structure.box) * beta * beta);
    const ComplexGrid potential = grid.solve(moments, std::vector<Multipole>(moments.size()));
    for (int i = 0; i < numSites; i++)
        permanentPotential[i] = grid.gather(potential, i, 3)[0];
}

ComplexGrid Ewald::solve(const Sets& dipoles) const {
    return grid.solve(asMultipoles(dipoles[SetD]), asMultipoles(dipoles[SetP]));
}

void Ewald::addPermanent(std::vector<SiteTerms>& terms, Sets& fields) const {
    for (int i = 0; i < numSites; i++) {
        const Multipole& m = moments[i];
        const SitePotential& phi = permanentPotential[i];
        terms[i].energy += 0.5 * (energyIn(phi, m) + m.charge * backgroundPotential) + selfEnergy(m, m, beta);
        terms[i].gradient += gradientIn(phi, m);
        terms[i].rotation += rotationIn(phi, m);
        for (Vectors& field : fields)
            field[i] += m.dipole * selfField - phi.gradient;
    }
}

void Ewald::addMutualField(const Sets& dipoles, Sets& fields) const {
    const ComplexGrid potential = solve(dipoles);
    for (int i = 0; i < numSites; i++) {
        const std::array<SitePotential, 2> phi = grid.gather(potential, i, 1);
        for (int set = 0; set < NumSets; set++)
            fields[set][i] += dipoles[set][i] * selfField - phi[set].gradient;
    }
}

void Ewald::addPolarizationGradients(const Induced& induced, std::vector<SiteTerms>& terms) const {
    // Both sets feel the same long-range field, so only their mean interacts with the permanent moments.
    const ComplexGrid potential = solve(induced.dipoles);
    for (int i = 0; i < numSites; i++) {
        const Vec3 mean = meanOfSets(induced.dipoles, i);
        terms[i].gradient += multiply(permanentPotential[i].hessian, mean);
        terms[i].rotation -= moments[i].dipole.cross(mean) * selfField;
        for (const SitePotential& phi : grid.gather(potential, i, 3)) {
            terms[i].gradient += gradientIn(phi, moments[i]) * 0.5;
            terms[i].rotation += rotationIn(phi, moments[i]) * 0.5;
        }
    }
    for (const Sets& coupling : induced.couplings) {
        const ComplexGrid coupled = coupling == induced.dipoles ? potential : solve(coupling);
        for (int i = 0; i < numSites; i++) {
            const auto [ofD, ofP] = grid.gather(coupled, i, 2);
            terms[i].gradient +=
                (multiply(ofP.hessian, coupling[SetD][i]) + multiply(ofD.hessian, coupling[SetP][i])) * 0.5;
        }
    }
}

void Ewald::addFieldsAt(const Selection& targets, const std::vector<Multipole>& sources, const Sets& dipoles,
                        Sets& fields) const {
    const ComplexGrid potential = grid.solve(withDipoles(sources, dipoles[SetD]), withDipoles(sources, dipoles[SetP]));
    for (int i = 0; i < numSites; i++) {
        if (!targets[i])
            continue;
        const std::array<SitePotential, 2> phi = grid.gather(potential, i, 1);
        for (int set = 0; set < NumSets; set++)
            fields[set][i] += (sources[i].dipole + dipoles[set][i]) * selfField - phi[set].gradient;
    }
}

void Ewald::addTestEnergies(const Selection& targets, const std::vector<Multipole>& tests, const Sets& dipoles,
                            std::vector<double>& energies) const {
    const ComplexGrid potential = solve(dipoles);
    for (int i = 0; i < numSites; i++) {
        if (!targets[i])
            continue;
        const Multipole& test = tests[i];
        energies[i] += energyIn(permanentPotential[i], test) + test.charge * backgroundPotential +
                       2.0 * selfEnergy(test, moments[i], beta) - selfField * test.dipole.dot(meanOfSets(dipoles, i));
        for (const SitePotential& phi : grid.gather(potential, i, 2))
            energies[i] += 0.5 * energyIn(phi, test);
    }
}

Matrix3 Ewald::strainDerivative(const std::vector<Multipole>& first, const std::vector<Multipole>& second) const {
    Matrix3 strain = grid.influenceStrain(first, second);
    const ComplexGrid potential = grid.solve(first, second);
    for (int i = 0; i < numSites; i++) {
        const auto [ofFirst, ofSecond] = grid.gather(potential, i, 2);
        addStrainIn(ofSecond, first[i], strain);
        addStrainIn(ofFirst, second[i], strain);
    }
    return strain;
}

Matrix3 Ewald::strainDerivative(const Induced& induced) const {
    // With B that energy and M the moments, U = (1/2) B(M, M + mu_d + mu_p) + (1/2) the couplings' B(d, p).
    Matrix3 strain;
    addScaled(
        strain, 0.5,
        strainDerivative(moments, withDipoles(withDipoles(moments, induced.dipoles[SetD]), induced.dipoles[SetP])));
    for (const auto& [d, p] : induced.couplings)
        addScaled(strain, 0.5, strainDerivative(asMultipoles(d), asMultipoles(p)));
    // The background's energy goes with 1/V.
    for (int axis = 0; axis < 3; axis++)
        strain[axis][axis] -= 0.5 * netCharge * backgroundPotential;
    return strain;
}

} // namespace OpenMMPolar::Reference
