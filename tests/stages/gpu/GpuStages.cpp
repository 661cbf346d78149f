// Runs the stages that CUDA and OpenCL share, for the tests.
#include "Bench.h"
#include "mesh/Mesh.h"
#include "openmmapi/src/core/Constants.h"
#include "primitives/totalIndices.h"
#include "solver/DiisSolver.h"
#include "solver/DipoleHistory.h"
#include <numeric>

namespace StageTests {

namespace {

SearchResult findNeighbors(Bench& bench, double cutoff) {
    Device& device = bench.device;
    Program probe = bench.probe("search.cc", boxDefines(bench.order.shape()));
    DeviceArray found(device, "found", Types::Real4, 0), counts(device, "counts", Types::Int, bench.size),
        particles(device, "particles", Types::Int, bench.size);
    bench.order.neighbors.grow();
    bench.order.update();
    const auto run = [&](int capacity) {
        found.resize(static_cast<size_t>(capacity) * bench.size);
        probe.launchRange("findNeighbors", {bench.size, device.layout().search, 1.0}, bench.order.args(),
                          bench.order.neighbors.args(), named("cutoff", cutoff), named("capacity", capacity), found,
                          counts, particles);
        return counts.downloadInts();
    };
    const std::vector<int> lengths = run(0);
    const int capacity = *std::max_element(lengths.begin(), lengths.end());
    run(capacity);
    const Numbers values = found.downloadReals();
    SearchResult result = {particles.downloadInts(), bench.sortedIndex, {}};
    for (size_t particle = 0; particle < lengths.size(); particle++) {
        std::vector<Neighbor>& neighbors = result.neighbors.emplace_back();
        for (int k = 0; k < lengths[particle]; k++) {
            const double* v = &values[4 * (particle * capacity + k)];
            neighbors.push_back({static_cast<int>(v[3]), {v[0], v[1], v[2]}});
        }
    }
    return result;
}

/** A bench with the lists of a problem's last scene. */
struct ListBench : Bench {
    ListBench(Gpu& gpu, const ListProblem& problem, size_t numSets)
        : Bench(gpu, problem.scenes[0], numSets), lists(device, order, problem.cutoff, true, defines()) {
        lists.upload(problem.cutoff, problem.scaledPairs);
        for (const Scene& scene : problem.scenes) {
            show(scene);
            order.neighbors.grow();
            order.update();
            Numbers ranges(2 * problem.ranges.size());
            for (int particle = 0; particle < size; particle++) {
                ranges[2 * indexOf(0, particle)] = problem.ranges[particle].size;
                ranges[2 * indexOf(0, particle) + 1] = problem.ranges[particle].factor;
            }
            lists.ranges.upload(ranges);
            const int nearBefore = lists.getNearCapacity(), farBefore = farWidth();
            if (const Status first = build(); first.failed != 0) {
                lists.grow(first);
                if (build().failed != 0)
                    throw std::runtime_error("the lists overflow although they have grown");
            }
            result.grewNear = lists.getNearCapacity() > nearBefore;
            result.grewFar = farWidth() > farBefore;
        }
        read();
    }

    Status build() {
        DeviceArray coincidentWith(device, "coincidentWith", Types::Int, size);
        resetStatus();
        lists.enqueueBuild(induced.polarizabilities, coincidentWith, status);
        return readStatus();
    }

    int farWidth() const {
        return order.isPeriodic() ? static_cast<int>(lists.work(1).cost) - lists.getNearCapacity() : size;
    }

    void read() {
        const size_t nearWidth = lists.getNearCapacity(), width = farWidth();
        DeviceArray near(device, "nearPairs", Types::Int2, nearWidth * size),
            nearScales(device, "nearScales", Types::Real4, nearWidth * size),
            far(device, "farPairs", Types::Int, width * size);
        Program reader = probe("rows.cc", defines());
        reader.launchRange("readRows", lists.work(device.layout().field), lists.args(), named("farWidth", farWidth()),
                           near, nearScales, far);
        nearPairs = near.downloadInts();
        const std::vector<int> farPairs = far.downloadInts();
        const Numbers scales = nearScales.downloadReals();
        for (const size_t sorted : sortedIndex) {
            std::vector<ListedPair>& row = result.rows.emplace_back();
            for (size_t slot = sorted * nearWidth; slot < (sorted + 1) * nearWidth; slot++)
                if (const double* s = &scales[4 * slot]; nearPairs[2 * slot] != 0)
                    row.push_back({nearPairs[2 * slot] - 1,
                                   nearPairs[2 * slot + 1] != 0 ? Place::Prefix : Place::RestOfNear,
                                   {s[0], s[1], s[2], s[3]}});
            for (size_t slot = sorted * width; slot < (sorted + 1) * width; slot++)
                if (farPairs[slot] != 0)
                    row.push_back({farPairs[slot] - 1, Place::Far});
        }
    }

    PairLists lists;
    ListResult result;
    std::vector<int> nearPairs; ///< see rows.cc
};

/** A bench with a mesh that knows the moments of a problem. */
struct MeshBench : Bench {
    MeshBench(Gpu& gpu, const MeshProblem& problem, bool mayFuse)
        : Bench(gpu, problem.scene, problem.dipoles.size()), problem(problem),
          settings{problem.leastGrid, "coulombInfluence", problem.rank, numSets, true, false, mayFuse},
          mesh(device, order, status, settings) {
        Numbers values(size_t{8} * size), yz(size);
        Mesh::SourceBounds bounds;
        for (int particle = 0; particle < static_cast<int>(problem.moments.size()); particle++) {
            const auto& [charge, d, q] = problem.moments[particle];
            const double low[4] = {d[0], d[1], d[2], charge}, high[4] = {q[0][0], q[0][1], q[0][2], q[1][1]};
            std::copy_n(low, 4, &values[4 * indexOf(0, particle)]);
            std::copy_n(high, 4, &values[4 * indexOf(1, particle)]);
            yz[indexOf(0, particle)] = q[1][2];
            bounds = {std::max(bounds.charge, std::abs(charge)), std::max(bounds.dipole, length(d) + OrdinaryDipole),
                      std::max(bounds.quadrupole, length(q[0]) + length(q[1]) + length(q[2]))};
        }
        bounds = {bounds.charge, problem.rank >= 1 ? bounds.dipole : 0.0, problem.rank >= 2 ? bounds.quadrupole : 0.0};
        moments.upload(values);
        momentsYz.upload(yz);
        mesh.update(problem.beta, bounds, 1.0);
        upload(induced.dipoles, problem.dipoles);
        uploadPacked(induced.sources, problem.dipoles);
        const std::vector<Vec3>& first = problem.dipoles[0];
        resetStatus(std::sqrt(std::accumulate(first.begin(), first.end(), 0.0,
                                              [](double sum, const Vec3& v) { return sum + v.dot(v); })));
    }

    /** Returns the pass that it has spread for. */
    int spread() {
        const int pass = problem.moments.empty() ? 1 : 0;
        mesh.enqueueSpread(pass == 0, kernelArgs(moments, momentsYz), induced.dipoles, induced.sources, pass);
        return pass;
    }

    Splines readSplines() {
        DeviceArray firstPoints(device, "firstPoints", Types::Int, size_t{3} * size),
            weights(device, "weights", Types::Real, size_t{12} * PmeOrder * size);
        gatherer.launch("writeSplines", size_t{3} * size, mesh.gatherArgs(), firstPoints, weights);
        const std::vector<int> first = firstPoints.downloadInts();
        const Numbers values = weights.downloadReals();
        Splines splines(size);
        for (int particle = 0; particle < size; particle++) {
            for (int axis = 0; axis < 3; axis++) {
                Spline& spline = splines[particle][axis];
                const size_t index = 3 * indexOf(0, particle) + axis;
                spline.first = first[index];
                for (int d = 0; d < 4; d++)
                    std::copy_n(&values[(4 * index + d) * PmeOrder], PmeOrder, spline.weights[d]);
            }
        }
        return splines;
    }

    /** The device has x as the fastest index. */
    std::vector<Numbers> readGrid() {
        const Numbers values = downloadReals(mesh.gatherArgs(), "grid");
        std::vector<Numbers> channels(numSets);
        for (int x = 0; x < mesh.size[0]; x++)
            for (int y = 0; y < mesh.size[1]; y++)
                for (int z = 0; z < mesh.size[2]; z++)
                    for (int set = 0; set < numSets; set++)
                        channels[set].push_back(values[((z * mesh.size[1] + y) * mesh.size[0] + x) * numSets + set]);
        return channels;
    }

    std::vector<Numbers> gather() {
        DeviceArray derivatives(device, "derivatives", Types::Real, 64 * induced.numVectors());
        gatherer.launchRange("gatherDerivatives", mesh.gatherWork(), mesh.gatherArgs(), derivatives);
        const Numbers values = derivatives.downloadReals();
        const auto orders = derivativeOrders();
        std::vector<Numbers> channels(numSets);
        for (int set = 0; set < numSets; set++)
            for (int particle = 0; particle < size; particle++)
                for (const auto& [a, b, c] : orders)
                    channels[set].push_back(values[((indexOf(set, particle) * 4 + a) * 4 + b) * 4 + c]);
        return channels;
    }

    const MeshProblem& problem;
    const MeshSettings settings;
    Mesh mesh;
    Program gatherer = probe("gather.cc", settings.defines(device.isDouble(Scalar::Real)));
    DeviceArray moments{device, "moments", Types::Real4, 0}, momentsYz{device, "momentsYz", Types::Real, 0};
};

class GpuStages : public Stages {
public:
    explicit GpuStages(GpuPlatform platform) : platform(std::move(platform)) { anyGpu(); }

    Precision precision() const override {
        if (platform.precision == "double")
            return {0x1p-52, 0x1p-52, 0x1p-7};
        return {0x1p-23, platform.precision == "mixed" ? 0x1p-30 : 0x1p-23, 0x1p-7};
    }

    bool compilesSlowly() override { return anyGpu().device->context().getIsCPU(); }

    std::vector<SearchResult> search(const std::vector<Scene>& scenes, double cutoff) override {
        Bench bench(gpuFor(scenes[0]), scenes[0], 1);
        // With a history, the list is kept from one scene to the next while the skin lasts.
        VerletList::Reach reach(bench.order.neighbors, cutoff);
        reach.followsHistory = true;
        std::vector<SearchResult> results;
        for (const Scene& scene : scenes) {
            bench.show(scene);
            results.push_back(findNeighbors(bench, cutoff));
        }
        return results;
    }

    ListResult list(const ListProblem& problem) override {
        return ListBench(gpuFor(problem.scenes[0]), problem, 2).result;
    }

    MeshResult runMesh(const MeshProblem& problem) override {
        // A fused mesh never holds the density, so that comes from another.
        MeshBench plain(gpuFor(problem.scene), problem, false), bench(gpuFor(problem.scene), problem, problem.mayFuse);
        MeshResult result{};
        result.grid = bench.mesh.size;
        result.splines = bench.readSplines();
        plain.spread();
        result.densities = plain.readGrid();
        DeviceArray blockSums(bench.device, "blockSums", Types::Mixed, size_t{NumTotals} * MaxSummingBlocks);
        bench.mesh.enqueueConvolution(bench.spread(), &blockSums);
        result.potentials = bench.readGrid();
        const Numbers shares = blockSums.downloadReals();
        for (size_t total = MeshStressTotal; total < MeshStressTotal + 6; total++) {
            const double* first = &shares[total * MaxSummingBlocks];
            result.stress.push_back(std::accumulate(first, first + MaxSummingBlocks, 0.0));
        }
        result.derivatives = bench.gather();
        if (bench.readStatus().gridOverflow != 0)
            throw std::runtime_error("the sums on the grid have overflowed");
        return result;
    }

    VectorSets precondition(const PreconditionerProblem& problem) override {
        ListBench bench(gpuFor(problem.lists.scenes[0]), problem.lists, problem.residuals.size());
        std::vector<int> couplings(bench.nearPairs.size());
        const size_t width = bench.lists.getNearCapacity();
        for (int particle = 0; particle < bench.size; particle++) {
            for (size_t k = 0, slot = bench.indexOf(0, particle) * width; k < width; k++, slot++) {
                if (bench.nearPairs[2 * slot] == 0)
                    continue;
                const PairTensor t = problem.coupling(particle, bench.nearPairs[2 * slot] - 1);
                couplings[2 * slot] = packPair(t.axis[0], t.axis[1]);
                couplings[2 * slot + 1] = packPair(t.axis[2], t.isotropic);
            }
        }
        bench.lists.couplings.upload(couplings);
        bench.setPolarizabilities(problem.polarizabilities);
        bench.upload(bench.induced.residuals, problem.residuals);
        DeviceArray packed(bench.device, "packedResiduals", Types::dipoleSource(true), 0);
        bench.uploadPacked(packed, problem.residuals);
        Preconditioner preconditioner(bench.device, bench.lists, bench.induced, bench.status, bench.defines());
        preconditioner.enqueue(packed, 1);
        return bench.downloadPacked(bench.induced.sources);
    }

    /** The lists stay empty, which makes the preconditioner the identity. The scene must have a box. */
    DipoleResult solve(const DipoleProblem& problem) override {
        Bench bench(gpuFor(problem.scene), problem.scene, problem.guess.size());
        InducedDipoles& induced = bench.induced;
        PairLists lists(bench.device, bench.order, 0.0, true, bench.defines());
        DeviceArray controls(bench.device, "controls", Types::Real, 3);
        controls.upload(Numbers{problem.externalField[0], problem.externalField[1], problem.externalField[2]});
        DiisSolver solver(bench.device, induced, lists, controls, bench.status, bench.defines());
        bench.setPolarizabilities(problem.polarizabilities);
        bench.upload(induced.dipoles, problem.guess);
        bench.resetStatus(0.0, bench.size * std::pow(problem.target / ResidualDebyePerENm, 2));
        Status status{};
        int numDirections = 0;
        // Like the engine, this starts again from the best dipoles when the solver has no room for a direction.
        for (int pass = 0; status.solved == 0 && status.failed == 0 && numDirections < problem.maxDirections;
             pass = (pass + 1) % (MaxDirections + 1)) {
            if (pass == 0) {
                bench.upload(induced.realField, problem.mutualFields(bench.download(induced.dipoles)));
                bench.upload(induced.longRangeField, problem.fixedFields);
            } else {
                solver.enqueueSources(pass);
                bench.upload(induced.realField, problem.mutualFields(bench.downloadPacked(induced.sources)));
                induced.longRangeField.clear();
                numDirections++;
            }
            solver.enqueueUpdate(pass, {0, Unset});
            status = bench.readStatus();
        }
        const auto ending = status.solved != 0 ? DipoleResult::Converged : DipoleResult::NotConverged;
        return {status.failed != 0 ? DipoleResult::Catastrophe : ending, bench.download(induced.dipoles),
                status.residualNorm * ResidualDebyePerENm / std::sqrt(bench.size), numDirections};
    }

    std::vector<VectorSets> predict(const std::vector<Step>& steps) override {
        Bench bench(gpuFor(steps[0].scene), steps[0].scene, steps[0].dipoles.size());
        DipoleHistory history(bench.device, bench.numSets);
        Program probe = bench.probe("history.cc", bench.defines());
        DeviceArray moved(bench.device, "moved", Types::Int, 1);
        PredictorSchedule schedule;
        std::vector<VectorSets> guesses;
        Instant now;
        for (const Step& step : steps) {
            now.time += 0.001;
            bench.show(step.scene);
            bench.setPolarizabilities(step.polarizabilities);
            bench.upload(bench.induced.dipoles, step.dipoles);
            moved.clear();
            probe.launch("takePlan", 1, history.newPlanArgs(schedule.plan(now)));
            probe.launch("advance", bench.size, bench.order.args(), history.args(), bench.induced.polarizabilities,
                         bench.induced.dipoles, moved);
            guesses.push_back(bench.download(bench.induced.dipoles));
            schedule.record(now, currentBox(bench.device.context()), {moved.downloadInts()[0] != 0, 0.0});
        }
        return guesses;
    }

    LaunchResult launch(Mistake mistake) override {
        Device& device = *anyGpu().device;
        const auto selected = device.backend().select();
        DeviceArray input(device, "input", Types::Real, 2), output(device, "output", Types::Real, 2),
            integers(device, "input", Types::Int, 4);
        input.upload(Numbers{8.0, 0.0});
        KernelArgs args = kernelArgs(named("first", 1), named("second", 2), named("factor", 0.5), input, output);
        // clang-format off
        switch (mistake) {
        case Mistake::None: break;
        case Mistake::TooFew: args.pop_back(); break;
        case Mistake::TooMany: args.push_back(named("third", 3)); break;
        case Mistake::SwappedArrays: std::swap(args[3], args[4]); break;
        case Mistake::SwappedValues: std::swap(args[0], args[1]); break;
        case Mistake::ValueType: args[2] = named("factor", 1); break;
        case Mistake::ElementType: args[3] = named("input", integers); break;
        case Mistake::ValueForArray: args[3] = named("input", 8.0); break;
        }
        // clang-format on
        Program program(device, "tests/stages/gpu/arguments.cc", {}, Use::Rare, probeKernelFiles());
        LaunchResult result;
        try {
            program.launch("combine", 1, args);
        } catch (const OpenMM::OpenMMException& error) {
            result.error = error.what();
        }
        result.output = output.downloadReals();
        return result;
    }

private:
    Gpu& gpuFor(const Scene& scene) {
        const bool isSheared = scene.box && (*scene.box)[1][0] != 0.0;
        return gpus.try_emplace({scene.size(), isSheared}, platform, scene).first->second;
    }
    Gpu& anyGpu() { return gpuFor({std::vector<Vec3>(3), std::nullopt}); }

    const GpuPlatform platform;
    std::map<std::pair<int, bool>, Gpu> gpus;
};

} // namespace

Stages* createGpuStages(const GpuPlatform& platform) {
    return new GpuStages(platform);
}

} // namespace StageTests
