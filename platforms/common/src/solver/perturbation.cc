// Direct and Extrapolated polarization: mu = sum_n c_n mu^(n), with mu^(0) = alpha E and mu^(n+1) = alpha T mu^(n).
// Direct is the series of one order (Simmonett et al. 2015, 2016).
#include "primitives/bfloat16.cc"
#include "primitives/controls.cc"
#include "primitives/failures.cc"

// Pass n keeps its field, and turns it into mu^(n). From pass 1 on, it also keeps the Hessian of the potential of
// mu^(n-1).
KERNEL void addOrder(int numAtoms, int order, int numOrders, GLOBAL const real* RESTRICT orderWeights, FIELD_ARGS,
                     GLOBAL const real4* RESTRICT realHessians, GLOBAL const real4* RESTRICT longRangeHessians,
                     POLARIZABILITIES_ARG, CONTROLS_ARG, GLOBAL real4* RESTRICT dipoles,
                     GLOBAL DipoleSource* RESTRICT newestOrder, GLOBAL real4* RESTRICT orderFields,
                     GLOBAL real4* RESTRICT orderHessians, STATUS_ARG) {
    const int index = GLOBAL_ID;
    if (index >= NUM_SETS * numAtoms || isPassSkipped(status, order))
        return;
    const real3 field = TOTAL_FIELD(index) + (order == 0 ? externalField(controls) : zero3());
    orderFields[ORDER_INDEX(order, index)] = withW(field, 0);
    const real3 term = field * loadPolarizability(polarizabilities, index % numAtoms).alpha;
    dipoles[index] = withW(xyz(dipoles[index]) + term * orderWeights[order], 0);
    if (!(dot(term, term) < ORDINARY_DIPOLE * ORDINARY_DIPOLE))
        status->extreme = 1;
    if (index == 0 && order == numOrders - 1)
        status->solved = 1;
#if EXTRAPOLATED
    newestOrder[index] = withW(term, 0);
    if (order > 0) {
        Tensor hessian = loadTensor(realHessians, index);
        if (LONG_RANGE)
            hessian = addScaled(hessian, 1, loadTensor(longRangeHessians, index));
        storeTensor(orderHessians, ORDER_INDEX(order - 1, index), hessian);
    }
#endif
}

#if EXTRAPOLATED
// The force from the change of T: that on mu^(l) of one set in the potential of mu^(n) of the other, with weight
// c_(l+n+1)/2. Without the Coulomb constant.
KERNEL void computeOrderForces(int numAtoms, int numOrders, GLOBAL const real* RESTRICT orderWeights,
                               GLOBAL const real4* RESTRICT orderFields, GLOBAL const real4* RESTRICT orderHessians,
                               POLARIZABILITIES_ARG, GLOBAL real4* RESTRICT orderForces) {
    const int i = GLOBAL_ID;
    if (i >= numAtoms)
        return;
    real3 force = zero3();
    for (int n = 0; n + 1 < numOrders; n++) {
        FOR_EACH_SET (set) {
            real3 field = zero3();
            for (int l = 0; l + n + 1 < numOrders; l++)
                field += xyz(orderFields[ORDER_INDEX(l, OTHER_SET(set) * numAtoms + i)]) * orderWeights[l + n + 1];
            force -= apply(loadTensor(orderHessians, ORDER_INDEX(n, set * numAtoms + i)), field) * SET_WEIGHT;
        }
    }
    orderForces[i] = withW(force * loadPolarizability(polarizabilities, i).alpha, 0);
}
#endif
