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
    loss = rng.choice(["0 1", "0 1", "0 250", "-3 0.5", "1000 1002"])
    first = {"loss_range": loss} if "loss_range" in page.settings else {}
    values = page.read_strictly(first)
    query = {name: wild(setting.within(values), rng) for name, setting in page.settings.items()}
    chosen = {name: text for name, text in query.items() if text and rng.random() < 0.7}
    return page.read_strictly(first | chosen | view)
