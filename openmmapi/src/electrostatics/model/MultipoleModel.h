#ifndef OPENMMPOLAR_MULTIPOLEMODEL_H_
#define OPENMMPOLAR_MULTIPOLEMODEL_H_

#include "openmm/System.h"
#include "openmm/Vec3.h"
#include "openmmapi/src/core/Boundary.h"
#include "openmmapi/src/core/PmeModuli.h"
#include "openmmapi/src/electrostatics/model/PenetrationModel.h"
#include "openmmapi/src/electrostatics/model/SolventModel.h"
#include "openmmpolar/PolarizableMultipoleForce.h"
#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

namespace OpenMMPolar {

/** Beside the force's axis types, a site may have these. They have the z axis of the type named, and ZOnly's x axis. */
enum AxialFrame : int { BisectorOnly = PolarizableMultipoleForce::LastAxisTypeIndex, ThreeFoldOnly };

/** One particle's parameters, with its moments in its local frame. */
struct MultipoleSite {
    double charge = 0.0;                ///< e
    OpenMM::Vec3 dipole;                ///< e nm
    std::array<double, 6> quadrupole{}; ///< xx, xy, xz, yy, yz, zz in e nm^2; exactly traceless
    /// The type that the force has for the particle, and the one that defines just the axes that its moments use.
    int givenAxisType = PolarizableMultipoleForce::NoAxisType, axisType = PolarizableMultipoleForce::NoAxisType;
    /// Frame atoms; -1 where the axis type uses none. Under ZThenX, atomY decides the chirality.
    int atomZ = -1, atomX = -1, atomY = -1;
    double thole = 0.0;
    double dampingFactor = 0.0;  ///< nm^(1/2)
    double polarizability = 0.0; ///< nm^3
    /// Indices into the factors of MultipoleControls. Group 0 is unscaled; any other is one product of parameters.
    int momentGroup = 0, polarizabilityGroup = 0;
    int tholeType = 0; ///< row and column of MultipoleModel::pairTholes; 0 unless the type is in a pair

    bool takesXAxisFromLab() const { return axisType == PolarizableMultipoleForce::ZOnly || axisType >= BisectorOnly; }
    bool hasQuadrupole() const { return quadrupole != std::array<double, 6>{}; }
    /** sqrt(Q:Q), in e nm^2. */
    double quadrupoleNorm() const {
        const auto& [xx, xy, xz, yy, yz, zz] = quadrupole;
        return std::sqrt(xx * xx + yy * yy + zz * zz + 2 * (xy * xy + xz * xz + yz * yz));
    }
    bool hasMoments() const { return charge != 0.0 || dipole != OpenMM::Vec3() || hasQuadrupole(); }
};

/** A pair with a scale factor other than 1. */
struct ScaledPair {
    int first, second;   ///< first < second
    double permanent;    ///< scales the energy of the permanent moments
    double polar;        ///< scales the fixed field that induces the p dipoles
    double direct;       ///< scales the fixed field that induces the d dipoles
    double mutual = 1.0; ///< scales the coupling T of the two induced dipoles
};

/** A checked snapshot of a PolarizableMultipoleForce: all that a platform needs to know about it. */
struct MultipoleModel {
    std::vector<MultipoleSite> sites;
    std::vector<ScaledPair> scaledPairs; ///< sorted by first, then by second
    std::vector<std::vector<int>> bonds; ///< each particle's Covalent12 map; empty without Boundary::allImages
    Boundary boundary;
    /// The name of a header in physics/models/, which says how close sites interact.
    std::string pairModel = "thole";
    double ewaldAlpha = 0.0;   ///< 1/nm; PME only
    std::array<int, 3> grid{}; ///< PME only; a platform may round it up to sizes that its FFT handles
    PolarizableMultipoleForce::PolarizationType polarization = PolarizableMultipoleForce::Mutual;
    double targetResidual = 0.0; ///< Debye
    int maxIterations = 0;
    /// The weight of each order of perturbation theory: sums of the extrapolation coefficients from that order on.
    std::vector<double> orderWeights;
    bool usePredictor = true;
    int numMomentGroups = 1, numPolarizabilityGroups = 1;
    bool hasField = false; ///< whether parameters set an external field
    /// The global parameters by which the energy is differentiated, each once. An update cannot change them.
    std::vector<std::string> derivativeNames;
    int numTholeTypes = 1; ///< at most MaxTholeTypes
    /// numTholeTypes x numTholeTypes and symmetric, or empty if no pair is set. Where an entry is negative, the
    /// smaller of the two sites' Thole parameters applies.
    std::vector<double> pairTholes;
    Splines splines = Splines::Amoeba;
    // At most one of these is set.
    std::optional<SolventModel> solvent;
    std::optional<PenetrationModel> penetration;
    std::optional<OverlapModel> overlap;

    bool hasFlux() const { return penetration && !penetration->flux.empty(); }
    bool hasExchange() const { return penetration && !penetration->exchange.sites.empty(); }
    /** Whether the d set and the p set of induced dipoles differ. */
    bool setsDiffer() const;
    /** Four for each site: its particle and the atoms of its frame, or -1. They receive its force and its torque. */
    std::vector<int> listReceivers() const;
};

/** Whether each solve starts from the earlier ones, so that results depend on the past in their last bits. */
inline bool keepsHistory(PolarizableMultipoleForce::PolarizationType polarization, bool usePredictor) {
    return polarization == PolarizableMultipoleForce::Mutual && usePredictor;
}

/** Checks a force against its System in O(N) time, and throws OpenMMException on bad input. */
MultipoleModel createMultipoleModel(const OpenMM::System& system, const PolarizableMultipoleForce& force);
/** The same with other boxes than the System's default: one that the cutoff must fit, and one that sizes the grid. */
MultipoleModel createMultipoleModel(const OpenMM::System& system, const PolarizableMultipoleForce& force,
                                    const std::array<OpenMM::Vec3, 3>& box, const std::array<OpenMM::Vec3, 3>& gridBox);

/** Throws for a boundary that no platform has for multipoles: a switch, a box without a cutoff, or Ewald without a box.
 */
void requireComputableBoundary(const MultipoleModel& model);

} // namespace OpenMMPolar

#endif
