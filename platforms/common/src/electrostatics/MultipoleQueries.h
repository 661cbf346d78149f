#ifndef OPENMMPOLAR_COMMON_MULTIPOLEQUERIES_H_
#define OPENMMPOLAR_COMMON_MULTIPOLEQUERIES_H_

#include "electrostatics/MultipoleEngine.h"
#include "openmmpolar/EnergyComponents.h"

namespace OpenMMPolar {

/** Answers one query about the multipoles, from the engine's last solve if that still holds. */
class MultipoleQueries {
public:
    MultipoleQueries(MultipoleEngine& engine, SolverStatistics& statistics) : engine(engine), statistics(statistics) {}

    /** The permanent and the induced ones. */
    std::pair<std::vector<OpenMM::Vec3>, std::vector<OpenMM::Vec3>> getDipoles();
    std::vector<double> getPotential(const std::vector<OpenMM::Vec3>& points);
    OpenMM::Vec3 getSystemDipole();
    EnergyComponents getEnergyComponents();
    std::vector<OpenMM::Vec3> getElectricField(const std::vector<int>& particles, const std::vector<int>& excluded);
    Matrix3 getVirial();
    double getDerivative(int index);

private:
    /** Gives the sums. First solves, and computes the results needed, unless they are there. */
    Sums solvedSums(const std::function<Summation()>& describe, bool hasResults = true, Outputs needed = {});
    Sums dipoleSums();
    /** Evaluates the companion with these dipoles, which are real4 for each set and sorted site. */
    double evaluateWith(std::vector<double> dipoles, const MultipoleControls& controls, Outputs wanted);
    Matrix3 virialOfOrders();

    MultipoleEngine& engine;
    SolverStatistics& statistics;
};

} // namespace OpenMMPolar

#endif
