#include "dynamics/Mover.h"
#include "dynamics/Surrogate.h"
#include "evaluation/DeviceKernel.h"
#include <list>

namespace OpenMMPolar {

namespace {

/// OpenMM reorders its atoms after this many steps, on the host, if a force has a cutoff.
constexpr int ReorderInterval = 250;

struct StepEngine {
    StepEngine(Device& device, Flight& flight)
        : mover(device, flight), queue(device, 0), innerSteps(device), ends(device) {}

    Mover mover;
    std::list<Surrogate> surrogates;
    SideQueue queue; ///< for the surrogates at the end of a step, which fill the gaps that the solver leaves
    GraphCache innerSteps, ends;
};

class StepKernel : public DeviceKernel<IntegratePolarLangevinStepKernel, StepEngine> {
public:
    StepKernel(const OpenMM::Platform& platform, std::shared_ptr<SharedStages> shared)
        : DeviceKernel(platform, std::move(shared)) {
        const auto selected = device().backend().select();
        device().context().initializeContexts();
        engine = std::make_unique<StepEngine>(device(), stages->flight);
    }

    void setSurrogates(std::vector<SurrogateModel> models) override {
        device().guard("preparing the surrogate", [&] {
            engine->queue.join();
            engine->surrogates.clear();
            for (SurrogateModel& model : models)
                engine->surrogates.emplace_back(device(), stages->order(model.isPeriodic()), stages->flight,
                                                std::move(model));
        });
    }

    void setControls(const std::vector<SurrogateControls>& controls) override {
        device().guard("preparing the surrogate", [&] {
            auto next = controls.begin();
            for (Surrogate& surrogate : engine->surrogates)
                surrogate.setControls(*next++);
        });
    }

    void beginStep(const StepConstants& constants) override {
        device().guard(Moving, [&] {
            engine->mover.enqueueBeginning(constants);
            // A barostat that has rejected a move leaves the trial box there.
            for (Surrogate& surrogate : engine->surrogates)
                surrogate.order.updateBox();
        });
    }

    void advance(const Advance& what) override {
        device().guard(Moving, [&] { engine->mover.enqueueAdvance(what); });
    }

    void replay(Substeps substeps, const std::function<void()>& innerSteps) override {
        if (engine->mover.canBeReplayed())
            device().guard(Moving, [&] { engine->innerSteps.run({substeps.middle, substeps.inner}, innerSteps); });
        else
            innerSteps();
    }

    void forgetReplays() override {
        device().guard(Moving, [&] {
            engine->innerSteps.forget();
            engine->ends.forget();
        });
    }

    void finishMoving() override {
        device().guard("reordering the atoms", [&] { device().context().reorderAtoms(); });
    }

    void besideSurrogates(const std::function<void()>& slowForces) override {
        device().guard(Approximating, [&] { startSurrogates(); });
        try {
            stages->withoutSorting(slowForces);
        } catch (...) {
            const auto selected = device().backend().select();
            engine->queue.join();
            throw;
        }
        device().guard(Approximating, [&] {
            engine->queue.join();
            for (Surrogate& surrogate : engine->surrogates)
                while (!stages->flight.isOn() && !surrogate.confirmList())
                    surrogate.enqueueListAndSums();
        });
    }

    void addSurrogateForces(double weight, bool isEnd) override {
        device().guard(Approximating, [&] {
            for (Surrogate& surrogate : engine->surrogates) {
                if (!isEnd)
                    surrogate.enqueueSums();
                surrogate.enqueueForces(weight);
            }
        });
    }

    int longestFlight(int numForces) override {
        OpenMM::ComputeContext& context = device().context();
        if (!engine->mover.canBeReplayed() || context.getNumContexts() > 1 || device().isStepping())
            return 0;
        sinceReordering = context.getStepsSinceReorder();
        const int logged = MaxLoggedEvaluations / std::max(numForces, 1);
        return context.getNonbondedUtilities().getUseCutoff() ? std::min(logged, ReorderInterval - sinceReordering)
                                                              : logged;
    }

    int land(int enqueued) override {
        int succeeded = 0;
        device().guard("completing several steps", [&] {
            succeeded = stages->flight.land(enqueued);
            if (succeeded >= enqueued)
                return;
            engine->mover.enqueueRecall();
            device().context().setStepsSinceReorder(sinceReordering + succeeded + 1);
        });
        return succeeded;
    }

    bool haveMoved() override {
        return query("comparing the positions", [&] { return engine->mover.haveMoved(); });
    }

    double computeKineticEnergy() override {
        return query("summing the kinetic energy",
                     [&] { return device().context().getIntegrationUtilities().computeKineticEnergy(0.0); });
    }

private:
    static constexpr const char *Moving = "moving the particles", *Approximating = "computing the surrogate";

    int sinceReordering = 0; ///< OpenMM's count of steps, before a flight

    void startSurrogates() {
        stages->reset();
        for (Surrogate& surrogate : engine->surrogates) {
            if (surrogate.suitBox())
                forgetReplays();
            surrogate.order.update(SpatialOrder::Step);
        }
        engine->queue.fork([&] {
            engine->ends.run({stages->flight.isOn() ? 1 : 0}, [&] {
                for (Surrogate& surrogate : engine->surrogates)
                    surrogate.enqueueListAndSums();
            });
        });
    }
};

} // namespace

PolarKernel* createStepKernel(const OpenMM::Platform& platform, std::shared_ptr<SharedStages> stages) {
    return new StepKernel(platform, std::move(stages));
}

} // namespace OpenMMPolar
