#include "electrostatics/sites/SiteValueReader.h"
#include "openmmapi/src/core/Constants.h"
#include <algorithm>

namespace OpenMMPolar {

SiteValueReader::SiteValueReader(Device& device, SpatialOrder& order, MultipoleSites& sites, const Defines& defines)
    : device(device), order(order), sites(sites),
      program(device, "electrostatics/sites/siteValues.cc", defines, Use::Rare),
      listed(device, "listed", Types::Int, 0), values(device, "siteValues", Types::Real4, 0),
      keptFields(device, "keptFields", Types::Real4, 0) {}

SiteValues SiteValueReader::read(const std::vector<int>& particles) {
    SiteValues result;
    if (particles.empty())
        return result;
    InducedDipoles& induced = sites.induced;
    MultipoleParameters& parameters = sites.parameters;
    const size_t numSets = induced.numSets;
    if (particles != uploaded) {
        uploaded.clear();
        values.resize(2 * numSets * particles.size());
        listed.upload(particles);
        uploaded = particles;
    }
    program.launch("gatherSiteValues", particles.size(), order.args(),
                   named("numListed", static_cast<int>(particles.size())), listed, parameters.frames,
                   parameters.moments, parameters.momentsYz, parameters.controls, induced.dipoles, sites.realSums,
                   sites.longRangeSums, induced.fieldArgs(), values);
    const std::vector<double> reals = values.downloadReals();
    const auto vectorAt = [&](size_t index) {
        return OpenMM::Vec3(reals[4 * index], reals[4 * index + 1], reals[4 * index + 2]);
    };
    for (size_t first = 0; 4 * first < reals.size(); first += 2 * numSets) {
        result.momentEnergies.push_back(reals[4 * first + 3]);
        for (size_t set = 0; set < 2; set++) {
            result.induced.at(set).push_back(vectorAt(first + set % numSets));
            result.fields.at(set).push_back(vectorAt(first + numSets + set % numSets));
        }
    }
    return result;
}

void SiteValueReader::enqueueKeeping(int place) {
    keptFields.resize(MaxKeptSolves * sites.induced.numVectors());
    program.launch("keepFields", device.numAtoms(), device.numAtomsArg(), order.sortedIndex, sites.induced.fieldArgs(),
                   sites.parameters.controls, named("place", place), keptFields);
}

void SiteValueReader::enqueueMixing(const std::vector<double>& weights, int slot) {
    std::array<float, MaxKeptSolves> sent{};
    std::copy(weights.begin(), weights.end(), sent.begin());
    program.launch("mixKeptFields", device.numAtoms(), device.numAtomsArg(), named("weights", "KeptWeights", sent),
                   keptFields, named("slot", slot), sites.pastDipoles());
}

} // namespace OpenMMPolar
