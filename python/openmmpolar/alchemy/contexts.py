"""The Contexts of a worker's child process: one for each window that it runs at a time."""

from __future__ import annotations

import dataclasses
import functools
import warnings
import zlib

import openmm

from .._core.bindings import PolarLangevinIntegrator, createSharingContext
from ..platforms import usable_devices

#: The restraints are soft, so they are evaluated once in a step. They have this force group.
RESTRAINT_GROUP = 31
_FRICTION = 2.0  # 1/ps


@dataclasses.dataclass(frozen=True)
class Setup:
    """What a Context is made from."""

    system: bytes  # compressed XML
    temperature: float  # K
    step: float  # ps
    #: None stands for the fastest.
    platform: str | None
    #: Whether the System is so small that one thread of the CPU is quickest.
    is_small: bool
    #: The most windows that a worker runs at a time.
    together: int


@functools.lru_cache(maxsize=2)
def get_contexts(setup: Setup, worker: tuple[int, int]) -> Contexts:
    """A Context costs seconds, so it serves all windows of a leg. The worker is a number, and how many there are."""
    return Contexts(setup, *worker)


class Contexts:
    """A worker's Contexts for one Setup. Each is made when it is first needed."""

    def __init__(self, setup: Setup, worker: int, workers: int) -> None:
        self._setup = setup
        self._system = openmm.XmlSerializer.deserialize(zlib.decompress(setup.system).decode())
        name = "CPU" if setup.is_small and setup.platform != "Reference" else setup.platform
        self._platform, devices = usable_devices(name)
        self._properties = dict(devices[worker % len(devices)])
        if self._platform.getName() == "CPU":
            threads = int(self._platform.getPropertyDefaultValue("Threads")) // (workers * setup.together)
            self._properties["Threads"] = str(1 if setup.is_small else max(1, threads))
        self._shares = self._platform.getName() == "CUDA" and setup.together > 1
        self.made: list[openmm.Context] = []

    def take(self, count: int) -> list[openmm.Context]:
        """So many Contexts, which threads may use at the same time."""
        while len(self.made) < count:
            self.made.append(self._create())
        return self.made[:count]

    def _create(self) -> openmm.Context:
        if self._shares:
            host = _get_host(**self._properties)
            try:
                return createSharingContext(host, len(self.made), self._system, self._create_integrator())
            except openmm.OpenMMException as error:
                warnings.warn(f"The windows take turns on the GPU, which is slower. {error}", stacklevel=1)
                self._shares = False
        return openmm.Context(self._system, self._create_integrator(), self._platform, self._properties)

    def _create_integrator(self) -> PolarLangevinIntegrator:
        integrator = PolarLangevinIntegrator(self._setup.temperature, _FRICTION, self._setup.step)
        integrator.setSlowForceGroups({RESTRAINT_GROUP})
        return integrator


@functools.cache
def _get_host(**properties: str) -> openmm.Context:
    """An empty Context, from which the Contexts that share its GPU take the device and the properties."""
    system = openmm.System()
    system.addParticle(1.0)
    return openmm.Context(system, openmm.VerletIntegrator(0.001), openmm.Platform.getPlatform("CUDA"), properties)
