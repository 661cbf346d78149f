#ifndef OPENMMPOLAR_COMMON_EWALD_H_
#define OPENMMPOLAR_COMMON_EWALD_H_

#include "electrostatics/sites/MultipoleSites.h"
#include "electrostatics/terms/LongRangeTerm.h"
#include "mesh/Mesh.h"

namespace OpenMMPolar {

/** The long-range part of Ewald summation: the mesh, the self terms and the neutralizing background (ewald.cc). */
class Ewald : public LongRangeTerm {
public:
    Ewald(Device& device, SpatialOrder& order, MultipoleSites& sites, DeviceArray& status, Totals& totals,
          const MultipoleModel& model, const MultipoleVariant& variant, const Defines& defines);

    void upload(const MultipoleModel& model) override;
    void prepare(const MultipoleControls& controls, double headroom) override;
    double coarseError() const override;
    void enqueueField(int pass, const Passes& enqueued) override;
    void enqueueForces(Outputs wanted) override;

private:
    /** The unscaled moments of one group of sites. */
    struct Group {
        double netCharge = 0.0;
        Mesh::SourceBounds largest;
    };

    void enqueueField(Mesh& used, int pass);

    Device& device;
    MultipoleSites& sites;
    DeviceArray& status;
    Totals& totals;
    bool mergesSets;
    double beta = 0.0, uploadedCharge = 0.0;
    std::vector<Group> groups;
    Mesh mesh;
    std::optional<Mesh> coarseMesh;
    ResultPrograms programs;
    DeviceArray netCharge, mergedDipoles;
};

} // namespace OpenMMPolar

#endif
