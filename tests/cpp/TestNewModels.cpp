// What no public force uses yet, against brute force: another pair model, and other boundaries.
#include "Environment.h"
#include "TestSystems.h"
#include "openmmapi/src/electrostatics/CalcPolarizableMultipoleForceKernel.h"
#include "openmmapi/src/vdw/CalcBufferedVdwForceKernel.h"
#include <random>

using namespace OpenMMPolar;
using OpenMM::Vec3;

namespace {

constexpr double Coulomb = 138.93545764438198; // kJ nm/(mol e^2)
constexpr int Side = 3, Count = Side * Side * 2;
constexpr double Spacing = 0.33; // nm

using Kernel = CalcPolarizableMultipoleForceKernel;
using Radial = std::array<double, 5>;
using Energy = std::function<double(const Vectors&)>;

/** B_n = (-1/r d/dr)^n of erf(r/w)/r, or of 1/r if the width w is 0. */
Radial radial(double r, double width) {
    Radial b{width > 0 ? std::erf(r / width) / r : 1 / r};
    double gaussian = width > 0 ? 2 * std::exp(-r * r / (width * width)) / (width * std::sqrt(M_PI)) : 0.0;
    for (int n = 1; n < 5; n++) {
        b[n] = ((2 * n - 1) * b[n - 1] - gaussian) / (r * r);
        gaussian *= width > 0 ? 2 / (width * width) : 0.0;
    }
    return b;
}

struct Moments {
    double charge = 0.0;
    Vec3 dipole;
    std::array<Vec3, 3> quadrupole{};
};

/** The energy of two multipoles in e^2/nm, where r leads from the first to the second (Smith 1998). */
double pairEnergy(const Moments& i, const Moments& j, const Vec3& r, const Radial& b) {
    Vec3 qi, qj;
    double qq = 0.0;
    for (int a = 0; a < 3; a++) {
        qi[a] = i.quadrupole[a].dot(r);
        qj[a] = j.quadrupole[a].dot(r);
        qq += i.quadrupole[a].dot(j.quadrupole[a]);
    }
    const double di = i.dipole.dot(r), dj = j.dipole.dot(r), ri = qi.dot(r), rj = qj.dot(r);
    return b[0] * i.charge * j.charge + b[1] * (j.charge * di - i.charge * dj + i.dipole.dot(j.dipole)) +
           b[2] * (i.charge * rj + j.charge * ri - di * dj + 2 * (j.dipole.dot(qi) - i.dipole.dot(qj) + qq)) +
           b[3] * (di * rj - dj * ri - 4 * qi.dot(qj)) + b[4] * ri * rj;
}

/** Neutral, unbonded sites on a shaken lattice, in a cubic box. */
struct Cluster {
    explicit Cluster(double edge) : edge(edge) {
        std::mt19937 random(3);
        const auto draw = [&](double width) { return std::uniform_real_distribution(-width, width)(random); };
        system.setDefaultPeriodicBoxVectors({edge, 0, 0}, {0, edge, 0}, {0, 0, edge});
        for (int i = 0; i < Count; i++) {
            const int x = i % Side, y = i / Side % Side, z = i / Side / Side;
            system.addParticle(10.0);
            positions.push_back(Vec3(x, y, z) * Spacing + Vec3{draw(0.06), draw(0.06), draw(0.06)});
            const double xx = draw(4e-4), yy = draw(4e-4), xy = draw(4e-4), xz = draw(4e-4), yz = draw(4e-4);
            moments.push_back({(x + y + z) % 2 == 0 ? 0.3 : -0.3,
                               Vec3{draw(0.01), draw(0.01), draw(0.01)},
                               {Vec3(xx, xy, xz), Vec3(xy, yy, yz), Vec3(xz, yz, -xx - yy)}});
            widths.push_back(0.13 + draw(0.04));
        }
    }

    Multipoles& addMultipoles() {
        auto* force = new Multipoles();
        system.addForce(force);
        force->setMutualInducedTargetEpsilon(1e-6);
        for (int i = 0; i < Count; i++) {
            const auto& [charge, d, q] = moments[i];
            force->addMultipole(charge, {d[0], d[1], d[2]},
                                {q[0][0], q[0][1], q[0][2], q[1][0], q[1][1], q[1][2], q[2][0], q[2][1], q[2][2]},
                                Multipoles::NoAxisType, -1, -1, -1, 0.39, std::sqrt(widths[i]), Polarizability);
        }
        return *force;
    }

    /** Calls visit(i, j, r) for each pair that the boundary admits, in both orders. */
    template <class Visit>
    void forEachPair(const Vectors& at, const Boundary& boundary, const Visit& visit) const {
        for (int i = 0; i < Count; i++)
            for (int j = 0; j < Count; j++) {
                Vec3 r = at[j] - at[i];
                for (int a = 0; a < 3 && boundary.periodic; a++)
                    r[a] -= edge * std::round(r[a] / edge);
                if (i != j && (!boundary.hasCutoff() || r.dot(r) < boundary.cutoff * boundary.cutoff))
                    visit(i, j, r);
            }
    }

    /** With Gaussian damping, and dipoles from Jacobi's iteration. In kJ/mol. */
    double multipoleEnergy(const Vectors& at, const Boundary& boundary) const {
        struct Coupling {
            int i, j;
            Vec3 r;
            Radial b;
        };
        std::vector<Coupling> couplings;
        double energy = 0.0;
        Vectors fixedField(Count), induced(Count);
        forEachPair(at, boundary, [&](int i, int j, const Vec3& r) {
            energy += pairEnergy(moments[i], moments[j], r, radial(std::sqrt(r.dot(r)), 0.0)) / 2;
            couplings.push_back({i, j, r, radial(std::sqrt(r.dot(r)), std::hypot(widths[i], widths[j]))});
            for (int a = 0; a < 3; a++) {
                Moments probe;
                probe.dipole[a] = 1.0;
                fixedField[i][a] -= pairEnergy(probe, moments[j], r, couplings.back().b);
            }
        });
        for (int pass = 0; pass < 20; pass++) {
            Vectors field = fixedField;
            for (const auto& [i, j, r, b] : couplings)
                field[i] += r * (b[2] * induced[j].dot(r)) - induced[j] * b[1];
            for (int i = 0; i < Count; i++)
                induced[i] = field[i] * Polarizability;
        }
        for (int i = 0; i < Count; i++)
            energy -= induced[i].dot(fixedField[i]) / 2;
        return Coulomb * energy;
    }

    static constexpr double Polarizability = 0.0015; // nm^3
    double edge;
    OpenMM::System system;
    Vectors positions;
    std::vector<Moments> moments;
    std::vector<double> widths; ///< nm
};

Vectors differentiate(const Energy& energy, const Vectors& positions) {
    constexpr double Step = 1e-6;
    Vectors forces(positions.size());
    for (size_t i = 0; i < positions.size(); i++)
        for (int a = 0; a < 3; a++)
            for (const double sign : {-1.0, 1.0}) {
                Vectors moved = positions;
                moved[i][a] += sign * Step;
                forces[i][a] -= sign * energy(moved) / (2 * Step);
            }
    return forces;
}

void expectResults(const Simulation& simulation, const Energy& energy, const Vectors& positions, double tolerance) {
    EXPECT_NEAR(simulation.energy(), energy(positions), tolerance * std::abs(energy(positions)));
    EXPECT_LT(relativeError(simulation.forces(), differentiate(energy, positions)), tolerance);
}

class NewModels : public testing::TestWithParam<std::string> {
protected:
    static OpenMM::Platform& platform() { return OpenMM::Platform::getPlatformByName(GetParam()); }

    /** The kernel gets the Gaussian model and one boundary, and brute force another. */
    static void checkGaussian(Cluster& cluster, const Multipoles& force, const Boundary& ofKernel,
                              const Boundary& ofOracle, double tolerance) {
        Simulation simulation(cluster.system, cluster.positions, platform());
        MultipoleModel model = createMultipoleModel(cluster.system, force);
        model.pairModel = "gaussian";
        model.boundary = ofKernel;
        const auto setModel = [&] { simulation.kernel<Kernel>(0).setModel(model); };
        if (GetParam() == "Reference") {
            EXPECT_TRUE(failsWith(setModel, {"no pair model 'gaussian'"}));
            return;
        }
        setModel();
        expectResults(
            simulation, [&](const Vectors& at) { return cluster.multipoleEnergy(at, ofOracle); }, cluster.positions,
            tolerance);
    }
};

} // namespace

TEST_P(NewModels, GaussianDampingInVacuum) {
    Cluster cluster(2.0);
    checkGaussian(cluster, cluster.addMultipoles(), {}, {}, 2e-5);
}

TEST_P(NewModels, GaussianDampingInABoxWithoutEwald) {
    Cluster cluster(Side * Spacing);
    Multipoles& force = cluster.addMultipoles();
    force.setNonbondedMethod(Multipoles::PME);
    force.setCutoffDistance(0.47);
    const Boundary boundary{true, 0.47};
    checkGaussian(cluster, force, boundary, boundary, 2e-5);
}

TEST_P(NewModels, GaussianDampingUnderEwald) {
    // The box is so large that the images add little.
    Cluster cluster(20.0);
    Multipoles& force = cluster.addMultipoles();
    force.setNonbondedMethod(Multipoles::PME);
    force.setCutoffDistance(9.0);
    force.setPMEParameters(0.35, 32, 32, 32);
    checkGaussian(cluster, force, {true, 9.0, 0.0, LongRange::Ewald}, {}, 1e-4);
}

TEST_P(NewModels, VdwWithASharpCutoffAndNoBox) {
    constexpr double Sigma = 0.3, Epsilon = 0.5;
    Cluster cluster(Side * Spacing);
    auto* force = new Vdw();
    cluster.system.addForce(force);
    force->setSigmaCombiningRule("ARITHMETIC");
    for (int i = 0; i < Count; i++)
        force->addParticle(i, Sigma / 2, Epsilon, 0.0);
    Simulation simulation(cluster.system, cluster.positions, platform());
    VdwModel model = createVdwModel(cluster.system, *force);
    model.boundary = {false, 0.47};
    simulation.kernel<CalcBufferedVdwForceKernel>(0).setModel(model);

    const auto energy = [&](const Vectors& at) {
        double sum = 0.0;
        cluster.forEachPair(at, model.boundary, [&](int /*i*/, int /*j*/, const Vec3& r) {
            const double rho = std::sqrt(r.dot(r)) / Sigma; // Halgren 1992
            sum += Epsilon * std::pow(1.07 / (rho + 0.07), 7) * (1.12 / (std::pow(rho, 7) + 0.12) - 2) / 2;
        });
        return sum;
    };
    expectResults(simulation, energy, cluster.positions, 2e-5);
}

TEST_P(NewModels, AModelThatIsRefusedLeavesTheLastInUse) {
    const PolarSystem source(true);
    Simulation simulation(source, GetParam());
    const double energy = simulation.energy();
    MultipoleModel unknown = createMultipoleModel(source.system, source.multipoles), tapered = unknown;
    unknown.pairModel = "unheard";
    tapered.boundary.switching = 0.5;
    EXPECT_TRUE(failsWith([&] { simulation.kernel<Kernel>(0).setModel(unknown); }, {"no pair model 'unheard'"}));
    EXPECT_TRUE(failsWith([&] { simulation.kernel<Kernel>(0).setModel(tapered); }, {"boundary is not supported"}));
    EXPECT_NEAR(simulation.energy(), energy, 1e-4 * std::abs(energy));
}

INSTANTIATE_TEST_SUITE_P(EachPlatform, NewModels, testing::ValuesIn(getTestPlatforms()),
                         [](const auto& test) { return test.param; });
