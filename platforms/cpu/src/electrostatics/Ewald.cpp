// Interpolates the potential on the mesh at the sites, and takes out what each site put there itself.
#include "mesh/Mesh.h"
#include <cstring>

#define UNROLLED_FOR(index, count)                                                                                     \
    UNROLL                                                                                                             \
    for (int index = 0; index < (count); index++)

namespace OpenMMPolar::Cpu::POLAR_ISA {

using namespace Scalar;

namespace {

using Orders = float[4][4][4];

/** Calls visit(index, a, b, c) for the derivatives with a + b + c <= MaxOrder. */
template <int MaxOrder, class Visit>
INLINE void forEachOrder(const Visit& visit) {
    int index = 0;
    UNROLLED_FOR (a, MaxOrder + 1)
        UNROLLED_FOR (b, MaxOrder + 1)
            UNROLLED_FOR (c, MaxOrder + 1)
                if (a + b + c <= MaxOrder)
                    visit(index++, a, b, c);
}

// The gradient and the Hessian of the derivative of orders (a, b, c).

INLINE Vector gradientOf(const Orders& d) {
    return {d[1][0][0], d[0][1][0], d[0][0][1]};
}

INLINE Tensor hessianOf(const Orders& d, int a = 0, int b = 0, int c = 0) {
    return {d[a + 2][b][c], d[a + 1][b + 1][c], d[a + 1][b][c + 1], d[a][b + 2][c], d[a][b + 1][c + 1], d[a][b][c + 2]};
}

} // namespace

template <int MaxOrder>
INLINE ReciprocalSpace::Derivatives ReciprocalSpace::interpolate(int sorted, int channel) const {
    const Stencil& w = stencils[sorted];
    const float* planes[PmeOrder];
    UNROLLED_FOR (k, PmeOrder) {
        const int z = firstPlanes[sorted] + k;
        planes[k] = mesh.plane(channel, z < mesh.sizeZ ? z : z - mesh.sizeZ);
    }
    Real alongX[Stencil::NumParts][MaxOrder + 1][MaxOrder + 1] = {}; // by the orders in y and z
    UNROLLED_FOR (part, Stencil::NumParts) {
        UNROLLED_FOR (j, PmeOrder) {
            const size_t offset = w.rowOffset(mesh, j) + part * size_t{Lanes};
            Real line[MaxOrder + 1] = {};
            UNROLLED_FOR (k, PmeOrder) {
                const Real values = Real::load_unaligned(planes[k] + offset);
                UNROLLED_FOR (c, MaxOrder + 1)
                    line[c] += values * w.alongZ(c, k);
            }
            UNROLLED_FOR (b, MaxOrder + 1)
                UNROLLED_FOR (c, MaxOrder + 1 - b)
                    alongX[part][b][c] += line[c] * w.alongY(b, j);
        }
    }
    constexpr int NumResults = (MaxOrder + 1) * (MaxOrder + 2) * (MaxOrder + 3) / 6;
    Real products[NumResults + 3] = {};
    forEachOrder<MaxOrder>([&](int index, int a, int b, int c) INLINE_LAMBDA {
        UNROLLED_FOR (part, Stencil::NumParts)
            products[index] += alongX[part][b][c] * w.alongX(a, part);
    });
    float sums[NumResults + 3];
    UNROLLED_FOR (quad, (NumResults + 3) / 4) {
        const Real* p = &products[4 * quad];
        const Quad sum = sumLanes(p[0], p[1], p[2], p[3]);
        std::memcpy(&sums[4 * quad], &sum, sizeof(sum));
    }
    Derivatives d;
    forEachOrder<MaxOrder>([&](int index, int a, int b, int c) INLINE_LAMBDA { d.of[a][b][c] = sums[index]; });
    return d;
}

void ReciprocalSpace::addFields(const Moments* moments, const Sets& dipoles, Sets& fields, Hessians* hessians) {
    solve(moments, dipoles, nullptr);
    const Matrix toLab = transposed(mesh.toMeshUnits);
    sites.team.forEach("gatherFields", sites.size(), [&](int sorted) {
        stencils[std::min(sorted + PrefetchDistance, sites.size() - 1)].prefetch(2);
        const Vector permanent = moments != nullptr ? (*moments)[sorted].dipole : zero3();
        for (size_t channel = 0; channel < dipoles.size(); channel++) {
            Vector gradient;
            if (hessians != nullptr) {
                const Derivatives d = interpolate<2>(sorted, static_cast<int>(channel));
                gradient = gradientOf(d.of);
                (*hessians)[channel][sorted] += transformTensor(toLab, hessianOf(d.of));
            } else {
                gradient = gradientOf(interpolate<1>(sorted, static_cast<int>(channel)).of);
            }
            const Vector field = (permanent + dipoles[channel][sorted]) * selfField - transformVector(toLab, gradient);
            fields[channel][sorted] += field;
            if (dipoles.size() < fields.size())
                fields[1][sorted] += field;
        }
    });
}

/** The force on the moments of each channel in the other's potential, and the mean potential of the two. */
SiteSum ReciprocalSpace::gatherSum(int sorted, const Multipole& m, const Sets& dipoles, Matrix* virial) const {
    const Matrix toLab = transposed(mesh.toMeshUnits);
    const int numChannels = static_cast<int>(dipoles.size());
    const double weight = 1.0 / numChannels;
    const auto& [xx, xy, xz, yy, yz, zz] = quadrupoles[sorted];
    const Tensor q = {xx, xy, xz, yy, yz, zz};
    SiteSum sum{};
    for (int channel = 0; channel < numChannels; channel++) {
        const int other = numChannels - 1 - channel;
        const Derivatives d = interpolate<3>(sorted, channel);
        const Vector gradient = gradientOf(d.of) * weight;
        const Tensor hessian = addScaled(zeroTensor(), weight, hessianOf(d.of));
        const Quad& dipole = sources[sorted].dipoleAndCharge[other];
        const Vector ofQuadrupole = {contract(q, hessianOf(d.of, 1, 0, 0)), contract(q, hessianOf(d.of, 0, 1, 0)),
                                     contract(q, hessianOf(d.of, 0, 0, 1))};
        sum += {{weight * d.of[0][0][0], gradient, hessian},
                -(gradient * m.charge + apply(hessian, {dipole.x, dipole.y, dipole.z}) + ofQuadrupole * weight)};
        // A strain changes the moments in mesh units: each site adds grad(phi) d^T + 2 H Q to the virial.
        if (virial != nullptr)
            *virial = addProduct(*virial, transformVector(toLab, gradient), m.dipole + dipoles[other][sorted]);
    }
    Potential& p = sum.potential;
    p.gradient = transformVector(toLab, p.gradient);
    p.hessian = transformTensor(toLab, p.hessian);
    sum.force = transformVector(toLab, sum.force);
    if (virial != nullptr) {
        const Tensor& h = p.hessian;
        *virial = addMatrix(*virial, 2,
                            {apply(m.quadrupole, {h.xx, h.xy, h.xz}), apply(m.quadrupole, {h.xy, h.yy, h.yz}),
                             apply(m.quadrupole, {h.xz, h.yz, h.zz})});
    }
    // The self energy is -(beta/sqrt(pi)) (q^2 + (2 beta^2/3) d^2 + (8 beta^4/5) Q:Q).
    const double beta = sites.model.ewaldAlpha;
    p.value -= beta * (2 / SQRT_PI) * m.charge;
    p.gradient -= (m.dipole + meanOfSets(dipoles, sorted)) * selfField;
    p.hessian = addScaled(p.hessian, -2.4 * beta * beta * selfField, m.quadrupole);
    return sum;
}

void ReciprocalSpace::addSums(const Moments& moments, const Sets& dipoles, SiteSums& results) {
    Tensor stress{};
    solve(&moments, dipoles, results.wantVirial ? &stress : nullptr);
    // The background that neutralizes a net charge Q has the potential -pi Q/(V beta^2). Its energy goes with 1/V.
    const auto charge = sites.team.sum<double>("netCharge", sites.size(),
                                               [&](double& sum, int sorted) { sum += moments[sorted].charge; });
    const double background = -Pi * charge / (mesh.volume * sites.model.ewaldAlpha * sites.model.ewaldAlpha);
    results.virial += sites.team.sum<Matrix>("gatherForces", sites.size(), [&](Matrix& virial, int sorted) {
        results.sums[sorted] += gatherSum(sorted, moments[sorted], dipoles, results.wantVirial ? &virial : nullptr);
        results.sums[sorted].potential.value += background;
    });
    const auto [xx, xy, xz, yy, yz, zz] = addScaled(stress, 0.5 * charge * background, {1, 0, 0, 1, 0, 1});
    results.virial += {{xx, xy, xz}, {xy, yy, yz}, {xz, yz, zz}};
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
