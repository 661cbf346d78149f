// The real-space fields.
#include "electrostatics/Pairs.h"
#include "openmmapi/src/electrostatics/MultipoleFailures.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

using namespace Wide;

namespace {

/** The field at one site, for each set. */
template <int NUM_SETS>
struct FieldSum {
    INLINE void addDipoles(const Pairs& pairs, const Pairs::Batch& batch, const Radial& radial) {
        FOR_EACH_SET (set)
            running.of[set] = addDipoleField(running.of[set], pairs.dipoleOf(batch, set), batch.r, radial);
    }

    /** For a list of batches whose couplings have been kept. Flushes between runs, but not at the end. */
    INLINE void addCoupled(const Pairs& pairs, const int* list, int numBatches, const Coupling* couplings) {
        for (int k = 0; k < numBatches; k++) {
            prefetchStream(&couplings[k]);
            addDipoles(pairs, pairs.batch(list, k), {{0, couplings[k].g1, couplings[k].g2, 0, 0, 0}});
            if (__builtin_expect(k % RunLength == RunLength - 1, 0))
                flush();
        }
    }

    INLINE void flush() {
        FOR_EACH_SET (set)
            totals[set] += sumLanes(std::exchange(running.of[set], zero3()));
    }

    INLINE void store(Sets& fields, int sorted) const {
        FOR_EACH_SET (set)
            fields[set][sorted] = totals[set];
    }

    typename Induction<NUM_SETS>::Vectors running = Induction<NUM_SETS>::zeroVectors();
    Vector totals[NUM_SETS] = {};
};

} // namespace

template <int NUM_SETS>
void RealSpace::sumFields(int sorted, const Row& row, bool keepsCouplings, Sets& fields) const {
    const Pairs pairs(*this, sorted);
    Coupling* farCouplings = keepsCouplings ? row.farCouplings : nullptr;
    FieldSum<NUM_SETS> sum;
    real3 unscaledField = zero3();
    real instability = 0;

    const auto addNear = [&](int k, const Pairs::Batch& batch, const Pairs::NearParts& parts) INLINE_LAMBDA {
        Multipole source = pairs.momentsOf(batch);
        real4 scale = row.scalesOf(k);
        FOR_EACH_SET (set) {
            Radial fixed = scaledRadial(Induction<NUM_SETS>::fieldScale(scale, set), parts.damped, parts.mesh);
            sum.running.of[set] = addField(sum.running.of[set], multipoleSource(source, batch.r, fixed), batch.r);
        }
        Radial mutual = scaledRadial(scale.w, parts.damped, parts.mesh);
        sum.addDipoles(pairs, batch, mutual);
        if (!keepsCouplings)
            return;
        Radial unscreened = {{0, parts.unscreenedG1, parts.unscreenedG2, 0, 0, 0}};
        row.nearCouplings[k] = {mutual.g[1], mutual.g[2]};
        row.unscreenedCouplings[k].set(batch.r * sqrt(max(scale.w * unscreened.g[2], REAL(0))),
                                       scale.w * unscreened.g[1]);
        prefetchStream(&row.nearCouplings[k]);
        prefetchStream(&row.unscreenedCouplings[k]);
        instability = max(instability,
                          pairInstability(dot(batch.r, batch.r), unscreened, scale.w,
                                          pairs.ownPolarity().polarizability, pairs.polarityOf(batch).polarizability));
    };
    const auto addFar = [&](int k, const Pairs::Batch& batch, const Radial& radial) INLINE_LAMBDA {
        unscaledField = addField(unscaledField, multipoleSource(pairs.momentsOf(batch), batch.r, radial), batch.r);
        sum.addDipoles(pairs, batch, radial);
        if (farCouplings != nullptr) {
            prefetchStream(&farCouplings[k]);
            farCouplings[k] = {radial.g[1], radial.g[2]};
        }
    };
    pairs.sumRow<3>(row, addNear, addFar, [&]() INLINE_LAMBDA {
        FOR_EACH_SET (set)
            sum.running.of[set] += unscaledField;
        unscaledField = zero3();
        sum.flush();
    });
    if (any(instability >= 1))
        failCatastrophe(*sites.structure, sites.model, sites.order.particleOf(sorted));
    sum.store(fields, sorted);
}

template <int NUM_SETS>
void RealSpace::sumMutualFields(int sorted, const Row& row, Sets& fields) const {
    const Pairs pairs(*this, sorted);
    FieldSum<NUM_SETS> sum;
    sum.addCoupled(pairs, row.near, row.numNear, row.nearCouplings);
    if (sites.model.boundary.periodic) {
        sum.addCoupled(pairs, row.far, row.numFar, row.farCouplings);
    } else {
        for (int first = 0; first < row.numFar; first += RunLength) {
            sum.flush();
            pairs.sumFarRun<2>(row, first,
                               [&](int /*index*/, const Pairs::Batch& batch, const Radial& radial)
                                   INLINE_LAMBDA { sum.addDipoles(pairs, batch, radial); });
        }
    }
    sum.flush();
    sum.store(fields, sorted);
}

template <int NUM_SETS>
void RealSpace::sumNearFields(int sorted, const Row& row, Sets& fields) const {
    FieldSum<NUM_SETS> sum;
    for (int k = 0; k < row.numNear; k++) {
        const Bfloat16Coupling& coupling = row.unscreenedCouplings[k];
        const int* others = row.near + k * size_t{Lanes};
        prefetchStream(&coupling);
        prefetchStream(others);
        FOR_EACH_SET (set) {
            real3 dipole = gather(induced[set].data(), others).xyz();
            sum.running.of[set] =
                sum.running.of[set] + coupling.axis() * dot(coupling.axis(), dipole) - dipole * coupling.g1();
        }
    }
    sum.flush();
    sum.store(fields, sorted);
}

template <int NUM_SETS>
void RealSpace::sumHessians(int sorted, const Row& row, Sets& fields, Hessians& hessians) const {
    const Pairs pairs(*this, sorted);
    FieldSum<NUM_SETS> sum;
    Tensor hessian[NUM_SETS] = {};
    FOR_EACH_SET (set)
        hessians[set][sorted] = {};
    const auto add = [&](int /*index*/, const Pairs::Batch& batch, const Radial& radial) INLINE_LAMBDA {
        sum.addDipoles(pairs, batch, radial);
        FOR_EACH_SET (set)
            hessian[set] = addDipoleHessian(hessian[set], pairs.dipoleOf(batch, set), batch.r, radial);
    };
    const auto addNear = [&](int k, const Pairs::Batch& batch, const NearRadial& parts) INLINE_LAMBDA {
        add(k, batch, scaledRadial(row.scalesOf(k).w, parts.damped, parts.mesh));
    };
    pairs.sumRow<3>(row, addNear, add, [&]() INLINE_LAMBDA {
        sum.flush();
        FOR_EACH_SET (set)
            hessians[set][sorted] += sumLanes(std::exchange(hessian[set], zeroTensor()));
    });
    sum.store(fields, sorted);
}

void RealSpace::computeFields(const Moments& moments, const Sets& dipoles, bool keepsCouplings, Sets& fields) {
    pack(&moments, dipoles, fields.size());
    const auto sum = fields.size() == 1 ? &RealSpace::sumFields<1> : &RealSpace::sumFields<2>;
    rows.forEachRow("pairFields", PairLists::NearAndFar,
                    [&](int sorted, const Row& row) { (this->*sum)(sorted, row, keepsCouplings, fields); });
}

void RealSpace::computeMutualFields(const Sets& dipoles, Sets& fields) {
    pack(nullptr, dipoles, fields.size());
    const auto sum = fields.size() == 1 ? &RealSpace::sumMutualFields<1> : &RealSpace::sumMutualFields<2>;
    rows.forEachRow("pairMutualFields", PairLists::NearAndFar,
                    [&](int sorted, const Row& row) { (this->*sum)(sorted, row, fields); });
}

void RealSpace::addNearResponse(const Sets& dipoles, double weight, const Sets& sources, Sets& results) {
    pack(nullptr, sources, results.size());
    const auto sum = results.size() == 1 ? &RealSpace::sumNearFields<1> : &RealSpace::sumNearFields<2>;
    rows.forEachRow("precondition", PairLists::NearOnly, [&](int sorted, const Row& row) {
        (this->*sum)(sorted, row, results);
        for (size_t set = 0; set < results.size(); set++)
            results[set][sorted] =
                dipoles[set][sorted] + results[set][sorted] * (weight * sites.polarizabilities[sorted]);
    });
}

void RealSpace::computeMutualHessians(const Sets& dipoles, Sets& fields, Hessians& hessians) {
    pack(nullptr, dipoles, fields.size());
    const auto sum = fields.size() == 1 ? &RealSpace::sumHessians<1> : &RealSpace::sumHessians<2>;
    rows.forEachRow("pairHessians", PairLists::NearAndFar,
                    [&](int sorted, const Row& row) { (this->*sum)(sorted, row, fields, hessians); });
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
