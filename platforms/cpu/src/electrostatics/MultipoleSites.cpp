#include "electrostatics/MultipoleSites.h"
#include "openmmapi/src/electrostatics/MultipoleFailures.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

using namespace Scalar;

void MultipoleSites::prepare(Structure newStructure, const MultipoleControls& newControls, Purpose purpose) {
    structure = std::move(newStructure);
    controls = newControls;
    field = toVector(controls.field / CoulombConstant);
    checkPositions(team, *structure);
    order.update(team, *structure, model.boundary.cutoff, keepsHistory(model.polarization, model.usePredictor),
                 purpose);
    // In System order, so that an error names the first particle that has it.
    team.forEach("rotateMoments", size(), [&](int particle) {
        const MultipoleSite& parameters = model.sites[particle];
        const int sorted = order.sortedIndexOf(particle);
        prefetch(moments[order.sortedIndexOf(std::min(particle + PrefetchDistance, size() - 1))]);
        moments[sorted] = scaledMultipole(unscaledMoments(sorted), controls.momentFactors[parameters.momentGroup]);
        polarizabilities[sorted] =
            parameters.polarizability * controls.polarizabilityFactors[parameters.polarizabilityGroup];
    });
}

Frame MultipoleSites::frameOf(int particle) const {
    const MultipoleSite& parameters = model.sites[particle];
    const std::vector<Vec3>& positions = structure->positions;
    const auto toAtom = [&](int atom) {
        return atom < 0 ? zero3() : displacement(*structure, positions[particle], positions[atom]);
    };
    const Vector offsets[3] = {toAtom(parameters.atomZ), toAtom(parameters.atomX), toAtom(parameters.atomY)};
    const Frame frame = frameFromOffsets(parameters.axisType, offsets);
    if (frame.degenerate)
        failDegenerateFrame(*structure, model, particle);
    return frame;
}

Multipole MultipoleSites::unscaledMoments(int sorted) const {
    const MultipoleSite& parameters = parametersOf(sorted);
    const auto& [xx, xy, xz, yy, yz, zz] = parameters.quadrupole;
    const double gain = flux ? flux->chargeOf(order.particleOf(sorted), *structure) : 0.0;
    const Multipole own = {parameters.charge + gain, toVector(parameters.dipole), {xx, xy, xz, yy, yz, zz}};
    return parameters.axisType == NoAxisType ? own : inLabFrame(own, frameOf(order.particleOf(sorted)));
}

Matrix MultipoleSites::shareOut(int sorted, Vector force, Vector torque, ForceShares& forces) const {
    const int particle = order.particleOf(sorted);
    Vector* shares = &forces.shares[SharesPerSite * particle];
    Matrix virial = zeroMatrix();
    if (model.sites[particle].axisType != NoAxisType) {
        const Frame frame = frameOf(particle);
        for (int atom = 0; atom < 3; atom++) {
            const Vector share = shares[1 + atom] = forceOnFrameAtom(frame, torque, atom);
            force -= share;
            virial = addProduct(virial, share, frame.offset[atom]);
        }
    }
    shares[0] = force;
    return virial;
}

size_t MultipoleSites::bytes() const {
    return order.bytes() + totalBytes(model.sites, model.scaledPairs, moments, polarizabilities) +
           (structure ? bytesOf(structure->positions) : 0);
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
