"""Every change that the package makes to OpenMM's Python classes, each with the promise that needs it.

None of them changes what a Context without the plugin's forces does.
"""

import contextlib
import functools
import weakref
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import openmm
from openmm import app, unit

from . import _openmmpolar, bindings, force_field_tags, force_objects
from .minimization import MinimizationScope
from .platforms import GPU_PLATFORMS, all_platforms, has_kernels

#: This energy, in kJ/mol, is far above that of any clash, and below RejectedEnergy even if a CustomCVForce scales that.
_LARGEST_ENERGY = 1e-5 * MinimizationScope.RejectedEnergy

#: An Integrator does not know its Context. This holds the Context of each one that runs on a GPU platform.
_context_by_integrator_id: dict[int, weakref.ref[openmm.Context]] = {}
_classes_with_explained_step: set[type] = set()


def install(unusable_platforms: Mapping[str, str]) -> None:
    """Installs the hooks. Those for device faults are left out unless a GPU platform has the plugin's kernels."""
    _return_true_classes()
    _return_true_integrator()
    _keep_removed_forces()
    _minimize_in_scope()
    _tell_whether_forces_count()
    _watch_force_field_tags()
    if unusable_platforms:
        _explain_unusable_platforms(unusable_platforms)
    if any(platform.getName() in GPU_PLATFORMS and has_kernels(platform) for platform in all_platforms()):
        _watch_gpu_contexts()
        _probe_before_destruction()
        _refuse_to_reinitialize_lost_device()
        openmm.Context.getState = _explain_lost_device(openmm.Context.getState, lambda context: context)


@contextlib.contextmanager
def record_assigned_parameters() -> Iterator[set[str]]:
    """Patches Context.setParameter for the length of a block, and gives the names that it is called with.

    The supervisor carries a parameter into the next stage unless that stage's script assigns it. Only the call can tell
    an assignment of the default value from none.
    """
    names: set[str] = set()
    original = openmm.Context.setParameter

    @functools.wraps(original)
    def set_parameter(self: openmm.Context, name: str, value: Any) -> None:
        original(self, name, value)
        names.add(name)

    openmm.Context.setParameter = set_parameter
    try:
        yield names
    finally:
        openmm.Context.setParameter = original


def _return_true_classes() -> None:
    """Patches the five methods through which OpenMM hands out a force, so that the plugin's have their own classes.

    OpenMM knows only its own, and gives a plain Force for any other. A script that looks for a class or a method would
    pass over it. getForces(), copy and pickle call these methods.
    """

    def from_owner(method: Callable[..., openmm.Force]) -> Callable[..., openmm.Force]:
        @functools.wraps(method)
        def get_force(self: object, *args: Any, **keywords: Any) -> openmm.Force:
            return force_objects.with_true_class(method(self, *args, **keywords), owner=self)

        return get_force

    def from_serializer(function: Callable[..., openmm.Force]) -> Callable[..., openmm.Force]:
        @functools.wraps(function)
        def create_force(*args: Any, **keywords: Any) -> openmm.Force:
            return force_objects.with_true_class(function(*args, **keywords))

        return staticmethod(create_force)

    openmm.System.getForce = from_owner(openmm.System.getForce)
    openmm.ATMForce.getForce = from_owner(openmm.ATMForce.getForce)
    openmm.CustomCVForce.getCollectiveVariable = from_owner(openmm.CustomCVForce.getCollectiveVariable)
    openmm.XmlSerializer._deserializeForce = from_serializer(openmm.XmlSerializer._deserializeForce)
    openmm.XmlSerializer._cloneForce = from_serializer(openmm.XmlSerializer._cloneForce)


def _return_true_integrator() -> None:
    """Patches the three methods through which OpenMM hands out an integrator, so that the plugin's has its class."""

    def with_true_class(function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def get_integrator(*args: Any, **keywords: Any) -> Any:
            integrator = function(*args, **keywords)
            if bindings.PolarLangevinIntegrator.isinstance(integrator):
                integrator.__class__ = bindings.PolarLangevinIntegrator
            return integrator

        return get_integrator

    serializer = openmm.XmlSerializer
    serializer._deserializeIntegrator = staticmethod(with_true_class(serializer._deserializeIntegrator))
    serializer._cloneIntegrator = staticmethod(with_true_class(serializer._cloneIntegrator))
    openmm.CompoundIntegrator.getIntegrator = with_true_class(openmm.CompoundIntegrator.getIntegrator)


def _keep_removed_forces() -> None:
    """Patches System.removeForce, so that the plugin's forces last while a wrapper or a Context refers to them.

    OpenMM deletes a force at once, and with it would go the forces that accelerate() replaced.
    """
    original = openmm.System.removeForce

    @functools.wraps(original)
    def remove_force(self: openmm.System, index: int) -> None:
        force = self.getForce(index)
        if force_objects.holds_plugin_force(force):
            force_objects.remove(self, force)
        else:
            original(self, index)

    openmm.System.removeForce = remove_force


def _minimize_in_scope() -> None:
    """Patches LocalEnergyMinimizer.minimize, so that its line search backs off from an impossible trial structure.

    Without the scope, the error of such a structure would end Simulation.minimizeEnergy().
    """
    original = openmm.LocalEnergyMinimizer.minimize

    @functools.wraps(original)
    def minimize(context: openmm.Context, *args: Any, **kwargs: Any) -> None:
        if not isinstance(context, openmm.Context) or not any(
            map(force_objects.holds_plugin_force, context.getSystem().getForces())
        ):
            original(context, *args, **kwargs)
            return
        groups = context.getIntegrator().getIntegrationForceGroups()
        with MinimizationScope():
            original(context, *args, **kwargs)
            energy = context.getState(energy=True, groups=groups).getPotentialEnergy()
        # An iteration limit may stop the minimizer at forces too large for dynamics, from which it can still go on.
        # Only a structure that has no energy at all raises its error here.
        if not abs(energy.value_in_unit(unit.kilojoule_per_mole)) < _LARGEST_ENERGY:
            context.getState(energy=True, forces=True, groups=groups)

    openmm.LocalEnergyMinimizer.minimize = staticmethod(minimize)


def _tell_whether_forces_count() -> None:
    """Patches Context.getState, so that an overlap gives its finite energy, and never a force that has overflowed.

    OpenMM asks for forces even where the caller wants none, so a force cannot tell by itself which of the two applies.
    """
    original = openmm.Context.getState

    @functools.wraps(original)
    def get_state(self: openmm.Context, *args: Any, **keywords: Any) -> openmm.State:
        # The third argument, under either of its names, asks for forces.
        if any(args[2:3]) or keywords.get("forces") or keywords.get("getForces"):
            state = original(self, *args, **keywords)
            bindings._checkForces(self)
            return state
        scope = bindings._EnergyOnlyScope()
        try:
            return original(self, *args, **keywords)
        finally:
            del scope  # A traceback would keep it alive.

    openmm.Context.getState = get_state


def _watch_force_field_tags() -> None:
    """Wraps ForceField's parsers for some of AMOEBA's tags, so that createSystem() can honor their attributes.

    A ForceField keeps neither the scale factors of its files nor the files' names, so only the parser sees them.
    """

    def watched(parse: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(parse)
        def parse_element(element: Any, force_field: app.ForceField) -> None:
            force_field_tags.before_parsing(element, force_field)
            parse(element, force_field)
            force_field_tags.after_parsing(element, force_field)

        return parse_element

    for tag in force_field_tags.GENERATORS:
        app.forcefield.parsers[tag] = watched(app.forcefield.parsers[tag])


def _explain_unusable_platforms(reasons: Mapping[str, str]) -> None:
    """Patches Context.__init__, so that asking for a platform that the plugin cannot use gives the reason.

    OpenMM says only that the platform lacks some kernel, and the import's warning may be long gone.
    """
    initialize = openmm.Context.__init__

    @functools.wraps(initialize)
    def initialize_context(self: openmm.Context, *args: Any) -> None:
        try:
            initialize(self, *args)
        except openmm.OpenMMException as error:
            name = args[2].getName() if len(args) > 2 else ""
            if name not in reasons or not any(map(force_objects.holds_plugin_force, args[0].getForces())):
                raise
            message = f"openmmpolar cannot use the {name} platform. {reasons[name]} OpenMM reported: {error}"
            raise openmm.OpenMMException(message) from None

    openmm.Context.__init__ = initialize_context


def _watch_gpu_contexts() -> None:
    """Patches Context.__init__, so that the hooks on an Integrator can find its Context.

    The step method of a class of Integrators is patched when the first of them gets a Context on a GPU platform.
    """
    initialize = openmm.Context.__init__

    @functools.wraps(initialize)
    def initialize_context(self: openmm.Context, *args: Any) -> None:
        initialize(self, *args)
        if self.getPlatform().getName() not in GPU_PLATFORMS:
            return
        integrator = self.getIntegrator()
        _context_by_integrator_id[id(integrator)] = weakref.ref(self)
        # SWIG gives each class that it wraps the attribute thisown. Subclasses in Python end up in that class's step.
        wrapped: Any = next(cls for cls in type(integrator).__mro__ if {"step", "thisown"} <= vars(cls).keys())
        if wrapped not in _classes_with_explained_step:
            _classes_with_explained_step.add(wrapped)
            wrapped.step = _explain_lost_device(wrapped.step, _find_context)

    openmm.Context.__init__ = initialize_context


def _find_context(integrator: openmm.Integrator) -> openmm.Context | None:
    reference = _context_by_integrator_id.get(id(integrator))
    return None if reference is None else reference()


def _probe_before_destruction() -> None:
    """Adds __del__ to Context and Integrator, so that a device fault ends in an exception and not in an abort.

    After a sticky CUDA error OpenMM's destructors throw, which aborts the process, unless probeDevice() has seen the
    error first. SWIG deletes a C++ object when its wrapper's `this` attribute dies, and Python always runs the
    wrapper's __del__ before that: in a garbage cycle, before it clears any object of the cycle, and likewise at exit.
    No other thread can be using the Context at that point, which an exit handler could not promise.
    """
    # The finalizers reach all that they need through closures, because a module's globals may be gone at exit.
    probe_device = _openmmpolar.probeDevice
    context_by_integrator_id = _context_by_integrator_id
    identity, attribute = id, getattr

    def finalize_context(self: openmm.Context) -> None:
        # A failed constructor leaves no handle. A handle that does not own its Context, as from getInnerContext(),
        # destroys nothing and may point to freed memory.
        # Reading __dict__ instead of the attribute would create that dictionary, which revives a garbage cycle.
        handle = attribute(self, "this", None)
        if handle is not None and handle.own():
            probe_device(handle)

    def finalize_integrator(self: openmm.Integrator) -> None:
        # A Context normally keeps its Integrator alive. This covers an Integrator that dies first all the same.
        reference = context_by_integrator_id.pop(identity(self), None)
        context = None if reference is None else reference()
        if context is not None:
            finalize_context(context)

    openmm.Context.__del__ = finalize_context
    openmm.Integrator.__del__ = finalize_integrator


def _refuse_to_reinitialize_lost_device() -> None:
    """Patches Context.reinitialize, so that a Context whose device is lost stays safe to destroy.

    OpenMM would destroy the Context's contents, fail to make new ones, and destroy the old ones again later.
    """
    reinitialize = openmm.Context.reinitialize

    @functools.wraps(reinitialize)
    def reinitialize_context(self: openmm.Context, preserveState: bool = False) -> None:
        if not _openmmpolar.probeDevice(self):
            raise openmm.OpenMMException(
                "The Context cannot be reinitialized, because its device is lost. Only a new process can use the "
                "device again: restart from a checkpoint, or let openmmpolar.supervise() do so."
            )
        reinitialize(self, preserveState)

    openmm.Context.reinitialize = reinitialize_context


def _explain_lost_device(
    method: Callable[..., Any], find_context: Callable[[Any], openmm.Context | None]
) -> Callable[..., Any]:
    """Wraps Context.getState or an Integrator's step, so that its error says that the device is lost.

    After a sticky fault every call to the device fails, and OpenMM's message names some array or kernel that had
    nothing to do with the fault.
    """

    @functools.wraps(method)
    def explaining(self: Any, *args: Any, **keywords: Any) -> Any:
        try:
            return method(self, *args, **keywords)
        except openmm.OpenMMException as error:
            context = find_context(self)
            if str(error).startswith("openmm-polar") or context is None or _openmmpolar.probeDevice(context):
                raise
            try:
                _openmmpolar.getDeviceReport(context)  # This raises, with the device, the step and the first error.
            except openmm.OpenMMException as explanation:
                raise explanation from error
            raise

    return explaining
