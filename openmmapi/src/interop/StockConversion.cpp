#include "openmmapi/src/interop/StockConversion.h"
#include "openmm/AmoebaMultipoleForce.h"
#include "openmm/AmoebaVdwForce.h"
#include <vector>

namespace OpenMMPolar {

namespace {

/** A new force with the settings that both classes have. The enumerations have the same values as OpenMM's. */
template <class Ours, class Stock>
std::unique_ptr<Ours> createLike(const Stock& stock) {
    auto force = std::make_unique<Ours>();
    force->setName(stock.getName());
    force->setForceGroup(stock.getForceGroup());
    force->setNonbondedMethod(static_cast<typename Ours::NonbondedMethod>(stock.getNonbondedMethod()));
    force->setCutoffDistance(stock.getCutoffDistance());
    return force;
}

void copyParticles(const OpenMM::AmoebaMultipoleForce& stock, PolarizableMultipoleForce& force) {
    std::vector<double> dipole, quadrupole;
    std::vector<int> map;
    for (int i = 0; i < stock.getNumMultipoles(); i++) {
        double charge = 0.0, thole = 0.0, damping = 0.0, polarity = 0.0;
        int axisType = 0, z = 0, x = 0, y = 0;
        stock.getMultipoleParameters(i, charge, dipole, quadrupole, axisType, z, x, y, thole, damping, polarity);
        force.addMultipole(charge, dipole, quadrupole, axisType, z, x, y, thole, damping, polarity);
        for (int type = 0; type < PolarizableMultipoleForce::CovalentEnd; type++) {
            stock.getCovalentMap(i, static_cast<OpenMM::AmoebaMultipoleForce::CovalentType>(type), map);
            force.setCovalentMap(i, static_cast<PolarizableMultipoleForce::CovalentType>(type), map);
        }
    }
}

void copyParticles(const OpenMM::AmoebaVdwForce& stock, BufferedVdwForce& force) {
    for (int i = 0; i < stock.getNumParticles(); i++) {
        double sigma = 0.0, epsilon = 0.0, reduction = 0.0, scale = 0.0;
        int parent = 0, type = 0;
        bool isAlchemical = false;
        stock.getParticleParameters(i, parent, sigma, epsilon, reduction, isAlchemical, type, scale);
        if (stock.getUseParticleTypes())
            force.addParticle(parent, type, reduction);
        else
            force.addParticle(parent, sigma, epsilon, reduction);
        force.setParticleParameters(i, parent, sigma, epsilon, reduction, isAlchemical, type, scale);
        std::vector<int> exclusions;
        stock.getParticleExclusions(i, exclusions);
        force.setParticleExclusions(i, exclusions);
    }
}

void copyTypes(const OpenMM::AmoebaVdwForce& stock, BufferedVdwForce& force) {
    double sigma = 0.0, epsilon = 0.0;
    for (int i = 0; i < stock.getNumParticleTypes(); i++) {
        stock.getParticleTypeParameters(i, sigma, epsilon);
        force.addParticleType(sigma, epsilon);
    }
    for (int i = 0; i < stock.getNumTypePairs(); i++) {
        int type1 = 0, type2 = 0;
        stock.getTypePairParameters(i, type1, type2, sigma, epsilon);
        force.addTypePair(type1, type2, sigma, epsilon);
    }
}

std::unique_ptr<PolarizableMultipoleForce> copyOf(const OpenMM::AmoebaMultipoleForce& stock) {
    auto force = createLike<PolarizableMultipoleForce>(stock);
    force->setPolarizationType(static_cast<PolarizableMultipoleForce::PolarizationType>(stock.getPolarizationType()));
    double alpha = 0.0;
    int nx = 0, ny = 0, nz = 0;
    stock.getPMEParameters(alpha, nx, ny, nz);
    force->setPMEParameters(alpha, nx, ny, nz);
    force->setEwaldErrorTolerance(stock.getEwaldErrorTolerance());
    force->setMutualInducedMaxIterations(stock.getMutualInducedMaxIterations());
    force->setMutualInducedTargetEpsilon(stock.getMutualInducedTargetEpsilon());
    force->setExtrapolationCoefficients(stock.getExtrapolationCoefficients());
    copyParticles(stock, *force);
    return force;
}

std::unique_ptr<BufferedVdwForce> copyOf(const OpenMM::AmoebaVdwForce& stock) {
    auto force = createLike<BufferedVdwForce>(stock);
    force->setPotentialFunction(static_cast<BufferedVdwForce::PotentialFunction>(stock.getPotentialFunction()));
    force->setAlchemicalMethod(static_cast<BufferedVdwForce::AlchemicalMethod>(stock.getAlchemicalMethod()));
    force->setSoftcorePower(stock.getSoftcorePower());
    force->setSoftcoreAlpha(stock.getSoftcoreAlpha());
    force->setSigmaCombiningRule(stock.getSigmaCombiningRule());
    force->setEpsilonCombiningRule(stock.getEpsilonCombiningRule());
    force->setUseDispersionCorrection(stock.getUseDispersionCorrection());
    copyTypes(stock, *force);
    copyParticles(stock, *force);
    return force;
}

template <class Stock>
auto copyIfOfClass(const OpenMM::Force& force) {
    const auto* stock = dynamic_cast<const Stock*>(&force);
    return stock == nullptr ? nullptr : copyOf(*stock);
}

} // namespace

std::unique_ptr<PolarizableMultipoleForce> convert(ForceEntry<PolarizableMultipoleForce> /*entry*/,
                                                   const OpenMM::Force& force) {
    return copyIfOfClass<OpenMM::AmoebaMultipoleForce>(force);
}

std::unique_ptr<BufferedVdwForce> convert(ForceEntry<BufferedVdwForce> /*entry*/, const OpenMM::Force& force) {
    return copyIfOfClass<OpenMM::AmoebaVdwForce>(force);
}

} // namespace OpenMMPolar
