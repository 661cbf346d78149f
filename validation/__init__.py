"""Compares the plugin with OpenMM's own AMOEBA forces ("stock"), as docs/reference/validation.md describes."""
