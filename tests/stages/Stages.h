#ifndef OPENMMPOLAR_TESTS_STAGES_H_
#define OPENMMPOLAR_TESTS_STAGES_H_

// What the tests ask of a platform. All arrays and indices are in the order of the System.

#include "openmmapi/src/core/Geometry.h"
#include "openmmapi/src/electrostatics/model/PairParameters.h"
#include <functional>
#include <optional>

namespace StageTests {

using OpenMM::Vec3;
using OpenMMPolar::Matrix3;
using Numbers = std::vector<double>;
/** A dipole or a field for each set and particle. */
using VectorSets = std::vector<std::vector<Vec3>>;

struct Scene {
    std::vector<Vec3> positions; ///< nm
    std::optional<Matrix3> box;

    int size() const { return static_cast<int>(positions.size()); }
};

struct Neighbor {
    int particle;
    Vec3 separation; ///< nm, to the neighbour
};

struct SearchResult {
    std::vector<int> particleOf, sortedIndexOf;
    std::vector<std::vector<Neighbor>> neighbors;
};

struct ListProblem {
    std::vector<Scene> scenes; ///< The same lists are built for each in turn.
    double cutoff;             ///< nm; 0 without a box
    std::vector<OpenMMPolar::ScaledPair> scaledPairs;
    std::vector<OpenMMPolar::PairRange> ranges;
};

/** The prefix is the part of the near row that the preconditioner uses. */
enum class Place { Prefix, RestOfNear, Far };

struct ListedPair {
    int particle;
    Place place;
    std::array<double, 4> scales = {1, 1, 1, 1}; ///< permanent, direct, polar, mutual
};

struct ListResult {
    std::vector<std::vector<ListedPair>> rows;
    bool grewNear = false, grewFar = false; ///< whether rows of a fixed size overflowed
};

/** The tensor axis axis^T - isotropic I. */
struct PairTensor {
    Vec3 axis;
    double isotropic;
};

/** Every number but the polarizabilities is exact as a bfloat16. */
struct PreconditionerProblem {
    ListProblem lists;
    std::function<PairTensor(int target, int source)> coupling;
    Numbers polarizabilities;
    VectorSets residuals;
};

struct Source {
    double charge;
    Vec3 dipole;
    Matrix3 quadrupole; ///< symmetric and traceless
};

struct MeshProblem {
    Scene scene;
    std::array<int, 3> leastGrid;
    int rank;
    double beta;                 ///< 1/nm
    std::vector<Source> moments; ///< empty to spread the dipoles alone
    VectorSets dipoles;          ///< of each channel; exact as bfloat16
    bool mayFuse = true;         ///< whether a GPU may use its own transforms, and not OpenMM's
};

/** The five points that a particle touches along one axis. */
struct Spline {
    int first;
    double weights[4][5]; ///< by derivative and point
};
using Splines = std::vector<std::array<Spline, 3>>;

/** The orders in x, y and z of the derivatives up to the third. */
inline std::vector<std::array<int, 3>> derivativeOrders() {
    std::vector<std::array<int, 3>> orders;
    for (int a = 0; a < 4; a++)
        for (int b = 0; a + b < 4; b++)
            for (int c = 0; a + b + c < 4; c++)
                orders.push_back({a, b, c});
    return orders;
}

/** What each stage of a mesh has left. A grid has z as its fastest index. */
struct MeshResult {
    std::array<int, 3> grid;
    Splines splines;
    std::vector<Numbers> densities, potentials; ///< for each channel
    Numbers stress;                             ///< xx, xy, xz, yy, yz, zz
    std::vector<Numbers> derivatives;           ///< for each channel: each particle's derivativeOrders(), in mesh units
};

/** mu = alpha (E + T mu), to be solved with the identity as the preconditioner. */
struct DipoleProblem {
    Scene scene;
    Numbers polarizabilities;
    VectorSets fixedFields; ///< E is the sum of these and the external field.
    Vec3 externalField;
    std::function<VectorSets(const VectorSets&)> mutualFields;
    VectorSets guess;
    double target; ///< the root mean square residual, in Debye
    int maxDirections;
};

struct DipoleResult {
    enum Ending { Converged, NotConverged, Catastrophe } ending;
    VectorSets dipoles;
    double residual; ///< as the solver reports it, in Debye
    int numDirections;
};

/** One time step, with the solution that goes into the history. */
struct Step {
    Scene scene;
    Numbers polarizabilities;
    VectorSets dipoles;
};

/** How a launch of the kernel in gpu/arguments.cc differs from its declaration. */
enum class Mistake { None, TooFew, TooMany, SwappedArrays, SwappedValues, ValueType, ElementType, ValueForArray };

struct LaunchResult {
    std::string error; ///< empty if nothing was thrown
    Numbers output;    ///< starts as two zeros
};

/** The relative spacing of the numbers that a platform works with. */
struct Precision {
    double real, coordinate;
    double direction; ///< of the preconditioner's results
};

/** One platform in one precision or instruction set. Each function runs a stage of the product, and judges nothing. */
class Stages {
public:
    Stages() = default;
    Stages(const Stages&) = delete;
    Stages& operator=(const Stages&) = delete;
    virtual ~Stages() = default;

    virtual Precision precision() const = 0;
    /** Whether each variant of a kernel takes seconds to compile, as it does where OpenCL runs on the processor. */
    virtual bool compilesSlowly() = 0;

    /** Takes the same order through the scenes, and gives what it finds in each. The cutoff is 0 without a box. */
    virtual std::vector<SearchResult> search(const std::vector<Scene>& scenes, double cutoff) = 0;
    /** Gives the rows of the last scene. */
    virtual ListResult list(const ListProblem& problem) = 0;
    virtual MeshResult runMesh(const MeshProblem& problem) = 0;
    virtual VectorSets precondition(const PreconditionerProblem& problem) = 0;
    virtual DipoleResult solve(const DipoleProblem& problem) = 0;
    /** Gives the guess before each step. */
    virtual std::vector<VectorSets> predict(const std::vector<Step>& steps) = 0;
    /** Only a GPU platform launches kernels. */
    virtual LaunchResult launch(Mistake /*mistake*/) { return {}; }
};

} // namespace StageTests

/** The entry point of a module. The caller owns the result. Only a GPU platform has a choice of precision. */
extern "C" __attribute__((visibility("default"))) StageTests::Stages* createStages(const char* precision);

#endif
