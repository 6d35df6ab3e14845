import json
import random
from urllib.parse import parse_qsl

import pytest
from plotly import graph_objects as go

from pbcore.rounding import round_up
from pbcore.ui import snippets
from pbcore.ui.content import encoded
from pbcore.ui.notebook import figures
from pbcore.ui.views.compare.settings import COMPARE
from pbcore.ui.views.learn.settings import LESSONS
from pbcore.ui.views.pages import PAGES
from tests.ui.wild import wild_values

VIEWS = [
    *(("compare", {"view": view}) for view in COMPARE.settings["view"].options),
    *(("plan", {"view": view}) for view in ("solve", "map", "kl", "draws")),
    *(("learn", {"lesson": each}) for each in LESSONS),
    ("check", {}),
    ("reference", {}),
]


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
        rows = [
            *shown["links"].values(),
            shown["actions"],
            [shown["lesson"]["next"]] if shown["lesson"] else [],
            *(card["links"] for card in shown["cards"]),
        ]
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


def test_a_bad_link_is_refused_by_name():
    with pytest.raises(ValueError, match=r"\(kl\)"):
        figures("/?kl=-1")
