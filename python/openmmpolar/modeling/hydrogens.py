"""The masses of hydrogens, which long steps need to be heavy."""

#: Ordinary hydrogens bear steps of up to so many fs.
MAX_ORDINARY_TIMESTEP = 4.0
#: For longer steps they get this mass, in amu.
HEAVY_HYDROGEN = 3.0
#: A particle below this mass, in amu, is taken for a hydrogen. Repartitioned ones weigh up to 4.
MAX_HYDROGEN_MASS = 4.5
