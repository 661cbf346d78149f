#ifndef OPENMMPOLAR_VDWENGINE_H_
#define OPENMMPOLAR_VDWENGINE_H_

#include "PartnerTable.h"
#include "Results.h"
#include "SharedStages.h"

namespace OpenMMPolar {

/** Evaluates one variant of the vdW force (kernels/vdw.cc), in the background of the other forces. */
class VdwEngine {
public:
    using Model = VdwModel;
    static bool isPeriodic(const Model& model) { return model.periodic; }
    static Defines variantOf(const Model& model) { return vdwDefines(model); }

    VdwEngine(SharedStages& stages, const Model& model, const Defines& defines);
    /** The model must be of the same variant, and live until the next one comes. */
    void upload(const Model& newModel);
    void start(Wanted newWanted, double lambda);
    /** Returns the energy in kJ/mol, if it was wanted. */
    double finish();

private:
    SharedStages& stages;
    Device& device;
    SpatialOrder& order;
    const Model* model = nullptr;
    Wanted wanted;
    ResultPrograms programs;
    Replays replays;
    PartnerTable exclusions;
    Results results;
    DeviceArray parentsAndKinds, reductionsAndScales, pairParameters, softcore, sites, kinds, scales;
};

} // namespace OpenMMPolar

#endif
