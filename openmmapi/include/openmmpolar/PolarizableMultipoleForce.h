#ifndef OPENMMPOLAR_POLARIZABLEMULTIPOLEFORCE_H_
#define OPENMMPOLAR_POLARIZABLEMULTIPOLEFORCE_H_

#include "openmm/Context.h"
#include "openmm/Force.h"
#include "openmm/Vec3.h"
#include "openmmpolar/EnergyComponents.h"
#include "openmmpolar/ForceLifetime.h"
#include "openmmpolar/SolverStatistics.h"
#include <array>
#include <string>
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
        PME = 1,
        /** Nearest images interact up to the cutoff, where each pair stops abruptly. There is no Ewald sum. */
        CutoffPeriodic = 2,
        /** The same without a periodic box. */
        CutoffNonPeriodic = 3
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

    /** The sets of four factors that scale the interactions of related particles. Other pairs have the factor 1. */
    enum ScaleFactorType : int {
        /** The energy of the permanent moments, by Covalent12 to Covalent15. The default is (0, 0, 0.4, 0.8). */
        PermanentScale = 0,
        /** The field in the polarization energy, by Covalent12 to Covalent15. The default is (0, 0, 1, 1). */
        PolarScale = 1,
        /** Replaces PolarScale within one polarization group. The default is (0, 0, 0.5, 1). */
        PolarIntraScale = 2,
        /** The field that induces the dipoles, by PolarizationCovalent11 to 14. The default is (0, 1, 1, 1). */
        DirectScale = 3,
        /** The field of the induced dipoles, by PolarizationCovalent11 to 14. The default is (1, 1, 1, 1). */
        MutualScale = 4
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

    /** Gets the cutoff, in nm. Under PME it is that of real space. */
    double getCutoffDistance() const;
    /** Sets the cutoff, in nm. Under PME it is that of real space. The default is 1. */
    void setCutoffDistance(double distance);

    /** Gets whether the cutoff may exceed half the periodic box. */
    bool getUseAllImages() const;
    /**
     * Sets whether the cutoff may exceed half the periodic box, so that every image within it interacts. The default
     * is false. It has no effect without a box.
     */
    void setUseAllImages(bool use);

    /** Gets whether under PME the scale factors also apply to related particles beyond the cutoff. */
    bool getScaleDistantPairs() const;
    /**
     * Sets whether under PME the scale factors also apply to related particles beyond the cutoff. The default is true.
     * Otherwise such a pair counts as unrelated, as in Tinker and AmoebaMultipoleForce, and its energy jumps there.
     */
    void setScaleDistantPairs(bool scale);

    /** Gets the Ewald parameter alpha, in 1/nm, and the grid size, as they were set. */
    void getPMEParameters(double& alpha, int& nx, int& ny, int& nz) const;
    /**
     * Sets the Ewald parameter alpha, in 1/nm, and the grid size. If alpha or nx is 0, as by default, all four follow
     * from the error tolerance and the System's default box. A new alpha without a grid, or a new grid without an
     * alpha, would have no effect, so using or storing the force with PME then throws.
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

    /** Gets one set of four scale factors, from the nearest relation to the furthest. */
    void getScaleFactors(ScaleFactorType type, std::vector<double>& factors) const;
    /** Sets one set of four scale factors, from the nearest relation to the furthest. None may be negative. */
    void setScaleFactors(ScaleFactorType type, const std::vector<double>& factors);

    /** Gets the atom type by which addTholePair() refers to a particle, or -1 if it has none. */
    int getTholeType(int index) const;
    /** Gives a particle an atom type for addTholePair(): any number from 0 up, or -1 (the default) for none. */
    void setTholeType(int index, int type);
    /** Gets the number of pairs of atom types that have their own Thole parameter. */
    int getNumTholePairs() const;
    /**
     * Gives two atom types a Thole parameter in place of the smaller of the particles' own, like Tinker's POLPAIR.
     * Of two entries for one pair, the later counts. Returns the index of the entry.
     */
    int addTholePair(int type1, int type2, double thole);
    /** Gets a Thole pair's parameters, in the order of addTholePair(). */
    void getTholePairParameters(int index, int& type1, int& type2, double& thole) const;
    /** Sets a Thole pair's parameters, in the order of addTholePair(). */
    void setTholePairParameters(int index, int type1, int type2, double thole);

    /** Gets the number of global parameters. */
    int getNumGlobalParameters() const;
    /** Adds a Context parameter that scalings and the external field may name. Returns its index. */
    int addGlobalParameter(const std::string& name, double defaultValue);
    /** Gets a global parameter's name. */
    const std::string& getGlobalParameterName(int index) const;
    /** Sets a global parameter's name. */
    void setGlobalParameterName(int index, const std::string& name);
    /** Gets the value that a global parameter has in a new Context. */
    double getGlobalParameterDefaultValue(int index) const;
    /** Sets the value that a global parameter has in a new Context. */
    void setGlobalParameterDefaultValue(int index, double defaultValue);

    /** Gets the number of derivatives that were asked for. */
    int getNumEnergyParameterDerivatives() const;
    /**
     * Makes State.getEnergyParameterDerivatives() hold the derivative of the energy by a global parameter, which must
     * have been added. Asking twice changes nothing.
     */
    void addEnergyParameterDerivative(const std::string& name);
    /** Gets the name of the parameter of a derivative. */
    const std::string& getEnergyParameterDerivativeName(int index) const;

    /** Gets the number of particle scalings. */
    int getNumParticleScalings() const;
    /**
     * Multiplies parameters of some particles by global parameters. A particle in several scalings gets the product.
     * Damping factors stay as they are.
     *
     * @param particles       the particles; one that is listed twice counts once
     * @param multipoles      the global parameter that multiplies charge, dipole and quadrupole; empty for none
     * @param polarizability  the one that multiplies the polarizability, and must not be negative; empty for none
     * @return the index of the scaling
     */
    int addParticleScaling(const std::vector<int>& particles, const std::string& multipoles = "",
                           const std::string& polarizability = "");
    /** Gets a scaling's parameters, in the order of addParticleScaling(). */
    void getParticleScalingParameters(int index, std::vector<int>& particles, std::string& multipoles,
                                      std::string& polarizability) const;
    /** Sets a scaling's parameters, in the order of addParticleScaling(). */
    void setParticleScalingParameters(int index, const std::vector<int>& particles, const std::string& multipoles = "",
                                      const std::string& polarizability = "");

    /** Gets the names of the global parameters that hold the external field. */
    void getExternalFieldParameters(std::string& xName, std::string& yName, std::string& zName) const;
    /**
     * Names the global parameters that hold the components of a uniform external field, in kJ/mol/nm/e. It acts on
     * charges, permanent dipoles and induced dipoles. A component with an empty name, as by default, is zero.
     */
    void setExternalFieldParameters(const std::string& xName, const std::string& yName, const std::string& zName);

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
     * over nearest images, not an Ewald sum. It leaves out the external field. A point on an atom is an error.
     */
    void getElectrostaticPotential(const std::vector<OpenMM::Vec3>& inputGrid, OpenMM::Context& context,
                                   std::vector<double>& outputElectrostaticPotential);
    /**
     * Gets 13 moments of the whole system about its center of mass: the charge in e, the dipole in Debye, and the
     * traceless quadrupole, by rows, in Debye Angstrom. In a periodic box only the lowest nonzero one has a meaning.
     */
    void getSystemMultipoleMoments(OpenMM::Context& context, std::vector<double>& outputMultipoleMoments);

    /** Gets the parts of this force's energy. */
    EnergyComponents getEnergyComponents(OpenMM::Context& context);
    /**
     * Gets the dipole of all charges, permanent dipoles and induced dipoles about the origin, in e nm. The positions
     * are not wrapped into the box, so it is continuous in time.
     */
    OpenMM::Vec3 getSystemDipole(OpenMM::Context& context);
    /**
     * Gets the field that polarizes each of some particles, in kJ/mol/nm/e: that of the permanent moments and induced
     * dipoles, scaled by DirectScale and MutualScale and Thole-damped, plus the external field. Under PME it is an
     * Ewald sum.
     *
     * @param context          the Context
     * @param particles        where to get the field; they need not be polarizable
     * @param excludedSources  particles whose moments are left out, while all other induced dipoles stay as they are
     */
    std::vector<OpenMM::Vec3> getElectricField(OpenMM::Context& context, const std::vector<int>& particles,
                                               const std::vector<int>& excludedSources = {});
    /**
     * Gets the whole system's polarizability, in nm^3: element [a][b] is the derivative of component a of the system
     * dipole by component b of a uniform field, over 4 pi epsilon_0. It takes three solves of its own.
     */
    std::array<OpenMM::Vec3, 3> getPolarizabilityTensor(OpenMM::Context& context);
    /**
     * Gets the virial, in kJ/mol: element [a][b] is -dU/d(eps_ab) for the strain r_a -> r_a + eps_ab r_b of the box
     * and every particle, at a fixed Ewald parameter and grid.
     */
    std::array<OpenMM::Vec3, 3> getVirial(OpenMM::Context& context);
    /**
     * Gets this force's derivative of the energy by a parameter that was given to addEnergyParameterDerivative(), in
     * kJ/mol, with the share of any implicit solvent. Unlike Context::getState(), this reuses the last evaluation while
     * that still holds.
     */
    double getEnergyParameterDerivative(OpenMM::Context& context, const std::string& name);
    /**
     * Gets each particle's share of the parts of this force's energy: half of each of its pairs, and its own terms in
     * the external field. The shares sum to getEnergyComponents().
     */
    std::vector<EnergyComponents> getParticleEnergies(OpenMM::Context& context);
    /**
     * Gets the energy of the pairs between two groups of particles, under PME with all their images. No particle may
     * be in both. The polarization energy of a pair is half the energy of each one's induced dipole in the field of the
     * other's permanent moments. The external part is zero.
     */
    EnergyComponents getInteractionEnergy(OpenMM::Context& context, const std::vector<int>& first,
                                          const std::vector<int>& second);
    /**
     * Gets the dipole of each of Context::getMolecules() about its center of mass, in e nm: that of its charges,
     * permanent dipoles and induced dipoles.
     */
    std::vector<OpenMM::Vec3> getMolecularDipoles(OpenMM::Context& context);
    /**
     * Gets the field at any points, in kJ/mol/nm/e: that of the permanent moments and induced dipoles, without scale
     * factors or damping, plus the external field. Under PME it is an Ewald sum, and otherwise it ends at any cutoff.
     */
    std::vector<OpenMM::Vec3> getElectricFieldAtPoints(OpenMM::Context& context,
                                                       const std::vector<OpenMM::Vec3>& points);
    /**
     * Gets both sets of induced dipoles, in e nm. The direct ones are those of getInducedDipoles(), and follow
     * DirectScale. The polar ones follow PolarScale and PolarIntraScale.
     */
    void getInducedDipoleSets(OpenMM::Context& context, std::vector<OpenMM::Vec3>& direct,
                              std::vector<OpenMM::Vec3>& polar);

    /**
     * Applies all parameters, covalent maps and settings to a Context. A new number of particles, nonbonded method,
     * use of all images, scaling of distant pairs, global parameter or derivative needs Context.reinitialize() instead,
     * and throws. If this throws, the Context keeps its old parameters.
     */
    void updateParametersInContext(OpenMM::Context& context);

    /** Tells whether the nonbonded method is PME or CutoffPeriodic. */
    bool usesPeriodicBoundaryConditions() const override;

protected:
    OpenMM::ForceImpl* createImpl() const override;

private:
    friend class ForceLifetime;
    friend class IdleValues;
    friend class PenetrationForce;

    struct Multipole {
        double charge;
        std::array<double, 3> dipole;
        std::array<double, 9> quadrupole;
        int axisType, atomZ, atomX, atomY;
        double thole, dampingFactor, polarity;
        int tholeType = -1;
    };
    struct TholePair {
        int type1, type2;
        double thole;
    };
    struct GlobalParameter {
        std::string name;
        double defaultValue;
    };
    struct ParticleScaling {
        std::vector<int> particles;
        std::string momentName, polarizabilityName;
    };

    NonbondedMethod nonbondedMethod = NoCutoff;
    PolarizationType polarizationType = Mutual;
    double cutoffDistance = 1.0;
    bool useAllImages = false;
    bool scaleDistantPairs = true;
    double ewaldAlpha = 0.0;
    std::array<int, 3> grid{};
    double ewaldErrorTolerance = 1e-4;
    int maxIterations = 60;
    double targetEpsilon = 1e-5;
    std::vector<double> extrapolationCoefficients;
    bool usePredictor = true;
    std::vector<Multipole> multipoles;
    std::vector<std::array<std::vector<int>, CovalentEnd>> covalentMaps;
    std::array<std::array<double, 4>, MutualScale + 1> scaleFactors = {
        {{0.0, 0.0, 0.4, 0.8}, {0.0, 0.0, 1.0, 1.0}, {0.0, 0.0, 0.5, 1.0}, {0.0, 1.0, 1.0, 1.0}, {1.0, 1.0, 1.0, 1.0}}};
    std::vector<TholePair> tholePairs;
    std::vector<GlobalParameter> globalParameters;
    std::vector<int> derivatives; // indices of global parameters
    std::vector<ParticleScaling> scalings;
    std::array<std::string, 3> fieldNames;
    // See IdleValues.
    double acceptedAlpha = 0.0;
    std::array<int, 3> acceptedGrid{};
    ForceLifetime lifetime;
};

} // namespace OpenMMPolar

#endif
