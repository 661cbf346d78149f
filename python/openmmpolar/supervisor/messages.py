"""What the child tells the supervisor. A message is a kind and a text."""

from enum import Enum, auto

#: This is set in the child's environment, so that a script that calls supervise() itself does not do so without end.
CHILD_VARIABLE = "OPENMMPOLAR_SUPERVISED"


class Kind(Enum):
    """Every message is also a sign of life."""

    LOG = auto()
    #: Slow work begins: running the script, creating a Context, compiling kernels.
    SETTING_UP = auto()
    STEPPING = auto()
    SAVED = auto()

    # A child ends in one of these ways.
    FINISHED = auto()
    #: A new process may well do better.
    LOST = auto()
    #: A new process would do the same.
    ERROR = auto()


ENDINGS = (Kind.FINISHED, Kind.LOST, Kind.ERROR)
