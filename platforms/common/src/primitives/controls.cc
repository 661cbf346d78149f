// What the Context's global parameters do to the multipoles. An array holds the controls, and after them their slopes
// by each parameter that the energy is differentiated by. Each such table has the external field over the Coulomb
// constant (e/nm^2), and then the factors that the sites' groups point to.
#include "primitives/multipoles.cc"

#define CONTROLS_ARG GLOBAL const real* RESTRICT controls
// For each particle: where its moment factor and its polarizability factor are in a table.
#define GROUPS_ARG GLOBAL const int2* RESTRICT groups

FUNCTION real3 externalField(CONTROLS_ARG) {
    return make_real3(controls[0], controls[1], controls[2]);
}
