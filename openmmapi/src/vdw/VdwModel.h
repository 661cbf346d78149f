#ifndef OPENMMPOLAR_VDWMODEL_H_
#define OPENMMPOLAR_VDWMODEL_H_

#include "openmm/System.h"
#include "openmmapi/src/core/Boundary.h"
#include "openmmpolar/BufferedVdwForce.h"
#include <array>
#include <string>
#include <vector>

namespace OpenMMPolar {

/** One particle's interaction site, which lies at parent + reduction (particle - parent). */
struct VdwSite {
    int parent = 0;         ///< the particle itself where the site is not moved
    double reduction = 1.0; ///< 1 where the site is not moved
    int type = 0;
    double scale = 1.0; ///< multiplies epsilon
    bool isAlchemical = false;
};

/** The combined parameters of two types. */
struct VdwPairParameters {
    double sigma = 1.0;   ///< nm; always positive (a pair that does not interact has epsilon 0)
    double epsilon = 0.0; ///< kJ/mol
};

/// A GPU has few bits for the class of a pair.
constexpr int MaxVdwPairScales = 16;

/** A pair that is not excluded, and whose energy has a factor other than 0 and 1. */
struct ScaledVdwPair {
    int first, second; ///< first < second
    double scale;
};

/** The constants of Buffered147. The defaults are Halgren's. */
struct BufferingConstants {
    double delta = 0.07, gamma = 0.12;

    constexpr bool isHalgrens() const {
        return delta == BufferingConstants().delta && gamma == BufferingConstants().gamma;
    }
    /** (1 + delta)^7 */
    constexpr double numerator() const {
        const double x = 1 + delta;
        return x * x * x * x * x * x * x;
    }
};

/** The dispersion correction times the volume, in kJ/mol nm^3, is constant + lambda alchemical. */
struct DispersionCoefficient {
    double constant = 0.0, alchemical = 0.0;

    double at(double lambda) const { return constant + lambda * alchemical; }
};

/** A checked snapshot of a BufferedVdwForce: all that a platform needs to know about it. */
struct VdwModel {
    std::vector<VdwSite> sites;
    int numTypes = 0; ///< only those in use, numbered in the order of their first particles
    std::vector<VdwPairParameters> pairParameters; ///< numTypes x numTypes, symmetric
    std::vector<std::vector<int>> exclusions;      ///< per particle: sorted, symmetric, without the particle itself
    std::vector<ScaledVdwPair> scaledPairs;        ///< sorted by first, then by second
    Boundary boundary;
    BufferedVdwForce::PotentialFunction potential = BufferedVdwForce::Buffered147;
    BufferingConstants buffering;
    BufferedVdwForce::AlchemicalMethod alchemicalMethod = BufferedVdwForce::None;
    int softcorePower = 0;
    double softcoreAlpha = 0.0;
    BufferedVdwForce::DispersionCorrectionMethod correctionMethod = BufferedVdwForce::StandardCorrection;
    bool hasCorrection = false;
    DispersionCoefficient dispersion;       ///< The ForceImpl adds the correction, not the platform.
    DispersionCoefficient dispersionVirial; ///< the same for each diagonal element of its virial
    /// The Context parameter, and whether the energy is differentiated by it. An update can change neither.
    std::string lambdaName = BufferedVdwForce::Lambda();
    bool wantsLambdaDerivative = false;

    /** Whether lambda acts on a pair, of which so many sites are alchemical. */
    bool weakensPairWith(int numAlchemical) const {
        return alchemicalMethod == BufferedVdwForce::Decouple
                   ? numAlchemical == 1
                   : alchemicalMethod == BufferedVdwForce::Annihilate && numAlchemical > 0;
    }
    bool weakens(int first, int second) const {
        return weakensPairWith((sites[first].isAlchemical ? 1 : 0) + (sites[second].isAlchemical ? 1 : 0));
    }
    bool isFiniteAtContact() const { return potential == BufferedVdwForce::Buffered147; }
    /** Two for each site: its particle, and its parent or -1. They receive its force. */
    std::vector<int> listReceivers() const;
};

/** What lambda does to an alchemical pair (Jiao et al. 2008). */
struct SoftCore {
    double strength, eta;           ///< the factor lambda^n on epsilon, and the buffer alpha (1 - lambda)^2
    double strengthSlope, etaSlope; ///< their derivatives by lambda
    /// Whether any two sites may coincide, which they otherwise may only with a buffer.
    bool allowsContact = false;
};

/** The share of the energy that the taper removes, where t goes from 0 at its start to 1 at the cutoff. */
inline double removedByTaper(double t) {
    return t * t * t * (10 - 15 * t + 6 * t * t);
}

/** Lennard-Jones has no buffer. */
SoftCore softCoreAt(const VdwModel& model, double lambda);

/** Checks a force against its System, and throws OpenMMException on bad input. */
VdwModel createVdwModel(const OpenMM::System& system, const BufferedVdwForce& force);
/** The same with another box than the System's default for the cutoff to fit. */
VdwModel createVdwModel(const OpenMM::System& system, const BufferedVdwForce& force,
                        const std::array<OpenMM::Vec3, 3>& box);

} // namespace OpenMMPolar

#endif
