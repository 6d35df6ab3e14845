import json
import random
from urllib.parse import parse_qsl

import numpy as np
import pytest
from plotly import graph_objects as go

from pbcore.rounding import round_up
from pbcore.ui import snippets
from pbcore.ui.content import encoded
from pbcore.ui.notebook import figures
from pbcore.ui.settings.common import INPUTS
from pbcore.ui.settings.kinds import Choice, Flag, Number, Several
from pbcore.ui.views.compare import content as compare
from pbcore.ui.views.compare import drag_frames
from pbcore.ui.views.compare.settings import COMPARE
from pbcore.ui.views.compare.texts import Texts
from pbcore.ui.views.pages import PAGES

VIEWS = [
    *(("compare", {"view": view}) for view in ("panels", "sweeps", "families")),
    *(("plan", {"view": view}) for view in ("solve", "map", "kl", "draws")),
    *(("learn", {"lesson": each}) for each in ("kl", "gibbs", "confidence", "alternatives")),
    ("check", {}),
    ("reference", {}),
]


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


@pytest.mark.parametrize(("name", "view"), VIEWS, ids=str)
def test_any_accepted_link_gives_content_and_links_that_work(name, view):
    (page, content), rng = PAGES[name], random.Random(0)
    for _ in range(60):
        shown = json.loads(encoded(content(wild_values(page, view, rng))))
        assert " nan" not in shown["sentence"]
        for figure in shown["figures"].values():
            for axis in ("xaxis", "yaxis"):
                low, high = figure["layout"][axis]["range"]
                assert low < high
        rows = [*shown["links"].values(), *(card["links"] for card in shown["cards"])]
        for link in (link for row in rows for link in row):
            if "href" not in link:
                assert not page.read(link["sets"]).problems
                continue
            path, _, query = link["href"].partition("?")
            target, _ = PAGES[path or "compare"]
            given = dict(parse_qsl(query, keep_blank_values=True))
            assert list(given) == list(target.settings)
            assert not target.read(given).problems


@pytest.mark.parametrize(("name", "view"), VIEWS, ids=str)
def test_the_snippet_runs_and_draws_the_page_s_figures(name, view, monkeypatch, capsys):
    page, make = PAGES[name]
    values, drawn = page.read_strictly(view), []
    content = make(values)
    monkeypatch.setattr(go.Figure, "show", lambda figure: drawn.append(figure.layout.title.text))
    exec(snippets.script(content.code, page.link(values)), {})
    assert drawn == [figure["layout"]["title"]["text"] for figure in content.figures.values()]
    words = encoded([content.sentence, content.cards]).decode().replace(",", "")
    for printed in capsys.readouterr().out.split():
        assert (printed if printed.isdigit() else round_up(float(printed))) in words


def test_links_to_other_pages_carry_the_numbers_on_screen():
    given = {"risk": "0.03", "kl": "12.5", "n": "777", "delta": "0.001", "lam": "42"}
    shown = compare.content(COMPARE.read_strictly(given))
    links = {link["label"]: link["href"] for link in shown.links["Take these numbers to"]}
    assert list(links) == ["Plan", "Check"]
    for label, href in links.items():
        path, _, query = href.partition("?")
        assert path == label.lower()
        assert given.items() <= dict(parse_qsl(query)).items()


def dragged(values, slider):
    head, _, body = drag_frames.frames(values, slider).partition(b"\n")
    frames = json.loads(head)
    return frames | {
        "tables": np.split(np.frombuffer(body, "<u2"), np.cumsum(frames["sizes"]) // 2)
    }


@pytest.mark.parametrize("slider", INPUTS)
@pytest.mark.parametrize("view", ["panels", "sweeps", "families"])
def test_a_frame_of_a_drag_is_the_content_at_that_stop(slider, view):
    values = COMPARE.read_strictly({"view": view, "also": "catoni_grid catoni_linear maurer_exact"})
    frames, stop = dragged(values, slider), 77
    content = compare.content(values | {slider: INPUTS[slider].stops[stop]})
    words = Texts(frames["sentence"], frames["cards"]).at(stop)
    assert words == (content.sentence, [card.readout for card in content.cards])
    shown = compare.content(values).figures
    for move in frames["moves"]:
        steps = frames["tables"][move["table"]]
        (trace,) = (t for t in shown[move["figure"]]["data"] if t["uid"] == move["uid"])
        trace[move["axis"]] = 2 ** (steps.reshape(frames["stops"], -1)[stop] / 512 - 64)
    for name, figure in content.figures.items():
        for exact, moved in zip(figure["data"], shown[name]["data"], strict=True):
            for axis in "xy":
                assert moved[axis] == pytest.approx(exact[axis], rel=1e-3)


def test_any_accepted_link_gives_a_drag():
    rng = random.Random(1)
    for slider in [*INPUTS] * 4:
        frames = dragged(wild_values(COMPARE, {}, rng), slider)
        assert frames["stops"] == len(INPUTS[slider].stops)


def test_each_preset_s_lambda_suits_it():
    for preset in compare.PRESETS:
        cards = compare.content(COMPARE.read(COMPARE.to_query(preset.inputs)).values).cards
        _, catoni, maurer = (float(card.readout["value"]) for card in cards)
        assert catoni < 1.2 * maurer


def test_a_train_link_gives_its_figures_without_a_server():
    drawn = figures("http://localhost:8501/pacbayes/train?epochs=8&curve=catoni&samples=1")
    traces = {trace.uid: trace for figure in drawn.values() for trace in figure.data}
    assert len(traces["catoni"].y) == 9
    assert "maurer" not in traces
    assert len(traces["sampled"].x) > len(traces["mean"].x) > 0
    parts = np.add(traces["data_term"].y, traces["complexity_term"].y)
    assert traces["objective"].y == pytest.approx(parts)


def test_a_bad_link_is_refused_by_name():
    with pytest.raises(ValueError, match=r"\(kl\)"):
        figures("/?kl=-1")
