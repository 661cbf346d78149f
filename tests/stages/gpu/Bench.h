#ifndef OPENMMPOLAR_TESTS_GPU_BENCH_H_
#define OPENMMPOLAR_TESTS_GPU_BENCH_H_

// What every stage on a GPU needs around it, and the ways between the tests' data and the device's.

#include "BareContext.h"
#include "GpuStages.h"
#include "electrostatics/sites/MultipoleVariant.h"
#include "neighbors/SpatialOrder.h"
#include "primitives/status.h"
#include "solver/InducedDipoles.h"

namespace OpenMMPolar {
const KernelFiles& probeKernelFiles();
}

namespace StageTests {

using namespace OpenMMPolar;

/** A device for scenes of one size and shape. It keeps the programs that it has compiled. */
struct Gpu {
    Gpu(const GpuPlatform& platform, const Scene& scene)
        : context(scene, platform.name, {{"Precision", platform.precision}}) {
        OpenMM::ComputeContext& compute = platform.firstContext(context.impl());
        std::unique_ptr<Backend> backend = platform.createBackend(compute);
        const auto selected = backend->select();
        device.emplace(compute, std::move(backend));
    }
    ~Gpu() {
        const auto selected = device->backend().select();
        device.reset();
    }

    BareContext context;
    std::optional<Device> device;
};

/** The two halves of an int, from numbers that are exact as bfloat16. */
inline int packPair(double high, double low) {
    const float values[2] = {static_cast<float>(high), static_cast<float>(low)};
    unsigned bits[2];
    std::memcpy(bits, values, sizeof(bits));
    return static_cast<int>(bits[0] | bits[1] >> 16);
}

inline double upperHalf(unsigned bits) {
    bits &= 0xffff0000U;
    float value = 0;
    std::memcpy(&value, &bits, sizeof(value));
    return value;
}

/** The sorted sites of a scene. The device is current for as long as this lives. */
struct Bench {
    Bench(Gpu& gpu, const Scene& scene, size_t numSets)
        : gpu(gpu), device(*gpu.device), selected(device.backend().select()), size(scene.size()),
          numSets(static_cast<int>(numSets)), order(device, scene.box.has_value()),
          status(device, "status", {"Status", Scalar::Int, sizeof(Status) / sizeof(int)}, 1),
          induced(device, this->numSets, true, false) {
        show(scene);
    }

    void show(const Scene& scene) {
        gpu.context.show(scene);
        order.invalidate();
        order.update(SpatialOrder::Step);
        sortedIndex = order.sortedIndex.downloadInts();
    }

    /** Those of Mutual polarization in this box. */
    Defines defines() const {
        MultipoleVariant variant{MultipoleModel()};
        variant.polarizable = variant.mutual = variant.quadrupoles = true;
        variant.ewald = order.isPeriodic();
        variant.numSets = numSets;
        Defines all = variant.defines();
        all.merge(boxDefines(order.shape()));
        return all;
    }

    Program probe(const std::string& file, const Defines& all) {
        return {device, "tests/stages/gpu/" + file, all, Use::Rare, probeKernelFiles()};
    }

    void resetStatus(double residualNorm = 0.0, double target2 = 0.0) {
        Status fresh{};
        fresh.lastPass = fresh.firstCoarse = Unset;
        fresh.target2 = static_cast<float>(target2);
        fresh.residualNorm = static_cast<float>(residualNorm);
        status.get().upload(&fresh);
    }

    Status readStatus() {
        Status current{};
        status.get().download(&current);
        return current;
    }

    void setPolarizabilities(const Numbers& values) {
        Numbers pairs(2 * values.size());
        for (int particle = 0; particle < size; particle++)
            pairs[2 * indexOf(0, particle)] = values[particle];
        induced.polarizabilities.upload(pairs);
    }

    size_t indexOf(int set, int particle) const { return static_cast<size_t>(set) * size + sortedIndex[particle]; }
    size_t packedIndexOf(int set, int particle) const { return indexOf(0, particle) * numSets + set; }

    void upload(DeviceArray& array, const VectorSets& sets) const {
        Numbers values(4 * induced.numVectors());
        for (int set = 0; set < numSets; set++)
            for (int particle = 0; particle < size; particle++)
                for (int axis = 0; axis < 3; axis++)
                    values[4 * indexOf(set, particle) + axis] = sets[set][particle][axis];
        array.upload(values);
    }

    VectorSets download(DeviceArray& array) const {
        const Numbers values = array.downloadReals();
        VectorSets sets(numSets);
        for (int set = 0; set < numSets; set++) {
            for (int particle = 0; particle < size; particle++) {
                const double* v = &values[4 * indexOf(set, particle)];
                sets[set].emplace_back(v[0], v[1], v[2]);
            }
        }
        return sets;
    }

    void uploadPacked(DeviceArray& array, const VectorSets& sets) const {
        std::vector<int> words(2 * induced.numVectors());
        for (int set = 0; set < numSets; set++) {
            for (int particle = 0; particle < size; particle++) {
                const Vec3& v = sets[set][particle];
                words[2 * packedIndexOf(set, particle)] = packPair(v[0], v[1]);
                words[2 * packedIndexOf(set, particle) + 1] = packPair(v[2], 0.0);
            }
        }
        array.upload(words);
    }

    VectorSets downloadPacked(DeviceArray& array) const {
        const std::vector<int> words = array.downloadInts();
        VectorSets sets(numSets);
        for (int set = 0; set < numSets; set++) {
            for (int particle = 0; particle < size; particle++) {
                const unsigned xy = words[2 * packedIndexOf(set, particle)],
                               z = words[2 * packedIndexOf(set, particle) + 1];
                sets[set].emplace_back(upperHalf(xy), upperHalf(xy << 16), upperHalf(z));
            }
        }
        return sets;
    }

    /** Downloads the array of this name among a class's arguments. */
    Numbers downloadReals(const KernelArgs& args, std::string_view name) const {
        return device.isDouble(Scalar::Real) ? downloadAs<double>(args, name) : downloadAs<float>(args, name);
    }

    template <class T>
    static Numbers downloadAs(const KernelArgs& args, std::string_view name) {
        for (const KernelArg& arg : args) {
            if (arg.name != name)
                continue;
            std::vector<T> values(arg.array->getSize() * arg.array->getElementSize() / sizeof(T));
            arg.array->download(values.data());
            return {values.begin(), values.end()};
        }
        throw std::logic_error("no argument is called " + std::string(name));
    }

    Gpu& gpu;
    Device& device;
    const std::unique_ptr<Backend::Handle> selected;
    const int size, numSets;
    SpatialOrder order;
    DeviceArray status;
    InducedDipoles induced;
    std::vector<int> sortedIndex;
};

} // namespace StageTests

#endif
