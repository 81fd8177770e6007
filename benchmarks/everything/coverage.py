"""Compares the cases with the commands and routes that Django knows."""

import argparse
import re
import sys
from collections.abc import Iterator

from django.core.management import get_commands, load_command_class

from benchmarks.everything.commands import CASES
from benchmarks.everything.routes import cases, routes
from benchmarks.everything.scene import finder

APPS = ("listenlab", "analysis", "studies", "inference")


def commands() -> Iterator[tuple[str, argparse.ArgumentParser]]:
    """Listenlab's own, such as “report” and “study build”, each with its parser."""
    for name, app in sorted(get_commands().items()):
        if app in APPS:
            parser = load_command_class(app, name).create_parser("listenlab", name)
            nested = [action for action in parser._actions if isinstance(action, argparse._SubParsersAction)]
            if nested:
                yield from ((f"{name} {word}", inner) for word, inner in nested[0].choices.items())
            else:
                yield name, parser


def gaps() -> list[str]:
    """A page that refuses its GET is found later, when it is timed."""
    found = [
        f"The command “{name}” has no case in commands.py."
        for name, _ in commands()
        if not any(f"{case.arguments} ".startswith(f"{name} ") for case in CASES)
    ]
    views, timed = dict(routes()), {(case.route, case.method.lower()) for case in cases()}
    found += [f"routes.py names {route}, which does not exist." for route, _ in timed if route not in views]
    for route, view in views.items():
        found += [
            f"{method.upper()} {route} has no case in routes.py."
            for method in getattr(view, "actions", ())
            if method != "head" and (route, method) not in timed
        ]
        found += [
            f"scene.py has no value for <{argument}> in {route}."
            for argument in re.findall(r"<(\w+)>", route)
            if not finder(route, argument)
        ]
    return found


def require_every_case() -> None:
    sys.exit("\n".join(gaps()) or None)
