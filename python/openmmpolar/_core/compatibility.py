"""Refuses an OpenMM other than the one that the libraries were compiled against."""

import openmm.version

from . import build_info


def require_matching_openmm() -> None:
    """Raise ImportError on another version, whose C++ classes may have another layout."""
    found, needed = openmm.version.short_version, build_info.OPENMM_VERSION
    if found != needed:
        raise ImportError(
            f"openmmpolar {build_info.VERSION} was built for OpenMM {needed}, but OpenMM {found} is installed. "
            f"Install the matching one: pip install openmm=={needed}, or conda install -c conda-forge openmm={needed}."
        )
