#ifndef OPENMMPOLAR_POLARKERNELS_H_
#define OPENMMPOLAR_POLARKERNELS_H_

#include "openmm/KernelImpl.h"
#include "openmm/Platform.h"
#include "openmm/internal/ContextImpl.h"
#include "openmmpolar/DeviceReport.h"
#include "openmmpolar/SolverStatistics.h"
#include "openmmpolar/internal/MultipoleModel.h"
#include "openmmpolar/internal/VdwModel.h"
#include <array>
#include <string>
#include <vector>

namespace OpenMMPolar {

/** What every kernel of the plugin can tell about its device. The defaults suit platforms that have none. */
class PolarKernel : public OpenMM::KernelImpl {
public:
    using KernelImpl::KernelImpl;
    /** Describes the device. All kernels of one Context give the same report. */
    virtual DeviceReport getDeviceReport() { return {}; }
    /** Starts or stops timing the launches of all the plugin's kernels in this Context. */
    virtual void setProfiling(bool /*enabled*/) {}
    /**
     * Waits for the device and tells whether it still works. If it does not, this makes the Context and its
     * Integrator safe to destroy.
     */
    virtual bool probeDevice() noexcept { return true; }
    /** Once the device is lost: does the same for another Context on it, such as the one around a CustomCVForce. */
    virtual void abandon(OpenMM::ContextImpl& /*context*/) noexcept {}
};

/** Computes a PolarizableMultipoleForce on one platform. */
class CalcPolarizableMultipoleForceKernel : public PolarKernel {
public:
    static std::string Name() { return "CalcPolarizableMultipoleForce"; }
    using PolarKernel::PolarKernel;

    /**
     * Takes the model, at creation and again at each update of the parameters. Anything may differ from the last
     * model except the number of sites and usePme. If this throws, the last model stays in use.
     */
    virtual void setModel(const MultipoleModel& model) = 0;
    /** Adds the forces to the Context's. Returns the energy in kJ/mol, less what the platform adds by itself. */
    virtual double execute(OpenMM::ContextImpl& context, bool includeForces, bool includeEnergy) = 0;
    /**
     * Solves at the current positions and box, and gives the permanent and the induced (d) dipoles in the lab
     * frame, in e nm and in System order. Leaves forces and the predictor's history as they are.
     */
    virtual void getDipoles(OpenMM::ContextImpl& context, std::vector<OpenMM::Vec3>& permanent,
                            std::vector<OpenMM::Vec3>& induced) = 0;
    /** Solves likewise, and gives the undamped minimum-image potential at each point, in kJ/mol/e. */
    virtual void getElectrostaticPotential(OpenMM::ContextImpl& context, const std::vector<OpenMM::Vec3>& points,
                                           std::vector<double>& potential) = 0;
    /** The PME grid in use. */
    virtual std::array<int, 3> getPmeGrid() const = 0;
    virtual SolverStatistics getSolverStatistics() const = 0;
};

/** Computes a BufferedVdwForce on one platform. */
class CalcBufferedVdwForceKernel : public PolarKernel {
public:
    static std::string Name() { return "CalcBufferedVdwForce"; }
    using PolarKernel::PolarKernel;

    /** As for the multipoles: anything may change except the number of sites and periodic. */
    virtual void setModel(const VdwModel& model) = 0;
    /** As for the multipoles, without the dispersion correction. lambda lies between 0 and 1. */
    virtual double execute(OpenMM::ContextImpl& context, bool includeForces, bool includeEnergy, double lambda) = 0;
};

} // namespace OpenMMPolar

#endif
