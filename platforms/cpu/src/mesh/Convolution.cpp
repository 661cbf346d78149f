#include "mesh/Convolution.h"
#include "runtime/Wide.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

namespace {

/// Points past the end of a row that stand for its first ones.
constexpr int Overhang = PmeOrder - 1;
constexpr int ColumnsPerChunk = 4;

/// Smaller values count for nothing, and would turn into denormals, which are slow.
constexpr float LeastInfluence = 1e-22F;

/** The frequency of an index, in periods per grid spacing. The highest of an even size has either sign. */
Real frequencyOf(Real index, int size, float highest) {
    const auto points = static_cast<float>(size);
    return select(2 * index == points, Real(highest), select(2 * index < points, index, index - points) / points);
}

Complex* transform(const LineFft& fft, Complex* line, Complex* workspace, LineFft::Direction direction) {
    return static_cast<Complex*>(fft.transformComplex(line, workspace, direction));
}

Real* transform(const LineFft& fft, Real* line, Complex* workspace, LineFft::Direction direction) {
    return static_cast<Real*>(fft.transformReal(line, workspace, direction));
}

/** Transposes a square of Lanes rows, which lie fromStride apart, to rows that lie toStride apart. */
INLINE void transposeSquare(const Complex* from, size_t fromStride, Complex* to, size_t toStride) {
    for (const auto part : {&Complex::re, &Complex::im}) {
        for (int first = 0; first < Lanes; first += 4) {
            const Vector4<Real> columns = loadQuads(
                [&](int row) { return reinterpret_cast<const float*>(&(from[row * fromStride].*part)) + first; });
            to[first * toStride].*part = columns.x;
            to[(first + 1) * toStride].*part = columns.y;
            to[(first + 2) * toStride].*part = columns.z;
            to[(first + 3) * toStride].*part = columns.w;
        }
    }
}

} // namespace

// Odd strides keep the points of a line along z out of each other's way in the cache.
Convolution::Convolution(ThreadTeam& team, const std::array<int, 3>& leastSizes, const Influence& function,
                         int numChannels)
    : sizeX(smoothSize(leastSizes[0])), sizeY(smoothSize(leastSizes[1])), sizeZ(smoothSize(leastSizes[2])),
      rowStride(batchesFor(sizeX) * Lanes + 8), team(team), function(function), batchesX(batchesFor(sizeX)),
      batchesY(batchesFor(sizeY / 2 + 1)), numColumns(batchesY * sizeX),
      planeStride(((static_cast<size_t>(rowStride) * sizeY + 15) / 16 | 1) * 16), spectrumStride(numColumns | 1),
      fftX(sizeX), fftY(sizeY), fftZ(sizeZ), points(planeStart(numChannels, 0)),
      spectrum(spectrumStride * sizeZ * numChannels), influence(static_cast<size_t>(numColumns) * sizeZ),
      scratches(team.size()) {
    const int sizes[3] = {sizeX, sizeY, sizeZ};
    for (int axis = 0; axis < 3; axis++)
        for (const double modulus : computePmeModuli(sizes[axis], function.splines))
            inverseModuli[axis].push_back(static_cast<float>(1 / modulus));
    inverseModuli[1].resize(sizeY / 2 + 1);
    inverseModuli[1].resize(batchesY * size_t{Lanes}, 0.0F);

    const size_t longest = std::max(batchesX * Lanes, sizeZ);
    for (Scratch& scratch : scratches) {
        for (int channel = 0; channel < MaxChannels; channel++) {
            scratch.lines[channel].resize(longest);
            scratch.workspaces[channel].resize(
                std::max({fftX.workspaceSize(), fftY.workspaceSize(), fftZ.workspaceSize()}) + Lanes);
        }
        scratch.realLine.resize(sizeY);
        scratch.halfway.resize(static_cast<size_t>(batchesY) * Lanes * batchesX);
    }
}

// m is in 1/nm. The factor holds the volume and the moduli of the splines (Essmann et al. 1995). A wave stands for its
// mirror image too, so where a frequency is the highest, it takes the mean of both signs.
template <class Visit>
INLINE void Convolution::forEachWave(int column, int z, const Visit& visit) const {
    const int x = column % sizeX, firstY = column / sizeX * Lanes;
    const bool hasHighest = 2 * x == sizeX || 2 * z == sizeZ || 2 * (firstY + Lanes) > sizeY;
    const Real factor =
        Real::load_unaligned(&inverseModuli[1][firstY]) *
        (inverseModuli[0][x] * inverseModuli[2][z] * static_cast<float>((hasHighest ? 0.5 : 1.0) / volume));
    const auto widen = [](Vector row) { return broadcast(toQuad(row)).xyz(); };
    for (int image = 0; image <= (hasHighest ? 1 : 0); image++) {
        const float highest = image == 0 ? -0.5F : 0.5F;
        visit(widen(toMeshUnits.x) * frequencyOf(static_cast<float>(x), sizeX, highest) +
                  widen(toMeshUnits.y) * frequencyOf(laneIndices() + static_cast<float>(firstY), sizeY, highest) +
                  widen(toMeshUnits.z) * frequencyOf(static_cast<float>(z), sizeZ, highest),
              factor);
    }
}

void Convolution::setBox(const PeriodicBox& newBox) {
    if (newBox == box)
        return;
    box = newBox;
    const Vector a = toVector(box[0]), b = toVector(box[1]), c = toVector(box[2]);
    volume = volumeOf(box);
    toMeshUnits = {cross(b, c) * (sizeX / volume), cross(c, a) * (sizeY / volume), cross(a, b) * (sizeZ / volume)};
    const auto beta = static_cast<float>(function.beta);
    team.run("influence", numColumns, ColumnsPerChunk, [&](int begin, int end, int /*thread*/) {
        for (int column = begin; column < end; column++) {
            for (int z = 0; z < sizeZ; z++) {
                Real value = 0;
                forEachWave(column, z,
                            [&](Vector3<Real> m, Real factor) { value += function.value(dot(m, m), beta) * factor; });
                influence[static_cast<size_t>(column) * sizeZ + z] =
                    select(abs(value) > LeastInfluence, value, Real(0));
            }
        }
    });
}

void Convolution::transformPlane(float* values, Complex* result, Scratch& scratch) const {
    for (float* row = values; row < values + static_cast<size_t>(sizeY) * rowStride; row += rowStride)
        for (int x = 0; x < Overhang; x++)
            row[x] += row[sizeX + x];

    Complex *line = scratch.lines[0].data(), *workspace = scratch.workspaces[0].data();
    for (int batch = 0; batch < batchesX; batch++) {
        for (int y = 0; y < sizeY; y++)
            scratch.realLine[y] = Real::load_aligned(values + static_cast<size_t>(y) * rowStride + batch * Lanes);
        const Real* packed = transform(fftY, scratch.realLine.data(), workspace, LineFft::Forward);
        Complex* to = &scratch.halfway[batch];
        to[0] = {packed[0], 0};
        for (int k = 1; k < batchesY * Lanes; k++)
            to[static_cast<size_t>(k) * batchesX] = {2 * k <= sizeY ? packed[2 * k - 1] : 0,
                                                     2 * k < sizeY ? packed[2 * k] : 0};
    }
    for (size_t batchY = 0; batchY < static_cast<size_t>(batchesY); batchY++) {
        for (size_t batch = 0; batch < static_cast<size_t>(batchesX); batch++)
            transposeSquare(&scratch.halfway[batchY * Lanes * batchesX + batch], batchesX, line + batch * Lanes, 1);
        std::copy_n(transform(fftX, line, workspace, LineFft::Forward), sizeX, result + batchY * sizeX);
    }
}

void Convolution::restorePlane(const Complex* waves, float* values, Scratch& scratch) const {
    Complex *line = scratch.lines[0].data(), *workspace = scratch.workspaces[0].data();
    for (size_t batchY = 0; batchY < static_cast<size_t>(batchesY); batchY++) {
        std::copy_n(waves + batchY * sizeX, sizeX, line);
        Complex* restored = transform(fftX, line, workspace, LineFft::Backward);
        std::fill(restored + sizeX, restored + batchesX * size_t{Lanes}, Complex{0, 0});
        for (size_t batch = 0; batch < static_cast<size_t>(batchesX); batch++)
            transposeSquare(restored + batch * Lanes, 1, &scratch.halfway[batchY * Lanes * batchesX + batch], batchesX);
    }
    for (int batch = 0; batch < batchesX; batch++) {
        const Complex* from = &scratch.halfway[batch];
        scratch.realLine[0] = from[0].re;
        for (int k = 1; 2 * k <= sizeY; k++) {
            const Complex& value = from[static_cast<size_t>(k) * batchesX];
            scratch.realLine[2 * k - 1] = value.re;
            if (2 * k < sizeY)
                scratch.realLine[2 * size_t(k)] = value.im;
        }
        const Real* restored = transform(fftY, scratch.realLine.data(), workspace, LineFft::Backward);
        for (int y = 0; y < sizeY; y++)
            restored[y].store_aligned(values + static_cast<size_t>(y) * rowStride + batch * Lanes);
    }
    for (float* row = values; row < values + static_cast<size_t>(sizeY) * rowStride; row += rowStride)
        std::copy_n(row, Overhang, row + sizeX);
}

/** A wave with energy U adds U (I - 2 decay m m^T) to the virial. */
Scalar::Tensor Convolution::columnStress(int column, const Complex* first, const Complex* last) const {
    using namespace Wide;
    // Most y frequencies stand for their mirror images too.
    float weights[Lanes];
    for (int lane = 0, y = column / sizeX * Lanes; lane < Lanes; lane++, y++)
        weights[lane] = y == 0 || 2 * y == sizeY ? 0.5F : 1.0F;
    const real beta = static_cast<float>(function.beta);
    Tensor sum = zeroTensor();
    for (int z = 0; z < sizeZ; z++) {
        const real product = real::load_unaligned(weights) * (first[z].re * last[z].re + first[z].im * last[z].im);
        forEachWave(column, z, [&](real3 m, real factor) {
            const real value = function.value(dot(m, m), beta) * factor;
            const real energy = product * select(abs(value) > LeastInfluence, value, real(0));
            const Tensor identity = {1, 0, 0, 1, 0, 1};
            sum = addOuter(addScaled(sum, energy, identity), m, m * (-energy * function.decay(dot(m, m), beta)));
        });
    }
    return sumLanes(sum);
}

Scalar::Tensor Convolution::convolveColumn(int column, int numChannels, bool wantStress, Scratch& scratch) {
    Complex* transforms[MaxChannels] = {};
    for (int channel = 0; channel < numChannels; channel++) {
        Complex* line = scratch.lines[channel].data();
        for (int z = 0; z < sizeZ; z++)
            line[z] = spectrumOf(channel, z)[column];
        transforms[channel] = transform(fftZ, line, scratch.workspaces[channel].data(), LineFft::Forward);
    }
    const Scalar::Tensor stress =
        wantStress ? columnStress(column, transforms[0], transforms[numChannels - 1]) : Scalar::Tensor{};
    const Real* factors = &influence[static_cast<size_t>(column) * sizeZ];
    for (int channel = 0; channel < numChannels; channel++) {
        Complex* line = scratch.lines[channel].data();
        for (int z = 0; z < sizeZ; z++)
            line[z] = {transforms[channel][z].re * factors[z], transforms[channel][z].im * factors[z]};
        const Complex* restored = transform(fftZ, line, scratch.workspaces[channel].data(), LineFft::Backward);
        for (int z = 0; z < sizeZ; z++)
            spectrumOf(channel, z)[column] = restored[z];
    }
    return stress;
}

void Convolution::solve(int numChannels, const Spreader& spread, Scalar::Tensor* stress) {
    // One thread spreads onto a plane and transforms it at once, while it is in the cache.
    team.run("spreadAndTransform", sizeZ, 1, [&](int z, int /*end*/, int thread) {
        for (int channel = 0; channel < numChannels; channel++)
            std::fill_n(plane(channel, z), planeStride, 0.0F);
        spread(z);
        for (int channel = 0; channel < numChannels; channel++)
            transformPlane(plane(channel, z), spectrumOf(channel, z), scratches[thread]);
    });
    const auto total =
        team.sumChunks<Scalar::Tensor>("convolve", numColumns, ColumnsPerChunk, [&](int begin, int end, int thread) {
            Scalar::Tensor sum{};
            for (int column = begin; column < end; column++)
                sum += convolveColumn(column, numChannels, stress != nullptr, scratches[thread]);
            return sum;
        });
    if (stress != nullptr)
        *stress = total;
    team.run("transformBack", sizeZ, 1, [&](int z, int /*end*/, int thread) {
        for (int channel = 0; channel < numChannels; channel++)
            restorePlane(spectrumOf(channel, z), plane(channel, z), scratches[thread]);
    });
}

size_t Convolution::bytes() const {
    return points.capacity() * sizeof(float) + totalBytes(spectrum, influence) +
           scratches.size() * bytesOf(scratches[0].halfway);
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
