#ifndef OPENMMPOLAR_POLARIZABLEMULTIPOLEFORCE_H_
#define OPENMMPOLAR_POLARIZABLEMULTIPOLEFORCE_H_

#include "openmm/Context.h"
#include "openmm/Force.h"
#include "openmm/Vec3.h"
#include "openmmpolar/SolverStatistics.h"
#include <array>
#include <memory>
#include <vector>

namespace OpenMMPolar {

/**
 * AMOEBA electrostatics: permanent charges, dipoles and quadrupoles, and Thole-damped induced dipoles.
 *
 * It has the interface of OpenMM's AmoebaMultipoleForce. Call addMultipole() once for each particle of the System, or
 * let accelerate() convert a System. Setters check lengths, enumerations and the index of the particle being set.
 * Everything else is checked when a Context is created or updated.
 */
class PolarizableMultipoleForce : public OpenMM::Force {
public:
    /** How distant particles interact. */
    enum NonbondedMethod : int {
        /** Every pair interacts, and there is no periodic box. The default. */
        NoCutoff = 0,
        /** Particle mesh Ewald in a periodic box. */
        PME = 1
    };

    /** How the induced dipoles are found. */
    enum PolarizationType : int {
        /** They polarize one another, and are iterated to the target epsilon. The default. */
        Mutual = 0,
        /** They respond to the permanent moments alone. */
        Direct = 1,
        /** They are a weighted sum of a few orders of perturbation theory. */
        Extrapolated = 2
    };

    /** How a particle's frame atoms define its local axes. */
    enum MultipoleAxisTypes : int {
        /** z points to the Z atom, and x toward the X atom. An optional Y atom decides the chirality. */
        ZThenX = 0,
        /** z bisects the directions to the Z and X atoms. */
        Bisector = 1,
        /** z points to the Z atom, and x toward the bisector of the X and Y atoms. */
        ZBisect = 2,
        /** z is the mean of the directions to the Z, X and Y atoms. */
        ThreeFold = 3,
        /** z points to the Z atom. */
        ZOnly = 4,
        /** The local axes are the lab's. */
        NoAxisType = 5,
        /** The number of axis types. */
        LastAxisTypeIndex = 6
    };

    /** The relations between particles that scale their interaction. */
    enum CovalentType : int {
        /** One bond apart. */
        Covalent12 = 0,
        /** Two bonds apart. */
        Covalent13 = 1,
        /** Three bonds apart. */
        Covalent14 = 2,
        /** Four bonds apart. */
        Covalent15 = 3,
        /** In the same polarization group. */
        PolarizationCovalent11 = 4,
        /** In adjacent polarization groups. */
        PolarizationCovalent12 = 5,
        /** Two polarization groups apart. */
        PolarizationCovalent13 = 6,
        /** Three polarization groups apart. */
        PolarizationCovalent14 = 7,
        /** The number of relations. */
        CovalentEnd = 8
    };

    /** Creates a force without particles: NoCutoff, with Mutual polarization. */
    PolarizableMultipoleForce();

    /** Gets the number of particles. */
    int getNumMultipoles() const;

    /** Gets how distant particles interact. */
    NonbondedMethod getNonbondedMethod() const;
    /** Sets how distant particles interact. */
    void setNonbondedMethod(NonbondedMethod method);

    /** Gets how the induced dipoles are found. */
    PolarizationType getPolarizationType() const;
    /** Sets how the induced dipoles are found. */
    void setPolarizationType(PolarizationType type);

    /** Gets PME's real-space cutoff, in nm. */
    double getCutoffDistance() const;
    /** Sets PME's real-space cutoff, in nm. The default is 1. */
    void setCutoffDistance(double distance);

    /** Gets the Ewald parameter alpha, in 1/nm, and the grid size, as they were set. */
    void getPMEParameters(double& alpha, int& nx, int& ny, int& nz) const;
    /**
     * Sets the Ewald parameter alpha, in 1/nm, and the grid size. If alpha or nx is 0, as by default, all four follow
     * from the error tolerance and the System's default box.
     */
    void setPMEParameters(double alpha, int nx, int ny, int nz);
    /** Gets the Ewald parameter alpha, in 1/nm, and the grid size in use. A platform may round the grid up. */
    void getPMEParametersInContext(const OpenMM::Context& context, double& alpha, int& nx, int& ny, int& nz) const;

    /** Gets the Ewald parameter, in 1/nm. Prefer getPMEParameters(). */
    double getAEwald() const;
    /** Sets the Ewald parameter, in 1/nm. Prefer setPMEParameters(). */
    void setAEwald(double aewald);
    /** Gets the three grid sizes. Prefer getPMEParameters(). */
    void getPmeGridDimensions(std::vector<int>& gridDimension) const;
    /** Sets the three grid sizes. Prefer setPMEParameters(). */
    void setPmeGridDimensions(const std::vector<int>& gridDimension);
    /** Gets the order of PME's B-splines, which is always 5. */
    int getPmeBSplineOrder() const;

    /** Gets the relative force error at which automatic PME parameters aim. */
    double getEwaldErrorTolerance() const;
    /** Sets the relative force error at which automatic PME parameters aim. The default is 1e-4. */
    void setEwaldErrorTolerance(double tol);

    /**
     * Adds a particle. Frame atoms that the axis type does not use are ignored; -1 means none.
     *
     * @param charge               in e
     * @param molecularDipole      3 numbers in the local frame, in e nm
     * @param molecularQuadrupole  9 numbers in the local frame, by rows, in e nm^2: symmetric, traceless, and a third
     *                             of Buckingham's quadrupole
     * @param axisType             one of MultipoleAxisTypes
     * @param multipoleAtomZ       the frame's Z atom
     * @param multipoleAtomX       the frame's X atom
     * @param multipoleAtomY       the frame's Y atom
     * @param thole                the Thole parameter, without a unit; a pair uses the smaller one
     * @param dampingFactor        in nm^(1/2), usually polarity^(1/6); 0 turns damping off
     * @param polarity             the polarizability, in nm^3
     * @return the index of the particle
     */
    int addMultipole(double charge, const std::vector<double>& molecularDipole,
                     const std::vector<double>& molecularQuadrupole, int axisType, int multipoleAtomZ,
                     int multipoleAtomX, int multipoleAtomY, double thole, double dampingFactor, double polarity);
    /** Gets a particle's parameters, in the order and units of addMultipole(). */
    void getMultipoleParameters(int index, double& charge, std::vector<double>& molecularDipole,
                                std::vector<double>& molecularQuadrupole, int& axisType, int& multipoleAtomZ,
                                int& multipoleAtomX, int& multipoleAtomY, double& thole, double& dampingFactor,
                                double& polarity) const;
    /** Sets a particle's parameters, in the order and units of addMultipole(). */
    void setMultipoleParameters(int index, double charge, const std::vector<double>& molecularDipole,
                                const std::vector<double>& molecularQuadrupole, int axisType, int multipoleAtomZ,
                                int multipoleAtomX, int multipoleAtomY, double thole, double dampingFactor,
                                double polarity);

    /**
     * Sets the particles that stand in one relation to a particle.
     *
     * A relation holds if either particle of the pair lists the other. Of several bond relations, or several group
     * relations, the nearest counts. A particle that lists itself is ignored.
     */
    void setCovalentMap(int index, CovalentType typeId, const std::vector<int>& covalentAtoms);
    /** Gets the particles that a particle lists under one relation. */
    void getCovalentMap(int index, CovalentType typeId, std::vector<int>& covalentAtoms) const;
    /** Gets all of a particle's lists, in the order of CovalentType. */
    void getCovalentMaps(int index, std::vector<std::vector<int>>& covalentLists) const;

    /** Gets the Mutual solver's iteration limit. */
    int getMutualInducedMaxIterations() const;
    /** Sets the Mutual solver's iteration limit. A solve that does not converge within it throws. The default is 60. */
    void setMutualInducedMaxIterations(int inputMutualInducedMaxIterations);

    /** Gets the root mean square residual, in Debye, at which the Mutual solver stops. */
    double getMutualInducedTargetEpsilon() const;
    /** Sets the root mean square residual, in Debye, at which the Mutual solver stops. The default is 1e-5. */
    void setMutualInducedTargetEpsilon(double inputMutualInducedTargetEpsilon);

    /** Gets the coefficients of Extrapolated polarization. */
    const std::vector<double>& getExtrapolationCoefficients() const;
    /**
     * Sets the coefficients of Extrapolated polarization. Entry n weights the dipoles after n iterations. The default
     * is (-0.154, 0.017, 0.658, 0.474).
     */
    void setExtrapolationCoefficients(const std::vector<double>& coefficients);

    /** Gets whether the Mutual solver starts from a prediction out of earlier time steps. */
    bool getUseDipolePredictor() const;
    /**
     * Sets whether the Mutual solver starts from a prediction out of earlier time steps. The default is true. Without
     * it the solver needs more iterations, but the forces depend on the current state alone.
     */
    void setUseDipolePredictor(bool use);

    /** Gets the work that finding the induced dipoles has taken in a Context. */
    SolverStatistics getSolverStatistics(OpenMM::Context& context) const;

    /** Gets each particle's permanent dipole in the lab frame, in e nm. */
    void getLabFramePermanentDipoles(OpenMM::Context& context, std::vector<OpenMM::Vec3>& dipoles);
    /** Gets each particle's induced dipole, in e nm. */
    void getInducedDipoles(OpenMM::Context& context, std::vector<OpenMM::Vec3>& dipoles);
    /** Gets the sum of each particle's permanent and induced dipoles, in e nm. */
    void getTotalDipoles(OpenMM::Context& context, std::vector<OpenMM::Vec3>& dipoles);
    /**
     * Gets the potential, in kJ/mol/e, at points given in nm. It is undamped and has no cutoff. Under PME it is a sum
     * over nearest images, not an Ewald sum.
     */
    void getElectrostaticPotential(const std::vector<OpenMM::Vec3>& inputGrid, OpenMM::Context& context,
                                   std::vector<double>& outputElectrostaticPotential);
    /**
     * Gets 13 moments of the whole system about its center of mass: the charge in e, the dipole in Debye, and the
     * traceless quadrupole, by rows, in Debye Angstrom. In a periodic box only the lowest nonzero one has a meaning.
     */
    void getSystemMultipoleMoments(OpenMM::Context& context, std::vector<double>& outputMultipoleMoments);

    /**
     * Applies all parameters, covalent maps and settings to a Context. A new number of particles or nonbonded method
     * needs Context.reinitialize() instead, and throws. If this throws, the Context keeps its old parameters.
     */
    void updateParametersInContext(OpenMM::Context& context);

    /** Tells whether the nonbonded method is PME. */
    bool usesPeriodicBoundaryConditions() const override;

protected:
    OpenMM::ForceImpl* createImpl() const override;

private:
    friend class Accelerator;

    struct Multipole {
        double charge;
        std::array<double, 3> dipole;
        std::array<double, 9> quadrupole;
        int axisType, atomZ, atomX, atomY;
        double thole, dampingFactor, polarity;
    };

    NonbondedMethod nonbondedMethod = NoCutoff;
    PolarizationType polarizationType = Mutual;
    double cutoffDistance = 1.0;
    double ewaldAlpha = 0.0;
    std::array<int, 3> grid{};
    double ewaldErrorTolerance = 1e-4;
    int maxIterations = 60;
    double targetEpsilon = 1e-5;
    std::vector<double> extrapolationCoefficients;
    bool usePredictor = true;
    std::vector<Multipole> multipoles;
    std::vector<std::array<std::vector<int>, CovalentEnd>> covalentMaps;
    // What accelerate() took out of the System, kept so that references to it stay valid.
    std::vector<std::shared_ptr<const OpenMM::Force>> retiredForces;
};

} // namespace OpenMMPolar

#endif
