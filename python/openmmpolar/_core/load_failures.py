"""Explains why OpenMM could not load some of its own plugins."""

import re
from pathlib import Path

#: The first pattern that a load failure matches gives its remedy.
_REMEDIES = (
    (r"libcuda\.so", "To use an NVIDIA GPU, install its driver. Without one, this is harmless."),
    (r"libnvrtc|libcufft", "Install the CUDA libraries: pip install 'openmm[cuda12]', or 'openmm[cuda13]'."),
    (r"libOpenCL", "Install an OpenCL loader (ocl-icd) and your device's OpenCL driver."),
    (r"hip|HIP", "This is harmless: the plugin uses AMD GPUs through OpenCL."),
    (r"undefined symbol|GLIBC", "It was built for another OpenMM or system. Install it again, in this environment."),
    (r"", "Install the library that is named, or add its directory to LD_LIBRARY_PATH."),
)


def describe_load_failures(failures: list[str]) -> list[str]:
    """Groups OpenMM's messages by their cause, and gives each its remedy."""
    libraries: dict[str, list[str]] = {}
    for failure in failures:
        match = re.fullmatch(r"Error loading library (.*?): (.*)", failure, re.DOTALL)
        library, cause = match.groups() if match else ("a plugin", failure)
        libraries.setdefault(cause, []).append(Path(library).name)
    lines = []
    for cause, names in libraries.items():
        remedy = next(remedy for pattern, remedy in _REMEDIES if re.search(pattern, cause))
        lines += [f"OpenMM could not load {', '.join(sorted(names))}:", f"  {cause}", f"  {remedy}"]
    return lines
