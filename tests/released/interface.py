"""Describes the Python interface and the command lines as facts, which a later release may add to but must keep."""

import argparse
import dataclasses
import inspect
import pkgutil
import runpy
from unittest import mock

import openmm

PROGRAMS = ("openmmpolar", "validation", "hydration_free_energy", "ir_spectrum", "stark_field", "water_demo")
VARIADIC = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)


def facts_about(name):
    """The facts about the object with this dotted name. A name that does not exist raises."""
    value = pkgutil.resolve_name(name)
    if inspect.isclass(value):
        bases = [base for base in value.__mro__[1:] if base is not object and not base.__name__.startswith("_")]
        fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
        return [f"is a {base.__name__}" for base in bases] + [f"has {field.name}" for field in fields]
    if callable(value):
        return _facts_about_arguments(inspect.signature(value).parameters.values())
    return [f"equals {value}"] if isinstance(value, int | float) else []


def _facts_about_arguments(arguments):
    arguments = [argument for argument in arguments if argument.kind not in VARIADIC]
    facts = [f"requires {sum(argument.default is argument.empty for argument in arguments)}"]
    for place, argument in enumerate(arguments):
        facts.append(f"{'keyword' if argument.kind is argument.KEYWORD_ONLY else place}: {argument.name}")
        if argument.default is not argument.empty:
            facts.append(f"{argument.name} = {argument.default!r}")
    return facts


class _Parsing(BaseException):
    """Stops a program when it is about to read its command line, and carries its parser."""


def facts_about_command_line(program):
    """The facts about the arguments of `python -m program`."""

    def stop(parser, *_):
        raise _Parsing(parser)

    # One default is the number of cores, and the stored facts are those for two.
    with mock.patch.object(argparse.ArgumentParser, "parse_args", stop), mock.patch("os.cpu_count", return_value=2):
        try:
            runpy.run_module(program, run_name="__main__")
        except _Parsing as parsing:
            return list(_facts_about_parser(parsing.args[0]))
    raise AssertionError(f"{program} read no command line")


def _facts_about_parser(parser, command=""):
    # Before Python 3.12, argparse calls a list that may be empty required.
    required = [action for action in parser._actions if action.required and action.nargs != "*"]
    yield f"{command}requires {len(required)}"
    positional = [action for action in parser._actions if not action.option_strings]
    for action in parser._actions:
        if isinstance(action, argparse._HelpAction):
            continue
        for name in action.option_strings or [f"argument {positional.index(action)}"]:
            if isinstance(action, argparse._SubParsersAction):
                for subcommand, subparser in action.choices.items():
                    yield from _facts_about_parser(subparser, f"{command}{subcommand} ")
                continue
            yield f"{command}{name} takes {action.nargs if action.nargs is not None else 1}, default {action.default}"
            if name != "--platform":  # Those choices depend on the machine.
                yield from (f"{command}{name} may be {choice}" for choice in action.choices or ())


def public_names(package):
    """The package and the modules right below it, all that they offer, and the members of those classes."""
    modules = [module.name for module in pkgutil.iter_modules(package.__path__) if not module.name.startswith("_")]
    for module_name in [package.__name__, *(f"{package.__name__}.{name}" for name in modules)]:
        module = pkgutil.resolve_name(module_name)
        defined = [name for name, value in vars(module).items() if getattr(value, "__module__", "") == module_name]
        for name in getattr(module, "__all__", [name for name in defined if not name.startswith("_")]):
            yield f"{module_name}:{name}"
            if inspect.isclass(value := getattr(module, name)):
                yield from (f"{module_name}:{name}.{member}" for member in _members(value))
    yield f"{package.__name__}:__version__"


def _members(cls):
    users_construct_it = cls.__name__ != "Stage" and not dataclasses.is_dataclass(cls)
    special = {"__enter__", "__exit__"} | ({"__init__"} if users_construct_it else set())
    foreign = (*openmm.Force.__mro__, *Exception.__mro__)
    own = {name for base in cls.__mro__ if base not in foreign for name in vars(base)} - {"thisown"}
    return sorted(name for name in own if name in special or not name.startswith("_"))
