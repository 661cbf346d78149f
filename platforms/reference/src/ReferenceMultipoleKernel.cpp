#include "ReferenceMultipoleKernel.h"

namespace OpenMMPolar::Reference {

namespace {

constexpr const char* ForceName = "PolarizableMultipoleForce";

} // namespace

void MultipoleKernel::setModel(const MultipoleModel& newModel) {
    model = MultipoleModel(newModel); // a copy that fails leaves the old model whole
    predictor.clear();
}

Solution MultipoleKernel::solve(const Electrostatics& electrostatics, double time) {
    Solution solution = solveDipoles(electrostatics, predictor.guess(time));
    statistics.iterations = solution.iterations;
    statistics.residual = solution.residual;
    statistics.totalSolves++;
    statistics.totalIterations += solution.iterations;
    return solution;
}

double MultipoleKernel::execute(OpenMM::ContextImpl& context, bool includeForces, bool /*includeEnergy*/) {
    const Electrostatics electrostatics(model, readStructure(context, model.usePme));
    const Structure& structure = electrostatics.getStructure();
    const Solution solution = solve(electrostatics, context.getTime());
    const std::vector<SiteTerms> terms =
        electrostatics.computeTerms(solution.induced, solution.residuals, includeForces);
    const double energy = sumEnergy(ForceName, structure, terms, CoulombConstant);
    if (includeForces) {
        addForces(context, ForceName, structure, terms, CoulombConstant);
        if (model.usePredictor && model.polarization == PolarizableMultipoleForce::Mutual)
            predictor.record(context.getTime(), structure, solution);
    }
    return energy;
}

void MultipoleKernel::getDipoles(OpenMM::ContextImpl& context, Vectors& permanent, Vectors& induced) {
    const Electrostatics electrostatics(model, readStructure(context, model.usePme));
    induced = solve(electrostatics, context.getTime()).induced.dipoles[SetD];
    permanent.clear();
    for (const Multipole& moments : electrostatics.getMoments())
        permanent.push_back(moments.dipole);
}

void MultipoleKernel::getElectrostaticPotential(OpenMM::ContextImpl& context, const Vectors& points,
                                                std::vector<double>& potential) {
    const Electrostatics electrostatics(model, readStructure(context, model.usePme));
    const Solution solution = solve(electrostatics, context.getTime());
    potential.clear();
    for (const Vec3& point : points)
        potential.push_back(CoulombConstant * electrostatics.potentialAt(point, solution.induced.dipoles[SetD]));
}

} // namespace OpenMMPolar::Reference
