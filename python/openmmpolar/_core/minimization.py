"""Lets a minimizer back off from trial structures at which the plugin's forces have no value."""

from .bindings import ScopeHandle


class MinimizationScope:
    """A `with` block in which an impossible structure gives RejectedEnergy on this thread, instead of an exception.

    LocalEnergyMinimizer.minimize() opens one by itself. Use it around a minimizer of your own.
    """

    RejectedEnergy: float = ScopeHandle.RejectedEnergy
    """The energy of an impossible structure, in kJ/mol."""

    def __init__(self) -> None:
        self._handles: list[ScopeHandle] = []

    def __enter__(self) -> "MinimizationScope":
        self._handles.append(ScopeHandle())
        return self

    def __exit__(self, *exception: object) -> None:
        self._handles.pop()

    @staticmethod
    def isActive() -> bool:
        """Tell whether this thread is inside a scope."""
        return ScopeHandle.isActive()
