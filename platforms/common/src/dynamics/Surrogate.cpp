#include "dynamics/Surrogate.h"
#include "dynamics/SurrogateVariant.h"
#include <algorithm>
#include <cmath>

namespace OpenMMPolar {

namespace {

/// In nm. Two atoms rarely close in by more within a step, and the force that they then miss has hardly begun.
constexpr double Skin = 0.02;
/// The row of an atom in a liquid. Without a box, or in an empty one, the mean density says nothing.
constexpr double UsualRow = 170.0;

} // namespace

Surrogate::Surrogate(Device& device, SpatialOrder& order, Flight& flight, SurrogateModel newModel)
    : order(order), device(device), flight(flight), model(std::move(newModel)),
      reach(order.neighbors, model.range() + Skin), multipoles(device), vdw(device, model.vdw), partners(device),
      classScales(device, "classScales", Types::Real2, 0), pushes(device, "pushes", Types::Real2, device.numAtoms()),
      softCore(device, "softCore", Types::Real2, 1), rows(device, "rows", Types::Int, 0),
      rowLengths(device, "rowLengths", Types::Int, device.numAtoms()), longest(device, "longest", Types::Int, 1),
      positions(device, "positions", Types::Position, device.numAtoms()),
      sortedIndex(device, "sortedIndex", Types::Int, device.numAtoms()),
      contextSlots(device, "contextSlots", Types::Int, device.numAtoms()),
      places(device, "places", Types::Position, device.numAtoms()),
      sites(device, "sites", Types::Real4, size_t{3} * device.numAtoms()),
      vdwScales(device, "vdwScales", Types::Real, device.numAtoms()),
      sums(device, "sums", Types::Real4, size_t{3} * device.numAtoms()),
      readback(device.backend().createReadback(longest.bytes())) {
    setCapacity(UsualRow);
    multipoles.upload(model.multipoles, false);
    vdw.upload(model.vdw);
    uploadPartners();
    std::vector<double> values;
    for (const BondPush& push : model.pushes)
        values.insert(values.end(), {push.constant, push.slope});
    pushes.upload(std::move(values));
}

void Surrogate::uploadPartners() {
    using Scales = std::array<double, 2>;
    std::vector<std::map<int, Scales>> special(device.numAtoms());
    for (const ScaledPair& pair : model.multipoles.scaledPairs)
        if (pair.permanent != 1.0)
            special[pair.first][pair.second] = special[pair.second][pair.first] = {pair.permanent, 1.0};
    const auto scaleVdw = [&](int particle, int other, double scale) {
        special[particle].try_emplace(other, Scales{1.0, 1.0}).first->second[1] = scale;
    };
    for (const ScaledVdwPair& pair : model.vdw.scaledPairs) {
        scaleVdw(pair.first, pair.second, pair.scale);
        scaleVdw(pair.second, pair.first, pair.scale);
    }
    std::vector<double> table = {1.0, 1.0, 0.0, 0.0};
    std::map<Scales, int> classes = {{{0.0, 0.0}, 1}};
    std::vector<std::vector<int>> entries(device.numAtoms());
    for (int particle = 0; particle < device.numAtoms(); particle++) {
        for (const int other : model.vdw.exclusions[particle])
            scaleVdw(particle, other, 0.0);
        for (const auto& [other, scales] : special[particle]) {
            const auto [known, isNew] = classes.try_emplace(scales, table.size() / 2);
            if (isNew)
                table.insert(table.end(), scales.begin(), scales.end());
            entries[particle].push_back(PartnerTable::entry(other, known->second));
        }
    }
    classScales.upload(std::move(table));
    partners.upload(entries);
}

void Surrogate::setCapacity(double longestRow) {
    capacity = rowCapacity(longestRow, device.numAtoms());
    rows.resize(static_cast<size_t>(device.numAtoms()) * capacity + size_t{2} * device.layout().warp);
}

void Surrogate::setControls(const SurrogateControls& newControls) {
    if (controls && controls->multipoles == newControls.multipoles && controls->vdwLambda == newControls.vdwLambda)
        return;
    const SoftCore core = softCoreAt(model.vdw, newControls.vdwLambda);
    multipoles.uploadControls(newControls.multipoles);
    softCore.upload(std::vector<double>{core.strength, core.eta});
    controls = newControls;
}

bool Surrogate::suitBox() {
    if (program && order.shape() <= shape)
        return false;
    shape = order.shape();
    listProgram.emplace(device, "dynamics/surrogateList.cc", boxDefines(shape));
    program.emplace(device, "dynamics/surrogate.cc", surrogateDefines(model.vdw, shape));
    return true;
}

Workload Surrogate::work(int numLanes) const {
    return {device.numAtoms(), numLanes, static_cast<double>(capacity)};
}

void Surrogate::enqueueListAndSums() {
    Workload search = work(device.layout().search);
    search.cost += order.isPeriodic() ? 0.0 : 0.1 * device.numAtoms();
    listProgram->launchRange("listSurrogatePairs", search, order.args(), order.neighbors.args(), order.contextSlots,
                             partners.args(), named("cutoff", reach.distance), named("capacity", capacity), rows,
                             rowLengths, longest, named("keptPositions", positions), named("keptIndex", sortedIndex),
                             named("keptSlots", contextSlots), flight.record);
    if (!flight.isOn())
        readback->start(longest.get());
    enqueuePairs();
}

bool Surrogate::confirmList() {
    const int needed = *static_cast<const int*>(readback->wait());
    if (needed == 0)
        return true;
    // This waits for the sums, which still read the rows.
    longest.clear();
    longest.downloadInts();
    order.neighbors.grow();
    order.update();
    if (needed <= capacity)
        return false;
    const int before = capacity;
    setCapacity(needed);
    device.requireMemory([&] { setCapacity(before); });
    return false;
}

void Surrogate::enqueueSums() {
    program->launch("followAtoms", device.numAtoms(), device.numAtomsArg(), order.box.array, order.contextArgs(),
                    order.origin, sortedIndex, positions, contextSlots);
    enqueuePairs();
}

void Surrogate::enqueuePairs() {
    program->launch("placeSurrogate", device.numAtoms(), orderArgs(), multipoles.frames, multipoles.moments,
                    multipoles.momentsYz, multipoles.groups, multipoles.controls, vdw.parentsAndKinds,
                    vdw.reductionsAndScales, places, sites, vdwScales);
    const Boundary& taper = model.vdw.boundary;
    program->launchRange("computeSurrogate", work(device.layout().surrogate), device.numAtomsArg(), order.box.array,
                         places, sites, vdwScales, named("capacity", capacity), rows, rowLengths, classScales,
                         named("numTypes", model.vdw.numTypes), vdw.pairParameters, softCore,
                         named("inverseRange", 1 / model.range()), named("vdwCutoff", taper.cutoff),
                         named("inverseWidth", 1 / (taper.cutoff - taper.switching)), sums);
}

void Surrogate::enqueueForces(double weight) {
    program->launch("addSurrogate", device.numAtoms(), orderArgs(), contextSlots, multipoles.frames,
                    vdw.parentsAndKinds, vdw.reductionsAndScales, pushes, sums, named("weight", weight),
                    device.forceArgs());
}

} // namespace OpenMMPolar
