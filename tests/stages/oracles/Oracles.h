#ifndef OPENMMPOLAR_TESTS_ORACLES_H_
#define OPENMMPOLAR_TESTS_ORACLES_H_

// What each stage should give, by brute force in double precision. These share no formula with the platforms.

#include "Stages.h"

namespace StageTests {

// Pairs.cpp

/** The rows are the reciprocal vectors, in 1/nm. The box may have any orientation. */
Matrix3 reciprocalOf(const Matrix3& box);
/** The vector from one particle to the nearest image of each. */
std::vector<Vec3> separationsFrom(const Scene& scene, int particle);

// Mesh.cpp

using GridSize = std::array<int, 3>;

/** A derivative of the weight of each point along an axis, for a particle at this position. */
Numbers exactWeights(const Matrix3& box, const GridSize& grid, const Vec3& position, int axis, int derivative);
/** The density of one channel's sources, up to the problem's rank. */
Numbers spreadSources(const MeshProblem& problem, const GridSize& grid, const Splines& splines, int channel);
/** The potential of a density, under Coulomb's influence function. */
Numbers convolve(const Matrix3& box, const GridSize& grid, double beta, const Numbers& density);
/** Minus the derivative by the strain of half the energy of one density in the other's potential. */
Numbers convolutionStress(const Matrix3& box, const GridSize& grid, double beta, const Numbers& first,
                          const Numbers& second);
/** Each particle's derivativeOrders() of a potential. */
Numbers gatherDerivatives(const GridSize& grid, const Splines& splines, const Numbers& potential);

// Solver.cpp

/** r + N r + w N^2 r, with N from the prefixes of these rows. */
VectorSets applyPolynomial(const PreconditionerProblem& problem, const ListResult& lists);
/** The root mean square of alpha (E + T mu) - mu in Debye, for the set where it is larger. */
double residualOf(const DipoleProblem& problem, const VectorSets& dipoles);
/** The same for the best dipoles that this many directions of the Krylov space can reach from the guess. */
double leastResidual(const DipoleProblem& problem, int numDirections);
/** The always stable predictor's guess from up to six past steps, the newest last, for these polarizabilities. */
VectorSets extrapolate(const std::vector<Step>& past, const Step& now);

} // namespace StageTests

#endif
