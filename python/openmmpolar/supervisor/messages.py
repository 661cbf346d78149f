"""What the child tells the supervisor. A message is a kind and a text."""

from enum import Enum, auto

#: Set in the child's environment, so that a script that calls supervise() itself does not do so without end.
CHILD_VARIABLE = "OPENMMPOLAR_SUPERVISED"


class Kind(Enum):
    """Every message is also a sign of life."""

    LOG = auto()
    #: Slow work begins: running the script, creating a Context, compiling kernels.
    SETTING_UP = auto()
    STEPPING = auto()
    SAVED = auto()

    # The ways in which a child ends.
    FINISHED = auto()
    #: A new process may well do better.
    LOST = auto()
    #: A new process would do the same.
    ERROR = auto()


ENDINGS = (Kind.FINISHED, Kind.LOST, Kind.ERROR)
