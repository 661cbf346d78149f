// Runs the stages of the CPU platform for the tests. It is compiled for each instruction set.
#include "BareContext.h"
#include "mesh/Mesh.h"
#include "solver/DiisSolver.h"
#include "solver/DipoleHistory.h"
#include "solver/Preconditioner.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

namespace {

using namespace StageTests;

struct Coulomb {
    using real = Real;
#include "physics/models/coulombInfluence.h"
};

MultipoleModel sized(MultipoleModel model, const Scene& scene) {
    model.sites.resize(scene.size());
    return model;
}

/** The sites of a scene, with threads to work on them. */
struct Bench {
    explicit Bench(const Scene& scene, const MultipoleModel& model = {})
        : context(scene, "Reference", {}), sites(team, sized(model, scene)) {}

    void show(const Scene& scene, double cutoff) {
        context.show(scene);
        sites.structure.emplace(context.impl(), scene.box.has_value());
        sites.order.update(team, *sites.structure, cutoff, true, Purpose::Forces);
    }

    void setPolarizabilities(const Numbers& values) {
        for (int sorted = 0; sorted < sites.size(); sorted++)
            sites.polarizabilities[sorted] = values[order.particleOf(sorted)];
    }

    Sets sort(const VectorSets& sets) const {
        Sets result(sets.size());
        for (size_t set = 0; set < sets.size(); set++)
            for (int sorted = 0; sorted < sites.size(); sorted++)
                result[set].push_back(toVector(sets[set][order.particleOf(sorted)]));
        return result;
    }

    VectorSets unsort(const Sets& sets) const {
        VectorSets result(sets.size());
        for (size_t set = 0; set < sets.size(); set++)
            for (int particle = 0; particle < sites.size(); particle++)
                result[set].push_back(toVec3(sets[set][order.sortedIndexOf(particle)]));
        return result;
    }

    BareContext context;
    OpenMM::ThreadPool pool{2};
    ThreadTeam team{pool};
    ThreadTeam::Region region{team};
    PolarizableSites sites;
    const SpatialOrder& order = sites.order;
};

/** The same with the lists of a problem's last scene. */
struct ListBench : Bench {
    explicit ListBench(const ListProblem& problem)
        : Bench(problem.scenes[0]), lists(team, order, problem.scaledPairs, problem.ranges, true) {
        for (const Scene& scene : problem.scenes) {
            show(scene, problem.cutoff);
            lists.build([](int /*first*/, int /*second*/, double /*r2*/, const Scalar::Scales& /*scales*/) {});
        }
    }

    PairLists lists;
};

std::vector<Neighbor> findNeighbors(const SpatialOrder& order, NeighborFilter& filter, int sorted) {
    SiteList list(filter.buffers[0]);
    filter.toggle(sorted);
    filter.filter(
        order, sorted, [](int /*cluster*/, Real /*r2*/) { return 0U; },
        [&](int cluster, unsigned bits, unsigned /*marks*/) { list.addLanes(cluster, bits); });
    filter.toggle(sorted);
    const int* others = list.finish(order.paddingIndex()).begin();
    const Origin origin(order.getPositions(), sorted);
    std::vector<Neighbor> neighbors;
    for (int first = 0; first < list.size(); first += Lanes) {
        const Vector3<Real> r = origin.toSites(others + first);
        for (int lane = 0; lane < std::min(Lanes, list.size() - first); lane++)
            neighbors.push_back(
                {order.particleOf(others[first + lane]), {r.x.get(lane), r.y.get(lane), r.z.get(lane)}});
    }
    return neighbors;
}

std::vector<ListedPair> readRow(const SpatialOrder& order, const Row& row) {
    std::vector<ListedPair> pairs;
    for (int k = 0; k < row.numNear * Lanes; k++) {
        const Wide::Scales s = row.scalesOf(k / Lanes);
        const int lane = k % Lanes;
        if (row.near[k] != order.paddingIndex())
            pairs.push_back({order.particleOf(row.near[k]),
                             k < row.numPreconditioned ? Place::Prefix : Place::RestOfNear,
                             {s.permanent.get(lane), s.direct.get(lane), s.polar.get(lane), s.mutual.get(lane)}});
    }
    for (int k = 0; k < row.numFar * Lanes; k++)
        if (row.far[k] != order.paddingIndex())
            pairs.push_back({order.particleOf(row.far[k]), Place::Far});
    return pairs;
}

/** Like the pair loops, this leaves zeros in the lanes that share a batch with the end of the prefix. */
void storeCouplings(const PreconditionerProblem& problem, const SpatialOrder& order, int sorted, const Row& row) {
    for (int batch = 0; batch < row.numNear; batch++) {
        Quad quads[Lanes] = {};
        for (int lane = 0, k = batch * Lanes; lane < Lanes; lane++, k++) {
            const bool isMasked = k >= row.numPreconditioned && batch < batchesFor(row.numPreconditioned);
            if (row.near[k] == order.paddingIndex() || isMasked)
                continue;
            const PairTensor t = problem.coupling(order.particleOf(sorted), order.particleOf(row.near[k]));
            quads[lane] = toQuad(toVector(t.axis), t.isotropic);
        }
        const Vector4<Real> values = loadQuads([&](int lane) { return &quads[lane].x; });
        row.unscreenedCouplings[batch].set(values.xyz(), values.w);
    }
}

std::array<Spline, 3> readStencil(const Convolution& grid, const Stencil& stencil) {
    const int offset = static_cast<int>(stencil.rowOffset(grid, 0));
    std::array<Spline, 3> splines = {
        {{offset % grid.rowStride, {}}, {offset / grid.rowStride, {}}, {stencil.firstZ(), {}}}};
    for (int derivative = 0; derivative < 4; derivative++) {
        for (int k = 0; k < PmeOrder; k++) {
            splines[0].weights[derivative][k] = stencil.alongX(derivative, k / Lanes).get(k % Lanes);
            splines[1].weights[derivative][k] = stencil.alongY(derivative, k);
            splines[2].weights[derivative][k] = stencil.alongZ(derivative, k);
        }
    }
    return splines;
}

/** Adds the first rowLength values of each row to the points that they stand for. */
Numbers readGrid(const Convolution& grid, int channel, int rowLength) {
    Numbers values(static_cast<size_t>(grid.sizeX) * grid.sizeY * grid.sizeZ);
    for (int x = 0; x < rowLength; x++)
        for (int y = 0; y < grid.sizeY; y++)
            for (int z = 0; z < grid.sizeZ; z++)
                values[(x % grid.sizeX * grid.sizeY + y) * grid.sizeZ + z] +=
                    grid.plane(channel, z)[y * grid.rowStride + x];
    return values;
}

class FakeOperator : public FieldOperator {
public:
    FakeOperator(const Bench& bench, const DipoleProblem& problem) : bench(bench), problem(problem) {}

    void computeFields(const Moments& /*moments*/, const Sets& dipoles, bool /*keepsCouplings*/,
                       Sets& fields) override {
        computeMutualFields(dipoles, fields);
        const Sets fixed = bench.sort(problem.fixedFields);
        for (size_t set = 0; set < fields.size(); set++)
            for (size_t sorted = 0; sorted < fields[set].size(); sorted++)
                fields[set][sorted] += fixed[set][sorted];
    }
    void computeMutualFields(const Sets& dipoles, Sets& fields) override {
        fields = bench.sort(problem.mutualFields(bench.unsort(dipoles)));
    }
    void precondition(const Sets& residuals, Sets& direction) override {
        direction = residuals;
        numDirections++;
    }
    void computeMutualHessians(const Sets& /*dipoles*/, Sets& /*fields*/, Hessians& /*hessians*/) override {
        throw std::logic_error("DIIS needs no Hessians");
    }
    void computeSums(const Moments& /*moments*/, const Sets& /*dipoles*/, bool /*isMutual*/,
                     SiteSums& /*results*/) override {
        throw std::logic_error("DIIS needs no forces");
    }

    int numDirections = 0;

private:
    const Bench& bench;
    const DipoleProblem& problem;
};

/// For the stages that need an order but no pairs, in nm.
constexpr double AnyCutoff = 0.3;

class CpuStages : public Stages {
public:
    Precision precision() const override { return {0x1p-23, 0x1p-30, 0x1p-23}; }
    bool compilesSlowly() override { return false; }

    std::vector<SearchResult> search(const std::vector<Scene>& scenes, double cutoff) override {
        Bench bench(scenes[0]);
        NeighborFilter filter(scenes[0].size());
        std::vector<SearchResult> results;
        for (const Scene& scene : scenes) {
            bench.show(scene, cutoff);
            SearchResult& result = results.emplace_back();
            for (int i = 0; i < scene.size(); i++) {
                result.particleOf.push_back(bench.order.particleOf(i));
                result.sortedIndexOf.push_back(bench.order.sortedIndexOf(i));
                result.neighbors.push_back(findNeighbors(bench.order, filter, bench.order.sortedIndexOf(i)));
            }
        }
        return results;
    }

    ListResult list(const ListProblem& problem) override {
        ListBench bench(problem);
        ListResult result;
        result.rows.resize(bench.sites.size());
        bench.lists.forEachRow("read", PairLists::NearAndFar, [&](int sorted, const Row& row) {
            result.rows[bench.order.particleOf(sorted)] = readRow(bench.order, row);
        });
        return result;
    }

    MeshResult runMesh(const MeshProblem& problem) override {
        Bench bench(problem.scene);
        bench.show(problem.scene, AnyCutoff);
        const int numChannels = static_cast<int>(problem.dipoles.size());
        const Influence influence = {Coulomb::influence, Coulomb::influenceDecay, problem.beta};
        Mesh mesh(bench.team, {problem.leastGrid, influence, problem.rank, numChannels}, problem.scene.size());
        mesh.place(*bench.sites.structure, bench.order);
        const Convolution& grid = mesh.getGrid();
        MeshResult result{};
        result.grid = {grid.sizeX, grid.sizeY, grid.sizeZ};
        for (const Vec3& position : problem.scene.positions) {
            const Vector at = Scalar::transformVector(grid.toMeshUnits, toVector(position));
            Stencil stencil;
            stencil.place(grid, {at.x / grid.sizeX, at.y / grid.sizeY, at.z / grid.sizeZ});
            result.splines.push_back(readStencil(grid, stencil));
        }

        for (size_t particle = 0; particle < problem.moments.size(); particle++) {
            const auto& [charge, dipole, q] = problem.moments[particle];
            bench.sites.moments[bench.order.sortedIndexOf(static_cast<int>(particle))] = {
                charge, toVector(dipole), {q[0][0], q[0][1], q[0][2], q[1][1], q[1][2], q[2][2]}};
        }
        const auto* moments = problem.moments.empty() ? nullptr : &bench.sites.moments;
        const Sets dipoles = bench.sort(problem.dipoles);
        const Convolution::Spreader spread = mesh.takeSources(moments, dipoles);
        for (int z = 0; z < grid.sizeZ; z++)
            spread(z);
        for (int channel = 0; channel < numChannels; channel++)
            result.densities.push_back(readGrid(grid, channel, grid.rowStride));

        Scalar::Tensor stress{};
        mesh.solve(moments, dipoles, &stress);
        result.stress = {stress.xx, stress.xy, stress.xz, stress.yy, stress.yz, stress.zz};
        const auto orders = derivativeOrders();
        for (int channel = 0; channel < numChannels; channel++) {
            result.potentials.push_back(readGrid(grid, channel, grid.sizeX));
            Numbers& derivatives = result.derivatives.emplace_back();
            for (int particle = 0; particle < problem.scene.size(); particle++) {
                const Derivatives d = mesh.interpolate<3>(bench.order.sortedIndexOf(particle), channel);
                for (const auto& [a, b, c] : orders)
                    derivatives.push_back(d.of[a][b][c]);
            }
        }
        return result;
    }

    VectorSets precondition(const PreconditionerProblem& problem) override {
        ListBench bench(problem.lists);
        bench.setPolarizabilities(problem.polarizabilities);
        bench.lists.forEachRow("couple", PairLists::NearOnly,
                               [&](int sorted, const Row& row) { storeCouplings(problem, bench.order, sorted, row); });
        Sets direction;
        reshape(direction, problem.residuals.size(), bench.sites.size());
        Preconditioner(bench.sites, bench.lists).apply(bench.sort(problem.residuals), direction);
        return bench.unsort(direction);
    }

    DipoleResult solve(const DipoleProblem& problem) override {
        MultipoleModel model;
        model.targetResidual = problem.target;
        model.maxIterations = problem.maxDirections + 1; // The guess counts as one.
        Bench bench(problem.scene, model);
        bench.show(problem.scene, AnyCutoff);
        bench.setPolarizabilities(problem.polarizabilities);
        bench.sites.field = toVector(problem.externalField);
        FakeOperator interactions(bench, problem);
        Sets dipoles = bench.sort(problem.guess);
        SolverStatistics statistics;
        DipoleResult::Ending ending = DipoleResult::Converged;
        try {
            DiisSolver(bench.sites, interactions).solve(dipoles, statistics);
        } catch (const StructureError& error) {
            const bool isCatastrophe = std::strstr(error.what(), "catastrophe") != nullptr;
            ending = isCatastrophe ? DipoleResult::Catastrophe : DipoleResult::NotConverged;
        }
        return {ending, bench.unsort(dipoles), statistics.residual, interactions.numDirections};
    }

    std::vector<VectorSets> predict(const std::vector<Step>& steps) override {
        Bench bench(steps[0].scene);
        DipoleHistory history(bench.sites);
        std::vector<VectorSets> guesses;
        Instant now;
        for (const Step& step : steps) {
            now.time += 0.001;
            bench.show(step.scene, AnyCutoff);
            bench.setPolarizabilities(step.polarizabilities);
            Sets guess = bench.sort(step.dipoles);
            history.guess(now, guess);
            guesses.push_back(bench.unsort(guess));
            history.record(now, bench.sort(step.dipoles), 0.0);
        }
        return guesses;
    }
};

} // namespace

} // namespace OpenMMPolar::Cpu::POLAR_ISA

StageTests::Stages* createStages(const char* /*precision*/) {
    return new OpenMMPolar::Cpu::POLAR_ISA::CpuStages;
}
