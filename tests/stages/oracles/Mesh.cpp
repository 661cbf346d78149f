#include "Oracles.h"
#include <complex>

namespace StageTests {

namespace {

using Spectrum = std::vector<std::complex<double>>;

/** A derivative of the cardinal B-spline of order 5, as a sum of truncated powers (Essmann et al. 1995). */
double cardinalSpline(long double u, int derivative) {
    constexpr int Binomials[] = {1, -5, 10, -10, 5}, Factorials[] = {1, 1, 2, 6, 24};
    long double sum = 0;
    for (int k = 0; k < 5 && k < u && u < 5; k++)
        sum += Binomials[k] * std::pow(u - k, 4 - derivative);
    return static_cast<double>(sum / Factorials[4 - derivative]);
}

/** Calls visit(point, weight) for the 125 points of a particle, with the derivative of these orders. */
template <class Visit>
void forEachPoint(const GridSize& grid, const std::array<Spline, 3>& splines, const std::array<int, 3>& orders,
                  const Visit& visit) {
    const Spline &x = splines[0], &y = splines[1], &z = splines[2];
    const double *wx = x.weights[orders[0]], *wy = y.weights[orders[1]], *wz = z.weights[orders[2]];
    for (int i = 0; i < 5; i++)
        for (int j = 0; j < 5; j++)
            for (int k = 0, row = (x.first + i) % grid[0] * grid[1] + (y.first + j) % grid[1]; k < 5; k++)
                visit(row * grid[2] + (z.first + k) % grid[2], wx[i] * wy[j] * wz[k]);
}

/** The discrete Fourier transform by its definition, one axis after another. */
Spectrum fourier(const GridSize& grid, Spectrum values, int sign) {
    int stride = 1;
    for (const int size : {grid[2], grid[1], grid[0]}) {
        Spectrum roots, result(values.size());
        for (int k = 0; k < size; k++)
            roots.push_back(std::polar(1.0, sign * 2 * M_PI * k / size));
        for (int point = 0; point < static_cast<int>(values.size()); point++)
            for (int k = 0, n = point / stride % size; k < size; k++)
                result[point] += values[point + (k - n) * stride] * roots[k * n % size];
        values = result;
        stride *= size;
    }
    return values;
}

/**
 * What undoes the splines of spreading and gathering with the least squared error: (U / sum of U^2 over the aliases)^2,
 * where U is the Fourier transform of the spline. The Nyquist frequency is left out.
 */
double deconvolution(int frequency, int size) {
    if (frequency == 0 || 2 * std::abs(frequency) == size)
        return frequency == 0 ? 1.0 : 0.0;
    const auto transform = [&](int alias) {
        const double angle = M_PI * (frequency + alias * size) / size;
        return std::pow(std::sin(angle) / angle, 5);
    };
    double sum = 0.0;
    for (int alias = -30; alias <= 30; alias++)
        sum += transform(alias) * transform(alias);
    return std::pow(transform(0) / sum, 2);
}

/** exp(-pi^2 m^2/beta^2)/(pi V m^2) for each wave m, with the splines undone. */
Numbers influenceOfWaves(const Matrix3& box, const GridSize& grid, double beta) {
    const Matrix3 reciprocal = reciprocalOf(box);
    std::vector<std::pair<Vec3, double>> axes[3];
    for (int axis = 0; axis < 3; axis++) {
        for (int n = 0; n < grid[axis]; n++) {
            const int frequency = 2 * n > grid[axis] ? n - grid[axis] : n;
            axes[axis].emplace_back(reciprocal[axis] * frequency, deconvolution(frequency, grid[axis]));
        }
    }
    const double volume = box[0].dot(box[1].cross(box[2]));
    Numbers factors;
    for (const auto& [mx, ofX] : axes[0]) {
        for (const auto& [my, ofY] : axes[1]) {
            for (const auto& [mz, ofZ] : axes[2]) {
                const double m2 = (mx + my + mz).dot(mx + my + mz), gaussian = std::exp(-m2 * std::pow(M_PI / beta, 2));
                factors.push_back(m2 == 0.0 ? 0.0 : ofX * ofY * ofZ * gaussian / (M_PI * volume * m2));
            }
        }
    }
    return factors;
}

} // namespace

Numbers exactWeights(const Matrix3& box, const GridSize& grid, const Vec3& position, int axis, int derivative) {
    // The origin of the grid is half a box away from that of the coordinates, as in AmoebaMultipoleForce.
    const double coordinate = grid[axis] * (position.dot(reciprocalOf(box)[axis]) + 0.5);
    Numbers weights;
    for (int point = 0; point < grid[axis]; point++) {
        const double u = coordinate - point;
        weights.push_back(cardinalSpline(u - grid[axis] * std::floor(u / grid[axis]), derivative));
    }
    return weights;
}

// The density is (q + d.grad + Q:grad grad) of the weights, and grad is the sum of toMesh[a] d/du_a.
Numbers spreadSources(const MeshProblem& problem, const GridSize& grid, const Splines& splines, int channel) {
    Matrix3 toMesh = reciprocalOf(*problem.scene.box);
    for (int a = 0; a < 3; a++)
        toMesh[a] *= grid[a];
    Numbers density(static_cast<size_t>(grid[0]) * grid[1] * grid[2]);
    for (int particle = 0; particle < problem.scene.size(); particle++) {
        const auto add = [&](double amount, std::initializer_list<int> axes) {
            std::array<int, 3> orders{};
            for (const int axis : axes)
                orders[axis]++;
            if (static_cast<int>(axes.size()) <= problem.rank)
                forEachPoint(grid, splines[particle], orders,
                             [&](int point, double weight) { density[point] += amount * weight; });
        };
        const Source source = problem.moments.empty() ? Source{} : problem.moments[particle];
        const Matrix3& q = source.quadrupole;
        add(source.charge, {});
        for (int a = 0; a < 3; a++) {
            add((source.dipole + problem.dipoles[channel][particle]).dot(toMesh[a]), {a});
            for (int b = 0; b < 3; b++)
                add(toMesh[a].dot({q[0].dot(toMesh[b]), q[1].dot(toMesh[b]), q[2].dot(toMesh[b])}), {a, b});
        }
    }
    return density;
}

Numbers convolve(const Matrix3& box, const GridSize& grid, double beta, const Numbers& density) {
    Spectrum waves = fourier(grid, {density.begin(), density.end()}, -1);
    const Numbers factors = influenceOfWaves(box, grid, beta);
    for (size_t k = 0; k < waves.size(); k++)
        waves[k] *= factors[k];
    Numbers potential;
    for (const std::complex<double>& value : fourier(grid, waves, 1))
        potential.push_back(value.real());
    return potential;
}

Numbers convolutionStress(const Matrix3& box, const GridSize& grid, double beta, const Numbers& first,
                          const Numbers& second) {
    const Spectrum ofFirst = fourier(grid, {first.begin(), first.end()}, -1);
    const Spectrum ofSecond = fourier(grid, {second.begin(), second.end()}, -1);
    const auto energy = [&](int a, int b, double strain) {
        Matrix3 strained = box;
        for (Vec3& edge : strained)
            edge[a] += strain * edge[b];
        const Numbers factors = influenceOfWaves(strained, grid, beta);
        double sum = 0.0;
        for (size_t k = 0; k < factors.size(); k++)
            sum += 0.5 * factors[k] * (ofFirst[k] * std::conj(ofSecond[k])).real();
        return sum;
    };
    constexpr double Strain = 2e-5;
    Numbers stress;
    for (int a = 0; a < 3; a++)
        for (int b = a; b < 3; b++)
            stress.push_back((energy(a, b, -Strain) - energy(a, b, Strain)) / (2 * Strain));
    return stress;
}

Numbers gatherDerivatives(const GridSize& grid, const Splines& splines, const Numbers& potential) {
    const auto allOrders = derivativeOrders();
    Numbers derivatives;
    for (const std::array<Spline, 3>& ofParticle : splines) {
        for (const std::array<int, 3>& orders : allOrders) {
            double& sum = derivatives.emplace_back();
            forEachPoint(grid, ofParticle, orders, [&](int point, double weight) { sum += potential[point] * weight; });
        }
    }
    return derivatives;
}

} // namespace StageTests
