#ifndef OPENMMPOLAR_CPU_MULTIPOLESITES_H_
#define OPENMMPOLAR_CPU_MULTIPOLESITES_H_

#include "electrostatics/penetration/ChargeFlux.h"
#include "evaluation/ForceShares.h"
#include "solver/PolarizableSites.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

/** The multipole sites of one evaluation: where they are, and what the frames and the controls make of them. */
class MultipoleSites : public PolarizableSites {
public:
    /// A site's force goes to its particle and to the Z, X and Y atoms of its frame.
    static constexpr size_t SharesPerSite = 4;

    MultipoleSites(ThreadTeam& team, const MultipoleModel& model) : PolarizableSites(team, model) {
        if (model.hasFlux())
            flux.emplace(this->model);
    }

    /** Throws if a position or a frame is unusable. */
    void prepare(Structure newStructure, const MultipoleControls& newControls, Purpose purpose);

    const MultipoleSite& parametersOf(int sorted) const { return model.sites[order.particleOf(sorted)]; }
    /** In the lab frame, without the controls' factor. */
    Scalar::Multipole unscaledMoments(int sorted) const;
    /** In nm, as the Context has it. */
    Vector positionOf(int sorted) const { return toVector(structure->positions[order.particleOf(sorted)]); }

    /** Turns the force and the torque on a site into its shares, and returns what the torque adds to the virial. */
    Scalar::Matrix shareOut(int sorted, Vector force, Vector torque, ForceShares& forces) const;
    size_t bytes() const;

    std::optional<ChargeFlux> flux;

private:
    Scalar::Frame frameOf(int particle) const;
};

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#endif
