#include "electrostatics/terms/Ewald.h"
#include <algorithm>
#include <cmath>

namespace OpenMMPolar {

namespace {

Mesh::SourceBounds larger(const Mesh::SourceBounds& a, double factor, const Mesh::SourceBounds& b) {
    return {std::max(a.charge, factor * b.charge), std::max(a.dipole, factor * b.dipole),
            std::max(a.quadrupole, factor * b.quadrupole)};
}

} // namespace

Ewald::Ewald(Device& device, SpatialOrder& order, MultipoleSites& sites, DeviceArray& status, Totals& totals,
             const MultipoleModel& model, const MultipoleVariant& variant, const Defines& defines)
    : device(device), sites(sites), status(status), totals(totals), mergesSets(variant.polarizable && !variant.mutual),
      mesh(device, order, status, variant.meshSettings(model)),
      programs(device, "electrostatics/terms/ewald.cc", defines), netCharge(device, "netCharge", Types::Real, 1),
      mergedDipoles(device, "mergedDipoles", Types::Real4, mergesSets ? sites.induced.numVectors() : 0) {}

void Ewald::upload(const MultipoleModel& model) {
    beta = model.ewaldAlpha;
    groups.assign(model.numMomentGroups, {});
    for (const MultipoleSite& site : model.sites) {
        const std::array<double, 6>& q = site.quadrupole;
        const double quadrupole = length({q[0], q[3], q[5]}) + 2.0 * length({q[1], q[2], q[4]});
        Group& group = groups[site.momentGroup];
        group = {group.netCharge + site.charge,
                 larger(group.largest, 1.0, {std::abs(site.charge), length(site.dipole), quadrupole})};
    }
}

void Ewald::prepare(const MultipoleControls& controls, double headroom) {
    Mesh::SourceBounds bounds;
    double charge = 0.0;
    for (size_t g = 0; g < groups.size(); g++) {
        charge += controls.momentFactors[g] * groups[g].netCharge;
        bounds = larger(bounds, std::abs(controls.momentFactors[g]), groups[g].largest);
    }
    bounds.dipole += 2.0 * OrdinaryDipole;
    mesh.update(beta, bounds, headroom);
    if (charge != uploadedCharge)
        netCharge.upload(std::vector{charge});
    uploadedCharge = charge;
}

// Without Mutual polarization the dipoles of pass 0 are zero, so their channels need no merging.
void Ewald::enqueueField(int pass) {
    if (hasAllSources(pass))
        mesh.enqueueSpread(sites.induced.dipoles, pass);
    else
        mesh.enqueueSpreadDipoles(sites.induced.sources, pass);
    mesh.enqueueConvolution(pass);
    enqueueGather(pass);
}

void Ewald::enqueueGather(int pass) {
    InducedDipoles& induced = sites.induced;
    programs[ForcesOnly].launchRange("gatherField", mesh.gatherWork(), mesh.gatherArgs(), sites.momentArgs(),
                                     induced.polarizabilities, induced.dipoles, induced.sources, induced.longRangeField,
                                     induced.longRangeHessians, status, named("pass", pass));
}

void Ewald::enqueueForces(Outputs wanted, bool withField) {
    if (mergesSets)
        programs[ForcesOnly].launch("mergeSets", device.numAtoms(), device.numAtomsArg(), sites.induced.dipoles,
                                    mergedDipoles);
    DeviceArray& dipoles = mergesSets ? mergedDipoles : sites.induced.dipoles;
    mesh.enqueueSpread(dipoles, ResultsPass);
    mesh.enqueueConvolution(ResultsPass, wanted.virial ? &totals.blockSums : nullptr);
    programs[wanted].launchRange("gatherForces", mesh.gatherWork(), mesh.gatherArgs(), sites.momentArgs(),
                                 mesh.meshMoments, netCharge, named("dipoles", dipoles), sites.longRangeSums,
                                 sites.longRangeVirials, status);
    if (withField)
        enqueueGather(ResultsPass);
}

} // namespace OpenMMPolar
