"""The exercises start from working links, and their solutions quote what their code prints.

pytest runs that code as it does all examples under docs/.
"""

import doctest
import re
from urllib.parse import parse_qsl

import pytest

from pbcore.ui.content import to_json
from pbcore.ui.views.pages import PAGES
from tests.serving import ROOT


def sections(name):
    parts = re.split(r"^## (.*)$", (ROOT / "docs" / name).read_text(encoding="utf-8"), flags=re.M)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


EXERCISES, SOLUTIONS = sections("exercises.md"), sections("solutions.md")
#: What a student changes on each exercise's page, and the results that they can then read off it.
ON_THE_PAGE = {
    1: [({"parts": "1"}, "0.1532 0.0397 0.0135")],
    2: [({}, "3.2%"), ({"rules": "20", "pay": "log"}, "48.3% 3.00")],
    3: [({}, "6.50 0.2587"), ({"w1": "6", "w2": "4"}, "26.00 0.4080")],
    4: [({"dim": "10000"}, "103.61 0.2941")],
    5: [({"delta": "1e-6"}, "0.1762")],
    6: [({}, "8,914"), ({"unknown": "kl", "n": "5000"}, "52.7")],
    7: [({}, "")],
    8: [({}, "0.1422"), ({"tune": "1"}, "0.1498")],
    9: [({}, "matches"), ({"draws": "1000", "delta_mc": "0.01"}, "unsupported 0.1971 96.5%")],
    10: [({}, "matches"), ({"n": "1000"}, "unsupported 0.0627")],
    11: [({}, "0.0121 0.0780"), ({"n": "4000"}, "0.00321 0.0401")],
    12: [({}, "7.21 10.98"), ({"delta": "0.5"}, "7.21 8.68")],
    13: [({}, "0.219 0.195")],
    14: [({}, "48.5%")],
    15: [({}, "0.1607 0.1604")],
}
#: The same for the exercises that go on to Plan.
ON_PLAN = {
    "risk=0.0285&target=0.1286&delta=0.0055": "test set of 68 ",
    "risk=0.028&n=55000&delta=0.025&target=0.12&unknown=kl": "3064.",
}


@pytest.mark.parametrize("query", ON_PLAN)
def test_plan_shows_the_solution_s_numbers(query):
    shown = PAGES["plan"].content(PAGES["plan"].read_strictly(dict(parse_qsl(query))))
    assert ON_PLAN[query] in to_json([shown.remark, shown.cards]).decode()


def test_every_exercise_has_its_solution():
    assert list(SOLUTIONS) == list(EXERCISES)
    assert len(EXERCISES) == len(ON_THE_PAGE)


@pytest.mark.parametrize("title", EXERCISES)
def test_the_link_leads_to_the_solution_s_numbers(title):
    ((path, query),) = re.findall(r"\(http://localhost:8501/(\w*)\?(.*?)\)", EXERCISES[title])
    page = PAGES[path or "compare"]
    for changes, results in ON_THE_PAGE[int(title.partition(".")[0])]:
        shown = page.content(page.read_strictly(dict(parse_qsl(query)) | changes))
        words = to_json([shown.sentence, shown.remark, shown.cards, shown.ruler]).decode()
        assert [each for each in results.split() if each not in words] == []


@pytest.mark.parametrize("title", SOLUTIONS)
def test_a_solution_quotes_what_its_code_prints(title):
    examples = doctest.DocTestParser().get_examples(SOLUTIONS[title])
    printed = re.findall(r"\d(?:[\d.,]*\d)?%?", " ".join(each.want for each in examples))
    quoted = re.findall(r"\*\*([\d.,%]+)\*\*", SOLUTIONS[title].partition("```")[0])
    assert quoted and set(quoted) <= set(printed)
