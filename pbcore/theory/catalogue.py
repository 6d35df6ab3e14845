"""The table of proven bounds. Pages, planning, checking and the command line all read it."""

import pkgutil
from collections.abc import Collection, Mapping
from importlib import import_module
from types import MappingProxyType

from pbcore.theory import bounds
from pbcore.theory.bounds import Bound, Predictor
from pbcore.theory.inputs import COMMON, Input

#: The three that every page shows first.
MAIN = ("mcallester", "catoni", "maurer")


def _find_bounds() -> dict[str, Bound]:
    """The main bounds, and then the others as they stand in the modules, from A to Z."""
    names = sorted(module.name for module in pkgutil.iter_modules(bounds.__path__))
    modules = [import_module(f"{bounds.__name__}.{name}") for name in names]
    things = [thing for module in modules for thing in vars(module).values()]
    found = {thing.id: thing for thing in things if isinstance(thing, Bound)}
    return {name: found[name] for name in (*MAIN, *found)}


BOUNDS: Mapping[str, Bound] = MappingProxyType(_find_bounds())
#: Every input that some bound takes, by its key, and those of them that not every bound takes.
INPUTS = MappingProxyType({each.key: each for bound in BOUNDS.values() for each in bound.inputs})
FURTHER_INPUTS = tuple(each for each in INPUTS.values() if each not in COMMON)
#: For each predictor, the plainest bound on it, which the others are shown beside.
YARDSTICKS = {Predictor.GIBBS: BOUNDS["maurer"], Predictor.VOTE: BOUNDS["twice_maurer"]}


def bounds_within(inputs: Collection[Input], covers: Predictor = Predictor.GIBBS) -> list[Bound]:
    """The bounds on one predictor that can be computed from these inputs alone."""
    return [
        bound
        for bound in BOUNDS.values()
        if bound.covers is covers and all(each in inputs for each in bound.inputs)
    ]


def by_predictor(chosen: Collection[Bound]) -> dict[Predictor, list[Bound]]:
    """These bounds in the groups within which they may be compared. No group is empty."""
    groups = {each: [bound for bound in chosen if bound.covers is each] for each in Predictor}
    return {predictor: group for predictor, group in groups.items() if group}


def find_bound(bound: str) -> Bound:
    """The row with this id."""
    if not isinstance(bound, str) or bound not in BOUNDS:
        raise ValueError(f"bound must be one of {', '.join(BOUNDS)}, got {bound!r}.")
    return BOUNDS[bound]
