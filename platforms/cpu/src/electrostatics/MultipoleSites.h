#ifndef OPENMMPOLAR_CPU_MULTIPOLESITES_H_
#define OPENMMPOLAR_CPU_MULTIPOLESITES_H_

#include "evaluation/ForceShares.h"
#include "neighbors/SpatialOrder.h"
#include "openmmapi/src/electrostatics/model/MultipoleControls.h"
#include <optional>

namespace OpenMMPolar::Cpu::POLAR_ISA {

/** The multipole sites of one evaluation: where they are, and what the frames and the controls make of them. */
class MultipoleSites {
public:
    /// A site's force goes to its particle and to the Z, X and Y atoms of its frame.
    static constexpr size_t SharesPerSite = 4;

    MultipoleSites(ThreadTeam& team, const MultipoleModel& model);

    /** Throws if a position or a frame is unusable. */
    void prepare(Structure newStructure, const MultipoleControls& newControls, Purpose purpose);

    int size() const { return static_cast<int>(model.sites.size()); }
    const MultipoleSite& parametersOf(int sorted) const { return model.sites[order.particleOf(sorted)]; }
    /** In the lab frame, without the controls' factor. */
    Scalar::Multipole unscaledMoments(int sorted) const;
    /** q r + d, in e nm, with the position as the Context has it. */
    Vector dipoleAboutOrigin(int sorted, const Scalar::Multipole& m) const {
        return toVector(structure->positions[order.particleOf(sorted)]) * m.charge + m.dipole;
    }

    /** Turns the force and the torque on a site into its shares, and returns what the torque adds to the virial. */
    Scalar::Matrix shareOut(int sorted, Vector force, Vector torque, ForceShares& forces) const;
    std::vector<int> listReceivers() const;
    size_t bytes() const;

    ThreadTeam& team;
    const MultipoleModel model;
    std::optional<Structure> structure;
    MultipoleControls controls;
    Vector field{}; ///< the external one over the Coulomb constant, e/nm^2
    SpatialOrder order;
    Moments moments;                      ///< in the lab frame
    std::vector<double> polarizabilities; ///< nm^3

private:
    Scalar::Frame frameOf(int particle) const;
};

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#endif
