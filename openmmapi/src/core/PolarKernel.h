#ifndef OPENMMPOLAR_POLARKERNEL_H_
#define OPENMMPOLAR_POLARKERNEL_H_

#include "openmm/KernelImpl.h"
#include "openmm/Platform.h"
#include "openmm/internal/ContextImpl.h"
#include "openmmapi/src/electrostatics/model/MultipoleControls.h"
#include "openmmapi/src/electrostatics/model/MultipoleModel.h"
#include "openmmapi/src/vdw/VdwModel.h"
#include "openmmpolar/DeviceReport.h"
#include "openmmpolar/EnergyComponents.h"
#include "openmmpolar/SolverStatistics.h"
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

/**
 * Computes a PolarizableMultipoleForce on one platform.
 *
 * The queries reuse the last solve while the positions, the box, the model and the controls are unchanged. They never
 * change the trajectory. Their r is a position as the Context reports it, without wrapping.
 */
class CalcPolarizableMultipoleForceKernel : public PolarKernel {
public:
    static std::string Name() { return "CalcPolarizableMultipoleForce"; }
    using PolarKernel::PolarKernel;

    /**
     * Takes the model, at creation and again at each update of the parameters. Anything may differ from the last
     * model except the number of sites, usePme and derivativeNames. If this throws, the last model stays in use.
     */
    virtual void setModel(const MultipoleModel& model) = 0;
    /** Takes the controls, which fit the current model. It is called before every execute() and every query. */
    virtual void setControls(const MultipoleControls& controls) = 0;
    /**
     * Adds the forces to the Context's, and the derivatives by the model's derivativeNames to the platform's store,
     * whatever includeEnergy says. Returns the energy in kJ/mol, less what the platform adds by itself.
     */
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
    /** Solves likewise, and splits the energy. The external part is -field . sum(q r + d). */
    virtual EnergyComponents getEnergyComponents(OpenMM::ContextImpl& context) = 0;
    /** Solves likewise, and gives sum(q r + d + mu_d), in e nm. */
    virtual OpenMM::Vec3 getSystemDipole(OpenMM::ContextImpl& context) = 0;
    /**
     * Solves likewise, and gives k (E_d + T mu_d) + field at each of the particles, in kJ/mol/nm/e. The excluded
     * sources lose their permanent and induced moments in all images, and the other dipoles stay as they are.
     *
     * @param particles        valid indices, at least one, in any order and possibly repeated
     * @param excludedSources  valid indices, sorted and distinct
     */
    virtual std::vector<OpenMM::Vec3> getElectricField(OpenMM::ContextImpl& context, const std::vector<int>& particles,
                                                       const std::vector<int>& excludedSources) = 0;
    /**
     * Solves likewise, and gives [a][b] = -dU/d(eps_ab) in kJ/mol, for the strain r_a -> r_a + eps_ab r_b of the box
     * and every atom, at a fixed Ewald parameter and grid.
     */
    virtual std::array<OpenMM::Vec3, 3> getVirial(OpenMM::ContextImpl& context) = 0;
    /** Solves likewise, and gives the derivative of the energy by derivativeNames[index], in kJ/mol. */
    virtual double getDerivative(OpenMM::ContextImpl& context, int index) = 0;
    /** The PME grid in use. */
    virtual std::array<int, 3> getPmeGrid() const = 0;
    virtual SolverStatistics getSolverStatistics() const = 0;
};

/** Computes a BufferedVdwForce on one platform. */
class CalcBufferedVdwForceKernel : public PolarKernel {
public:
    static std::string Name() { return "CalcBufferedVdwForce"; }
    using PolarKernel::PolarKernel;

    /** As for the multipoles: anything may change except the number of sites, periodic and the derivative. */
    virtual void setModel(const VdwModel& model) = 0;
    /** As for the multipoles, without the dispersion correction. lambda lies between 0 and 1. */
    virtual double execute(OpenMM::ContextImpl& context, bool includeForces, bool includeEnergy, double lambda) = 0;
    /** As for the multipoles, without the dispersion correction. */
    virtual std::array<OpenMM::Vec3, 3> getVirial(OpenMM::ContextImpl& context, double lambda) = 0;
    /** In kJ/mol. The model wants the derivative. */
    virtual double getLambdaDerivative(OpenMM::ContextImpl& context, double lambda) = 0;
};

} // namespace OpenMMPolar

#endif
