"""Helpers that do not depend on the plugin's forces."""
