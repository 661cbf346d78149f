"""Compares the plugin with OpenMM's own AMOEBA forces ("stock"). docs/validation.md has the method and the results."""
