"""Makes Contexts and Integrators safe to destroy after a device fault.

After a sticky CUDA error OpenMM's destructors throw, which aborts the process, unless probeDevice() has seen the error
first. SWIG deletes a C++ object when its wrapper's `this` attribute dies, and Python always runs the wrapper's
__del__ before that: in a garbage cycle, before it clears any object of the cycle, and likewise at exit. So __del__ is
the place to probe. No other thread can be using a Context at that point, which an exit handler could not promise.

The hooks reach what they need through closures, because a module's globals may be gone when they run at exit.
"""

import functools
import weakref
from typing import Any

import openmm

from . import _openmmpolar

_context_by_integrator_id: dict[int, weakref.ref[openmm.Context]] = {}


def find_context(integrator: openmm.Integrator) -> openmm.Context | None:
    """The Context that was created with this Integrator, while it lives."""
    reference = _context_by_integrator_id.get(id(integrator))
    return None if reference is None else reference()


def install() -> None:
    """Hook into openmm.Context and openmm.Integrator. Contexts without the plugin's forces are not affected."""
    _probe_before_destruction()
    _probe_before_reinitialization()


def _probe_before_destruction() -> None:
    probe_device = _openmmpolar.probeDevice
    initialize = openmm.Context.__init__
    # A Context normally keeps its Integrator alive. This finds it if the Integrator dies first all the same.
    context_by_integrator_id = _context_by_integrator_id
    identity, attribute = id, getattr

    @functools.wraps(initialize)
    def initialize_context(self: openmm.Context, *args: Any) -> None:
        initialize(self, *args)
        context_by_integrator_id[identity(self.getIntegrator())] = weakref.ref(self)

    def finalize_context(self: openmm.Context) -> None:
        # A failed constructor leaves no handle. One that does not own its Context, as from getInnerContext(),
        # destroys nothing and may point to freed memory.
        # (Reading __dict__ instead would create it, and that revives a garbage cycle.)
        handle = attribute(self, "this", None)
        if handle is not None and handle.own():
            probe_device(handle)

    def finalize_integrator(self: openmm.Integrator) -> None:
        reference = context_by_integrator_id.pop(identity(self), None)
        context = None if reference is None else reference()
        if context is not None:
            finalize_context(context)

    openmm.Context.__init__ = initialize_context
    openmm.Context.__del__ = finalize_context
    openmm.Integrator.__del__ = finalize_integrator


def _probe_before_reinitialization() -> None:
    reinitialize = openmm.Context.reinitialize

    @functools.wraps(reinitialize)
    def reinitialize_context(self: openmm.Context, preserveState: bool = False) -> None:
        # OpenMM would destroy the Context's contents, fail to make new ones, and destroy the old ones again later.
        if not _openmmpolar.probeDevice(self):
            raise openmm.OpenMMException(
                "The Context cannot be reinitialized, because its device is lost. Only a new process can use the "
                "device again: restart from a checkpoint, or let openmmpolar.supervise() do so."
            )
        reinitialize(self, preserveState)

    openmm.Context.reinitialize = reinitialize_context
