#ifndef OPENMMPOLAR_COMMON_VDWENGINE_H_
#define OPENMMPOLAR_COMMON_VDWENGINE_H_

#include "evaluation/SharedStages.h"
#include "pairs/PairSum.h"
#include "pairs/VdwParameters.h"
#include "pairs/VdwVariant.h"

namespace OpenMMPolar {

/** Evaluates one variant of the vdW force (vdw.cc), in the background of the other forces. */
class VdwEngine {
public:
    using Model = VdwModel;
    static std::vector<std::string> derivativesOf(const Model& model);
    static Defines variantOf(const Model& model) { return vdwDefines(model); }

    VdwEngine(SharedStages& stages, const Model& model, const Defines& defines);
    /** The model must be of the same variant, and live until the next one comes. */
    void upload(const Model& newModel);
    /** Enqueues one of OpenMM's evaluations. */
    void start(Outputs newWanted, double newLambda, ForceLimit& limit, bool allowsContact, bool forStep);
    /** Hands its results to OpenMM. Returns the energy in kJ/mol, if it was wanted. */
    double finish();
    /** The next evaluation of forces then computes the virial on the way. */
    Matrix3 getVirial(double newLambda);
    double getEnergy(double newLambda) { return querySum(EnergyTotal, newLambda).values[EnergyTotal]; }
    double getDerivative(double newLambda) { return querySum(DerivativeTotal, newLambda).values[DerivativeTotal]; }

private:
    /** From the last evaluation if that still holds and has the terms, and otherwise from a new one. */
    Sums querySum(int total, double newLambda);
    void begin(ForceLimit* limit, bool allowsContact);
    void enqueuePairs();
    /** Returns false if the search has overflowed, and the pairs have been enqueued again. */
    bool checkOutcome();

    SharedStages& stages;
    Device& device;
    SpatialOrder& order;
    const Model* model = nullptr;
    Outputs wanted;
    double lambda = 1.0;
    SoftCore softCore;
    double recordedShift = 0.0; ///< see PairSum::getLongestShift()
    bool isStep = false, expectsVirialQuery = false;
    ResultPrograms programs;
    GraphCache graphs;
    Totals totals;
    Results results;
    PairSum pairSum;
    VdwParameters parameters;
    DeviceArray kinds, scales;
};

} // namespace OpenMMPolar

#endif
