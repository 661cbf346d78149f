#include "ReferenceReciprocalSpace.h"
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

/** -(beta/sqrt(pi)) [q^2 + (2/3) beta^2 d.d + (8/5) beta^4 Q:Q] */
double selfEnergy(const Multipole& m, double beta) {
    const double beta2 = beta * beta;
    return -beta / std::sqrt(Pi) *
           (m.charge * m.charge + 2.0 / 3.0 * beta2 * m.dipole.dot(m.dipole) +
            8.0 / 5.0 * beta2 * beta2 * contract(m.quadrupole, m.quadrupole));
}

std::vector<Multipole> asMultipoles(const Vectors& dipoles) {
    std::vector<Multipole> result(dipoles.size());
    std::transform(dipoles.begin(), dipoles.end(), result.begin(), pointDipole);
    return result;
}

} // namespace

ReciprocalSpace::ReciprocalSpace(const MultipoleModel& model, const Structure& structure,
                                 const std::vector<Multipole>& moments)
    : moments(moments), numSites(static_cast<int>(moments.size())), beta(model.ewaldAlpha),
      selfField(4.0 * beta * beta * beta / (3.0 * std::sqrt(Pi))), volume(boxVolume(structure)), grid(model, structure),
      permanentPotential(moments.size()) {
    const ComplexGrid potential = grid.solve(moments, std::vector<Multipole>(moments.size()));
    for (int i = 0; i < numSites; i++)
        permanentPotential[i] = grid.gather(potential, i, 3)[0];
}

ComplexGrid ReciprocalSpace::solve(const Sets& dipoles) const {
    return grid.solve(asMultipoles(dipoles[SetD]), asMultipoles(dipoles[SetP]));
}

void ReciprocalSpace::addPermanent(std::vector<SiteTerms>& terms, Sets& fields) const {
    // The background that neutralizes a net charge Q adds -pi Q^2 / (2 V beta^2).
    double backgroundPotential = 0.0;
    for (const Multipole& m : moments)
        backgroundPotential -= Pi * m.charge / (volume * beta * beta);

    for (int i = 0; i < numSites; i++) {
        const Multipole& m = moments[i];
        const SitePotential& phi = permanentPotential[i];
        terms[i].energy += 0.5 * (energyIn(phi, m) + m.charge * backgroundPotential) + selfEnergy(m, beta);
        terms[i].gradient += gradientIn(phi, m);
        terms[i].rotation += rotationIn(phi, m);
        for (Vectors& field : fields)
            field[i] += m.dipole * selfField - phi.gradient;
    }
}

void ReciprocalSpace::addMutualField(const Sets& dipoles, Sets& fields) const {
    const ComplexGrid potential = solve(dipoles);
    for (int i = 0; i < numSites; i++) {
        const std::array<SitePotential, 2> phi = grid.gather(potential, i, 1);
        for (int set = 0; set < NumSets; set++)
            fields[set][i] += dipoles[set][i] * selfField - phi[set].gradient;
    }
}

void ReciprocalSpace::addPolarizationGradients(const Induced& induced, std::vector<SiteTerms>& terms) const {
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

} // namespace OpenMMPolar::Reference
