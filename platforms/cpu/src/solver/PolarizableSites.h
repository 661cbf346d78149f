#ifndef OPENMMPOLAR_CPU_POLARIZABLESITES_H_
#define OPENMMPOLAR_CPU_POLARIZABLESITES_H_

#include "neighbors/SpatialOrder.h"
#include "openmmapi/src/electrostatics/model/MultipoleControls.h"
#include <optional>

namespace OpenMMPolar::Cpu::POLAR_ISA {

/** What a solver sees of the sites of one evaluation. */
struct PolarizableSites {
    PolarizableSites(ThreadTeam& team, const MultipoleModel& model)
        : team(team), model(model), moments(model.sites.size()), polarizabilities(model.sites.size()) {}

    int size() const { return static_cast<int>(model.sites.size()); }

    ThreadTeam& team;
    const MultipoleModel model;
    std::optional<Structure> structure;
    MultipoleControls controls;
    Vector field{}; ///< the external one over the Coulomb constant, e/nm^2
    SpatialOrder order;
    Moments moments;                      ///< in the lab frame
    std::vector<double> polarizabilities; ///< nm^3
};

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#endif
