#include "electrostatics/solvent/Kirkwood.h"

namespace OpenMMPolar {

Kirkwood::Kirkwood(Device& device, SpatialOrder& order, MultipoleSites& sites, DeviceArray& status,
                   const Defines& defines)
    : device(device), order(order), sites(sites), status(status),
      bornProgram(device, "electrostatics/solvent/bornRadii.cc", defines),
      programs(device, "electrostatics/solvent/kirkwood.cc", defines),
      solventSettings(device, "solventSettings", Types::Real4, 2),
      descreenRecords(device, "descreenRecords", Types::Real4, device.numAtoms()),
      radiiAndWeights(device, "radiiAndWeights", Types::Real2, device.numAtoms()),
      neckPlaces(device, "neckPlaces", Types::Int2, device.numAtoms()), necks(device, "necks", Types::Real2, 0),
      bornRadii(device, "bornRadii", Types::Real4, device.numAtoms()),
      byIntegral(device, "byIntegral", Types::Real, device.numAtoms()),
      orderPairs(device, "orderPairs", Types::Real4, 0) {}

void Kirkwood::upload(const MultipoleModel& model) {
    const SolventModel& solvent = *model.solvent;
    std::vector<double> records, own, constants;
    std::vector<int> places;
    for (const SolventSite& site : solvent.sites) {
        records.insert(records.end(), {site.start, site.ball, site.descreenRadius, site.neckFactor});
        own.insert(own.end(), {site.radius, site.cavityWeight});
        places.insert(places.end(), {site.neckRow, site.neckColumn});
    }
    for (const auto& [a, b] : solvent.necks)
        constants.insert(constants.end(), {a, b});
    const OpenMM::Vec3 &c = solvent.dielectricFactors, &beta = solvent.tanhCoefficients;
    solventSettings.upload(std::vector{c[0], c[1], c[2], 0.0, beta[0], beta[1], beta[2], solvent.rescales ? 1.0 : 0.0});
    descreenRecords.upload(std::move(records));
    radiiAndWeights.upload(std::move(own));
    neckPlaces.upload(std::move(places));
    necks.upload(std::move(constants));
    orderPairs.resize(sites.induced.numCouplings() * sites.induced.numVectors());
}

KernelArgs Kirkwood::pairArgs() {
    return kernelArgs(order.args(), solventSettings, bornRadii, sites.momentArgs(), sites.induced.dipoles,
                      sites.induced.longRangeField, status);
}

void Kirkwood::enqueuePreparation() {
    bornProgram.launchRange("computeBornRadii", work(device.layout().field), bornArgs(), solventSettings,
                            radiiAndWeights);
}

void Kirkwood::enqueueField(int pass, const Passes& /*enqueued*/) {
    if (pass == 0)
        programs[ForcesOnly].launchRange("computeReactionField", work(device.layout().field), pairArgs());
    else
        programs[ForcesOnly].launchRange("computeMutualReaction", work(device.layout().field), pairArgs(),
                                         sites.induced.sources, named("pass", pass));
}

void Kirkwood::enqueueForces(Outputs wanted) {
    InducedDipoles& induced = sites.induced;
    const KernelArgs couplings = kernelArgs(named("numCouplings", sites.induced.numCouplings()), orderPairs);
    if (wanted.forces && sites.induced.numCouplings() > 0)
        programs[wanted].launch("pairOrders", device.numAtoms(), device.numAtomsArg(), couplings, induced.orderWeights,
                                induced.orderFields, induced.polarizabilities);
    programs[wanted].launchRange("computeKirkwoodForces", work(device.layout().force), pairArgs(), couplings,
                                 sites.longRangeSums, byIntegral);
    if (wanted.forces)
        bornProgram.launchRange("addBornForces", work(device.layout().field), bornArgs(), byIntegral,
                                sites.longRangeSums, status);
}

} // namespace OpenMMPolar
