"""The bindings, the conversion of their arguments, the loading of kernels, and the hooks into OpenMM."""
