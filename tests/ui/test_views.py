"""What holds for every view in the table."""

import json
import random
import re
from urllib.parse import parse_qsl

import pytest
from plotly import graph_objects as go

from pbcore.rounding import round_up
from pbcore.ui.answer import answer, settings_in
from pbcore.ui.component.assets import FILES
from pbcore.ui.content import to_json
from pbcore.ui.glossary import GLOSSARY
from pbcore.ui.notebook import figures
from pbcore.ui.views.pages import PAGES
from tests.ui.wild import wild_values


def every_view(*, training):
    return [
        pytest.param(
            page, {page.selector: name} if len(page.views) > 1 else {}, id=f"{path} {name}"
        )
        for path, page in PAGES.items()
        for name, view in page.views.items()
        if bool(view.training) == training
    ]


def answered(page, values):
    return json.loads(to_json(answer(page, {}, values, {})))


def links_of(shown):
    actions = shown["actions"]
    yield from (link for place in ("buttons", "presets", "options") for link in actions[place])
    yield from actions["hand_over"]["links"] if actions["hand_over"] else []
    yield from filter(None, [shown["view"]["next"], shown["first_step"]])
    yield from (link for card in shown["content"]["cards"] for link in card["links"])


@pytest.mark.parametrize(("page", "view"), every_view(training=False))
def test_any_accepted_link_gives_content_and_links_that_work(page, view):
    rng = random.Random(0)
    for _ in range(60):
        shown = answered(page, wild_values(page, view, rng))
        assert " nan" not in shown["content"]["sentence"]
        for figure in shown["content"]["figures"].values():
            # plotly.js makes selectors of them, and a download fails on any other character.
            assert all(re.fullmatch(r"[\w-]+", trace["uid"]) for trace in figure["data"])
            for axis in ("xaxis", "yaxis"):
                low, high = figure["layout"][axis]["range"]
                assert low < high
        for link in links_of(shown):
            if "href" not in link:
                assert not page.read(shown["link"] | link["sets"]).problems
                continue
            path, _, query = link["href"].partition("?")
            given = settings_in(dict(parse_qsl(query, keep_blank_values=True)))
            assert not PAGES[path or "compare"].read(given).problems


@pytest.mark.parametrize(("page", "view"), every_view(training=False))
def test_the_python_download_runs_and_gives_the_page_s_numbers_and_figures(
    page, view, monkeypatch, capsys
):
    shown, drawn = answered(page, page.read_strictly(view)), []
    monkeypatch.setattr(go.Figure, "show", lambda figure: drawn.append(figure.layout.title.text))
    exec(shown["actions"]["code"], {})
    content = shown["content"]
    titles = [figure["layout"]["title"]["text"] for figure in content["figures"].values()]
    # An experiment's Python is for measured values, and its figures are about guesses.
    assert drawn == ([] if view.get("view") == "experiment" else titles)
    words = json.dumps([content["sentence"], content["cards"], content["ruler"]]).replace(",", "")
    output = capsys.readouterr().out
    # A counterexample is printed as the page's own sentence.
    for printed in output.removeprefix(content["sentence"]).split():
        assert (printed if printed.isdigit() else round_up(float(printed))) in words


@pytest.mark.parametrize(("page", "view"), every_view(training=True))
def test_the_python_download_of_a_run_certifies_and_draws(page, view, monkeypatch, capsys):
    small = {"epochs": "3", "width": "4", "kept": "recipe:bound;width:4;epochs:3"}
    shown, drawn = answered(page, page.read_strictly(view | small)), []
    monkeypatch.setattr(go.Figure, "show", lambda figure: drawn.append(figure))
    exec(shown["actions"]["code"], {})
    assert drawn and "Gibbs risk at most 0." in capsys.readouterr().out


@pytest.mark.parametrize(("page", "view"), every_view(training=False))
def test_no_words_have_the_seventeen_digits_of_a_float(page, view):
    given = {"kl": "303.60515657826323", "risk": "0.012345678901234567"}
    values = page.read_strictly(view | {k: v for k, v in given.items() if k in page.settings})
    shown = answered(page, values)
    words = [shown["content"][part] for part in ("sentence", "remark", "warning")]
    assert not re.search(r"\d{12}", " ".join([*words, shown["actions"]["caption"]]))


@pytest.mark.parametrize(
    ("page", "query"),
    [
        ("compare", {}),
        ("reference", {}),
        *(("plan", {"view": view}) for view in PAGES["plan"].views),
    ],
)
def test_a_confidence_given_as_delta_is_questioned_on_every_page(page, query):
    values = PAGES[page].read_strictly(query | {"delta": "0.95"})
    assert "Did you mean 95% confidence" in PAGES[page].content(values).warning


def test_a_delta_too_small_for_any_box_is_put_into_words_and_still_handed_over():
    plan = PAGES["plan"]
    shown = answered(plan, plan.read_strictly({"unknown": "delta", "n": "100000"}))
    assert shown["content"]["cards"][2]["readout"]["value"] == "Almost 0"
    to_compare = shown["actions"]["hand_over"]["links"][0]["href"]
    values = PAGES["compare"].read_strictly(dict(parse_qsl(to_compare[1:])))
    assert float(PAGES["compare"].content(values).cards[2].readout["value"]) <= 0.05


def test_each_term_has_two_sentences_and_leads_to_where_it_is_taught():
    for term in GLOSSARY:
        assert len(re.findall(r"\.(?: |$)", term.definition)) == 2, term.name
        path, _, query = term.link["href"].partition("?")
        assert not PAGES[path or "compare"].read(dict(parse_qsl(query))).problems


def test_the_shared_scripts_know_no_page_by_name():
    quoted_names = re.compile('"({})"'.format("|".join(PAGES)).encode())
    scripts = [name for name in FILES if re.match(r"(?!train/)\w+/.*\.js$", name)]
    assert scripts and [name for name in scripts if quoted_names.search(FILES[name])] == []


def test_a_bad_link_is_refused_by_name():
    with pytest.raises(ValueError, match=r"\(kl\)"):
        figures("/?kl=-1")
