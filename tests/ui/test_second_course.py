"""The lessons on the proof and on the race with a test set."""

import numpy as np
import pytest

import pbcore
from pbcore.ui.views.learn.views import PAGE as LEARN
from tests.ui.lessons import content, decimals, follow, shown, trace, values_of


@pytest.mark.parametrize("peek", [0, 1])
def test_each_step_of_the_proof_starts_where_the_last_ended_and_the_end_gives_the_bound(peek):
    pages = [shown("proof", step=step, drawn=7, peek=peek) for step in range(1, 5)]
    sides = [decimals(page.cards[0].readout["value"]) for page in pages]
    assert [left for left, _ in sides[1:]] == [right for _, right in sides[:-1]]
    labels = [trace(pages[0], "chain", f"label{row}")["meta"]["label"] for row in range(5)]
    assert list(map(float, labels)) == [sides[0][0], *(right for _, right in sides)]
    # The training error is not printed, but the first side gives it away.
    bound, true = decimals(pages[0].remark)
    risks = np.linspace(0.01, true, 5000)
    risk = risks[np.argmin(abs(50 * pbcore.bernoulli_kl(risks, true) - sides[0][0]))]
    assert bound == pytest.approx(pbcore.kl_inverse(risk, sides[-1][1] / 50), abs=0.003)
    assert ("not a bound" in pages[0].remark) == bool(peek)


@pytest.mark.parametrize("seed", range(3))
def test_only_markovs_step_fails_and_the_cheat_makes_it_fail_more_than_delta_allows(seed):
    def failures(step, peek):
        page = shown("proof", step=step, drawn=1000, peek=peek, seed=seed)
        return [int(card.readout["value"]) for card in page.cards[1:]]

    (honest, others), (cheating, still_others) = failures(3, 0), failures(3, 1)
    assert others == still_others == 0 and honest <= 50 < cheating
    assert [failures(step, 1) for step in (1, 2, 4)] == [[0, cheating]] * 3
    said = f"fails on {honest} of 1,000 samples, and with the cheat on {cheating}."
    assert said in shown("proof", seed=seed).lesson.question.answer


def test_find_a_failure_goes_through_the_failures_in_turn():
    values = values_of("proof", delta=0.5)
    for count in range(1, 4):
        values = follow(values, "Find a failure")
        page = content(values)
        sides, own, _ = (card.readout["value"] for card in page.cards)
        assert ">" in sides and int(own) == count
        assert np.diff(trace(page, "chain", "short3")["x"]) > 0


@pytest.mark.parametrize(
    ("settings", "winner"),
    [({}, 0), ({"held": 0.7}, 0), ({"labels": 2000}, 1), ({"spoil": 2}, 1), ({"labels": 777}, 1)],
)
def test_the_race_names_the_method_whose_average_is_lower_and_calls_it_no_bound(settings, winner):
    page = shown("test_set", **settings)
    averages = [float(card.readout["value"]) for card in page.cards]
    assert np.argmin(averages) == winner
    assert ("PAC-Bayes wins", "the test set wins")[winner] in page.sentence
    assert all("not itself a bound" in card.readout["badge"] for card in page.cards)


def test_the_answer_of_the_race_is_what_its_sliders_show():
    def averages(**settings):
        return [float(card.readout["value"]) for card in shown("test_set", **settings).cards]

    def best_split_and_pac_bayes(n):
        rows = [averages(labels=n, held=held) for held in LEARN.settings["held"].stops]
        return min(test_set for _, test_set in rows), rows[0][0]

    few, many = best_split_and_pac_bayes(50), best_split_and_pac_bayes(2000)
    assert decimals(shown("test_set").lesson.question.answer) == [*few, *many]
    assert few[0] > few[1] and many[0] < many[1]


def test_the_strips_of_the_race_mark_where_each_method_wins():
    page = shown("test_set")
    for at, n in enumerate(LEARN.settings["labels"].stops):
        marked = [not np.isnan(trace(page, "race", f"leads{i}")["y"][2 * at]) for i in (0, 1)]
        said = shown("test_set", labels=n).sentence
        assert marked == ["PAC-Bayes wins" in said, "test set wins" in said]
