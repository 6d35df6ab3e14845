"""Settings at random, often at the edges of their ranges."""

from pbcore.ui.settings.kinds import Choice, Flag, Number, Several


def wild(setting, rng):
    """Link text for any value that the setting accepts, often at the edge of its range."""
    if isinstance(setting, Number) and setting.name != "seed":
        return repr(
            float(rng.choice([*setting.limits, rng.choice(setting.stops or setting.limits)]))
        )
    if isinstance(setting, Several):
        return " ".join(rng.sample(list(setting.options), 2))
    if isinstance(setting, Choice):
        return rng.choice(list(setting.options))
    return rng.choice("01") if isinstance(setting, Flag) else None


def wild_values(page, view, rng):
    query = {name: wild(setting, rng) for name, setting in page.settings.items()}
    return page.read_strictly({k: v for k, v in query.items() if v and rng.random() < 0.7} | view)
