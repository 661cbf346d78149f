#ifndef OPENMMPOLAR_ENERGYCOMPONENTS_H_
#define OPENMMPOLAR_ENERGYCOMPONENTS_H_

namespace OpenMMPolar {

/** The parts of a PolarizableMultipoleForce's energy, in kJ/mol. They sum to it. */
struct EnergyComponents {
    /** The permanent moments with one another: the energy without polarization and without the external field. */
    double permanent = 0.0;
    /** All that the induced dipoles add, their response to the external field included. */
    double polarization = 0.0;
    /** The charges and permanent dipoles in the external field. */
    double external = 0.0;
};

} // namespace OpenMMPolar

#endif
