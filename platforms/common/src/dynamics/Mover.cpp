#include "dynamics/Mover.h"

namespace OpenMMPolar {

namespace {

const OpenMM::System& systemOf(Device& device) {
    return device.context().getContextImpl()->getSystem();
}

bool anyVirtualSite(const OpenMM::System& system) {
    for (int particle = 0; particle < system.getNumParticles(); particle++)
        if (system.isVirtualSite(particle))
            return true;
    return false;
}

} // namespace

Mover::Mover(Device& device, Flight& flight)
    : device(device), flight(flight), isConstrained(systemOf(device).getNumConstraints() > 0),
      hasVirtualSites(anyVirtualSite(systemOf(device))), program(device, "dynamics/advance.cc", {}),
      constants(device, "constants", "Constants"), total(device, "total", Types::Mixed4, device.numAtoms()),
      evaluatedAt(device, "evaluatedAt", Types::Mixed4, device.numAtoms()),
      freeMoves(device, "freeMoves", Types::Mixed4, isConstrained ? device.numAtoms() : 0),
      lastMoved(device, "lastMoved", Types::Int, 1), readback(device.backend().createReadback(lastMoved.bytes())) {}

KernelArgs Mover::stateArgs() {
    return kernelArgs(device.numAtomsArg(), device.positionArgs(),
                      borrowed("velm", Types::Mixed4, device.context().getVelm()), constants.array);
}

KernelArgs Mover::moveArgs() {
    return kernelArgs(borrowed("posDelta", Types::Mixed4, device.context().getIntegrationUtilities().getPosDelta()),
                      freeMoves);
}

KernelArg Mover::particlesArg() {
    return borrowed("particleInSlot", Types::Int, device.context().getAtomIndexArray());
}

void Mover::enqueueBeginning(const StepConstants& values) {
    tolerance = values.constraintTolerance;
    program.launch("beginStep", 1, named("innerStep", values.innerStep), named("loss", values.loss),
                   named("noise", values.noise), named("noiseIndex", "int4", values.noiseIndex), constants.array,
                   flight.record, named("step", values.isInFlight ? flight.addStep() : 0));
}

void Mover::launchAdvance(const Advance& what) {
    program.launch("advance", device.numAtoms(), stateArgs(), device.forceArgs(), particlesArg(), total, evaluatedAt,
                   moveArgs(), named("weight", what.weight), named("keepsTotal", what.keepsTotal ? 1 : 0),
                   named("kick", what.kick), named("drift", what.drift), named("isConstrained", isConstrained ? 1 : 0),
                   flight.record);
}

void Mover::enqueueAdvance(const Advance& what) {
    OpenMM::IntegrationUtilities& integration = device.context().getIntegrationUtilities();
    if (what.distributes && hasVirtualSites)
        integration.distributeForcesFromVirtualSites();
    launchAdvance({what.weight, what.keepsTotal, false, what.kick, isConstrained ? -1 : what.drift});
    if (isConstrained && what.kick != 0.0)
        integration.applyVelocityConstraints(tolerance);
    if (what.drift < 0)
        return;
    if (isConstrained) {
        launchAdvance({0.0, false, false, 0.0, what.drift});
        integration.applyConstraints(tolerance);
        program.launch("moveConstrained", device.numAtoms(), stateArgs(), moveArgs());
    }
    if (hasVirtualSites)
        integration.computeVirtualSites();
}

void Mover::enqueueRecall() {
    program.launch("recallVelocities", device.numAtoms(), stateArgs(), particlesArg(), total);
}

bool Mover::haveMoved() {
    program.launch("findMoved", device.numAtoms(), stateArgs(), evaluatedAt, lastMoved, named("check", ++numChecks));
    readback->start(lastMoved.get());
    return *static_cast<const int*>(readback->wait()) == numChecks;
}

} // namespace OpenMMPolar
