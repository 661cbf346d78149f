#include "solver/DiisSolver.h"
#include "openmmapi/src/electrostatics/MultipoleFailures.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

namespace {

/// A direction that keeps less of its squared effect than this adds only rounding error.
constexpr double MinNovelty = 1e-10;

/** A sum for each set. */
template <class T>
struct PerSet : std::array<T, 2> {
    void operator+=(const PerSet& part) {
        for (size_t set = 0; set < 2; set++)
            (*this)[set] += part[set];
    }
};

/** The square root of the larger sum. NaN if either is. */
double largerNorm(const PerSet<double>& squares) {
    return std::sqrt(std::isnan(squares[1]) ? squares[1] : std::max(squares[0], squares[1]));
}

// These work on the components of the sites [begin, end), as plain arrays.

/** a.b, in several running sums so that none waits for another. */
double dotOver(int begin, int end, const Vectors& a, const Vectors& b) {
    constexpr int NumSums = 8;
    const double *x = &a[begin].x, *y = &b[begin].x;
    const int size = 3 * (end - begin), whole = size / NumSums * NumSums;
    std::array<double, NumSums> sums{};
    for (int first = 0; first < whole; first += NumSums)
        for (int k = 0; k < NumSums; k++)
            sums[k] += x[first + k] * y[first + k];
    return std::inner_product(x + whole, x + size, y + whole, std::accumulate(sums.begin(), sums.end(), 0.0));
}

/** target = kept target + factor source */
INLINE void combineOver(int begin, int end, double kept, Vectors& target, double factor, const Vectors& source) {
    double* x = &target[begin].x;
    const double* y = &source[begin].x;
    for (int k = 0; k < 3 * (end - begin); k++)
        x[k] = kept * x[k] + factor * y[k];
}

} // namespace

void DiisSolver::solve(Sets& dipoles, SolverStatistics& statistics) {
    const MultipoleModel& model = sites.model;
    const double toDebye = ResidualDebyePerENm / std::sqrt(std::max(sites.size(), 1));
    numDirections = 0;
    statistics.residual = toDebye * measureGuess(dipoles);
    // Dipoles of zero are no guess: they need no mutual field, and would pass any target that is loose enough.
    const bool isCold = std::isinf(guessError);
    statistics.iterations = isCold ? 0 : 1;
    while (statistics.iterations == 0 ||
           (statistics.residual >= model.targetResidual && statistics.iterations < model.maxIterations)) {
        statistics.residual = toDebye * improve(dipoles);
        statistics.iterations++;
    }
    checkSizes(dipoles);
    if (!(statistics.residual < model.targetResidual))
        reportNotConverged(statistics);
}

double DiisSolver::measureGuess(const Sets& dipoles) {
    reshape(residuals, dipoles.size(), sites.size());
    interactions.computeFields(sites.moments, dipoles, true, residuals);
    using Squares = PerSet<PerSet<double>>; // of the residual, and of the guess
    const auto squares = sites.team.sum<Squares>("measureGuess", sites.size(), [&](Squares& sums, int sorted) {
        for (size_t set = 0; set < dipoles.size(); set++) {
            const Vector guess = dipoles[set][sorted];
            Vector& residual = residuals[set][sorted];
            residual = (residual + sites.field) * sites.polarizabilities[sorted] - guess;
            sums[0][set] += dot(residual, residual);
            sums[1][set] += dot(guess, guess);
        }
    });
    const double norm = largerNorm(squares[0]);
    guessError = norm == 0.0 ? 0.0 : norm / largerNorm(squares[1]);
    return norm;
}

double DiisSolver::improve(Sets& dipoles) {
    if (numDirections == MaxDirections) {
        std::rotate(directions.begin(), directions.begin() + 1, directions.end());
        numDirections--;
    }
    directions.resize(std::max<size_t>(directions.size(), numDirections + 1));
    Direction& newest = directions[numDirections];
    reshape(newest.step, dipoles.size(), sites.size());
    reshape(newest.effect, dipoles.size(), sites.size());

    interactions.precondition(residuals, newest.step);
    interactions.computeMutualFields(newest.step, newest.effect);
    const std::array<Products, 2> products = measure(newest);
    for (size_t set = 0; set < dipoles.size(); set++)
        if (products[set].curvature < 0.0) // s.(1/alpha - T) s: the energy has no minimum along s
            failCatastrophe(*sites.structure, sites.model, longestParticle(newest.step[set]));
    return mix(newest, products, dipoles);
}

/** Turns the field of the new direction into its effect, and finds the dot products. */
std::array<DiisSolver::Products, 2> DiisSolver::measure(Direction& newest) const {
    struct Sums : Products {
        void operator+=(const Sums& part) {
            effect2 += part.effect2;
            withResidual += part.withResidual;
            curvature += part.curvature;
            for (size_t k = 0; k < overlaps.size(); k++)
                overlaps[k] += part.overlaps[k];
        }
    };
    const auto measureChunk = [&](int begin, int end, int /*thread*/) {
        PerSet<Sums> sums{};
        for (size_t set = 0; set < residuals.size(); set++) {
            Vectors& effect = newest.effect[set];
            double curvature = 0.0;
            for (int sorted = begin; sorted < end; sorted++) {
                const double alpha = sites.polarizabilities[sorted];
                const Vector step = newest.step[set][sorted];
                effect[sorted] = step - effect[sorted] * alpha;
                curvature += alpha > 0.0 ? dot(step, effect[sorted]) / alpha : 0.0;
            }
            sums[set].curvature = curvature;
            sums[set].effect2 = dotOver(begin, end, effect, effect);
            sums[set].withResidual = dotOver(begin, end, effect, residuals[set]);
            for (int k = 0; k < numDirections; k++)
                sums[set].overlaps[k] = dotOver(begin, end, effect, directions[k].effect[set]);
        }
        return sums;
    };
    const auto sums =
        sites.team.sumChunks<PerSet<Sums>>("measureDirection", sites.size(), ThreadTeam::Grain, measureChunk);
    return {sums[0], sums[1]};
}

/** Makes the new direction orthonormal, and moves along it to the best mixture. Returns the norm of its residual. */
double DiisSolver::mix(Direction& newest, const std::array<Products, 2>& products, Sets& dipoles) {
    std::array<double, 2> inverseNorms{};
    bool isStuck = false;
    for (size_t set = 0; set < dipoles.size(); set++) {
        const Products& p = products[set];
        const double norm2 =
            p.effect2 - std::inner_product(p.overlaps.begin(), p.overlaps.end(), p.overlaps.begin(), 0.0);
        inverseNorms[set] = norm2 > MinNovelty * p.effect2 ? 1 / std::sqrt(norm2) : 0.0;
        isStuck |= inverseNorms[set] == 0.0 && p.effect2 != 0.0;
    }
    const auto mixChunk = [&](int begin, int end, int /*thread*/) {
        PerSet<double> squares{};
        for (size_t set = 0; set < dipoles.size(); set++) {
            Vectors &step = newest.step[set], &effect = newest.effect[set];
            for (int k = 0; k < numDirections; k++) {
                combineOver(begin, end, 1.0, step, -products[set].overlaps[k], directions[k].step[set]);
                combineOver(begin, end, 1.0, effect, -products[set].overlaps[k], directions[k].effect[set]);
            }
            combineOver(begin, end, inverseNorms[set], step, 0.0, step);
            combineOver(begin, end, inverseNorms[set], effect, 0.0, effect);
            // The residual is orthogonal to the earlier effects already.
            const double length = products[set].withResidual * inverseNorms[set];
            combineOver(begin, end, 1.0, dipoles[set], length, step);
            combineOver(begin, end, 1.0, residuals[set], -length, effect);
            squares[set] = dotOver(begin, end, residuals[set], residuals[set]);
        }
        return squares;
    };
    const auto squares =
        sites.team.sumChunks<PerSet<double>>("mixDirections", sites.size(), ThreadTeam::Grain, mixChunk);
    numDirections = isStuck ? 0 : numDirections + 1;
    return largerNorm(squares);
}

/** NaN counts as longest. */
int DiisSolver::longestParticle(const Vectors& vectors) const {
    const auto isShorter = [](const Vector& a, const Vector& b) {
        return !std::isnan(dot(a, a)) && !(dot(a, a) >= dot(b, b));
    };
    const auto longest = std::max_element(vectors.begin(), vectors.end(), isShorter);
    return sites.order.particleOf(static_cast<int>(longest - vectors.begin()));
}

void DiisSolver::checkSizes(const Sets& dipoles) const {
    sites.team.forEach("checkDipoles", sites.size(), [&](int sorted) {
        for (const Vectors& set : dipoles)
            if (!(dot(set[sorted], set[sorted]) <= MaxInducedDipole * MaxInducedDipole))
                failCatastrophe(*sites.structure, sites.model, longestParticle(set));
    });
}

void DiisSolver::reportNotConverged(const SolverStatistics& statistics) const {
    std::vector<double> byParticle(sites.size());
    for (int sorted = 0; sorted < sites.size(); sorted++) {
        const Vector &d = residuals.front()[sorted], &p = residuals.back()[sorted];
        byParticle[sites.order.particleOf(sorted)] = ResidualDebyePerENm * std::sqrt(std::max(dot(d, d), dot(p, p)));
    }
    failNotConverged(*sites.structure, sites.model, statistics, byParticle);
}

size_t DiisSolver::bytes() const {
    return bytesOf(residuals) * (1 + 2 * directions.size());
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
