"""A row added to one table, in a copy of the project, shows up wherever it should."""

import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

import pbcore
from pbcore.rounding import round_up
from tests.browser.visitor import Visitor
from tests.serving import ROOT, Server

BOUND = '''
from pbcore.theory.arguments import validate, describe_bound
from pbcore.theory.bounds import Bound
from pbcore.theory.bounds.maurer import maurer
from pbcore.theory.inputs import COMMON, Input
from pbcore.theory.validation import whole_from

PRIORS = Input(
    name="prior_count", key="priors", symbol="M", label="Priors tried M",
    meaning="How many priors were tried.", parameter="The number of priors, fixed beforehand.",
    other_names="numpriors", domain=whole_from(1, "Count the priors."), default=10,
    limits=(1, 1e9), usual=(1, 1e4), measured=False,
)

@describe_bound(PRIORS)
def best_prior(*, empirical_risk, kl, n, delta, prior_count):
    """Maurer's bound for the best of several priors.

    Examples
    --------
    """
    delta, count = validate(PRIORS, delta=delta, prior_count=prior_count)
    return maurer(empirical_risk=empirical_risk, kl=kl, n=n, delta=delta / count)

BEST_PRIOR = Bound(
    best_prior, name="Best of M priors", source="A union bound", colour="#777777", dash="dot",
    latex=r"f(<risk>, <kl>, <n>, <delta>/<priors>)", inputs=(*COMMON, PRIORS),
    advice="If you tried several priors.", other_names="bop",
)
'''
BOUND_LINE = "\nfrom .theory.bounds.best_prior import best_prior as best_prior"
DATA_SET = """
def _stripes(y, rng):
    return np.column_stack([y - 1.0, rng.uniform(-1, 1, len(y))])

_SOURCES += (DataSource("stripes", "Three stripes", _stripes, classes=3),)
"""
RECIPE = """
_ROWS += (
    Recipe(
        id="three_phases", label="Three phases", summary="A prior, a warm-up, then the bound.",
        phases=(Phase("prior", 0.3), Phase("posterior", 0.3, "cross_entropy"), Phase("posterior")),
        width=16, epochs=30,
    ),
)
"""
VIEW = """
def _against_delta(values):
    comparison = content.Comparison(values)
    return comparison.content({"delta": comparison.curves("delta").overlay("Against δ")})

VIEWS += (_view(name="added", title="Confidence", content=_against_delta, controls=controls()),)
"""
LESSON = """
from dataclasses import replace
from pbcore.figures.comparison import BoundCurves, evaluate
from pbcore.rounding import round_up_each
from pbcore.figures.frames import text
from pbcore.theory.catalogue import BOUNDS
from pbcore.ui.content import Card
from pbcore.ui.settings.common import N
from pbcore.ui.views.learn.lesson import Lesson, LessonContent, LessonView

def _more_examples(values):
    maurer, inputs = BOUNDS["maurer"], {"risk": 0.1, "kl": 5, "n": values["size"], "delta": 0.05}
    return LessonContent(
        lesson=Lesson("More examples tighten a bound.", None, "That is all."),
        sentence="The true error is at most:",
        cards=[Card("maurer", {"value": text(round_up_each(evaluate(maurer, inputs)))})],
        figures={"n": BoundCurves([maurer], inputs, "n").overlay("Against n")},
    )

_SIZE = replace(N, name="size")
VIEW = LessonView(
    name="added", title="More examples", content=_more_examples,
    main=[_SIZE],
)
"""


@pytest.fixture
def extended(tmp_path):
    """Serves a copy of the project in which `rows` stand just before `table`, with new `files`."""

    def python(*arguments, given=""):
        command = [sys.executable, *arguments]
        run = subprocess.run(command, cwd=tmp_path, input=given.encode(), capture_output=True)
        assert run.returncode == 0, run.stderr.decode()
        return run.stdout.decode()

    @contextmanager
    def extended(path, table, rows, files=()):
        for folder in ("pbcore", "pages", ".streamlit"):
            shutil.copytree(ROOT / folder, tmp_path / folder)
        shutil.copy(ROOT / "app.py", tmp_path)
        before, line, after = (ROOT / path).read_text(encoding="utf-8").partition(f"\n{table}")
        assert line
        (tmp_path / path).write_text(before + rows + line + after, encoding="utf-8")
        for name, source in dict(files).items():
            (tmp_path / name).write_text(source, encoding="utf-8")
        with Server(cwd=tmp_path) as server:
            yield server.url, python
            assert "Traceback" not in server.log()

    return extended


def test_a_bound_with_a_further_input(extended, visit):
    def value(priors):
        return round_up(pbcore.maurer(empirical_risk=0.1, kl=5, n=1000, delta=0.05 / priors))

    needed = pbcore.samples_needed("maurer", empirical_risk=0.02, kl=100, delta=0.001, target=0.05)
    files = {"pbcore/theory/bounds/best_prior.py": BOUND}
    with extended("pbcore/__init__.pyi", "from .version", BOUND_LINE, files) as (url, python):
        assert "best_prior" in python("-c", "import pbcore; print(*pbcore.__all__)").split()
        assert "The number of priors" in python("-c", "import pbcore; help(pbcore.best_prior)")
        inputs = "--risk 0.1 --kl 5 --n 1000"
        assert value(10) in python(*f"-m pbcore bounds {inputs}".split())
        assert value(50) in python(*f"-m pbcore bounds {inputs} --priors 50".split())
        plan = "-m pbcore plan --risk 0.02 --kl 100 --target 0.05 --bound best_prior --priors 50"
        assert f"{needed:,}" in python(*plan.split())
        rows = "bound,risk,kl,n,delta,num priors\nBOP,0.1,5,1000,0.05,50\n"
        checked = python("-m", "pbcore", "check", "-", given=rows + "maurer,0.1,5,1000,0.05,")
        assert value(50) in checked and value(1) in checked

        visitor = visit("?also=best_prior", base=url)
        expect(visitor.value("best_prior")).to_have_text(value(10))
        visitor.grab("priors", 0.9)
        expect(visitor.value("best_prior")).not_to_have_text(value(10))
        visitor.answered(visitor.page.mouse.up)
        visitor.type("priors", "50")
        expect(visitor.value("best_prior")).to_have_text(value(50))
        printed = python("-c", visitor.snippet().split("for figure in")[0]).split()
        assert round_up(float(printed[-1])) == value(50)

        # The new input is pinned by its name, so the values of `pin` mean what they did.
        pin = "?also=best_prior+tandem&pin=0.1+5+1000+0.05+300+1+1+1+1+0.09+0.04&pin_priors=50"
        tandem = round_up(pbcore.tandem(tandem_risk=0.04, kl=5, n=1000, delta=0.05))
        visitor.open(url + pin)
        for pinned in (value(50), tandem):
            expect(visitor.page.get_by_text(f"from the pinned {pinned}")).to_be_visible()

        visitor.open(f"{url}plan?also=best_prior").type("priors", "50")
        expect(visitor.value("best_prior")).to_have_text(f"{needed:,}")
        for path in ("check?risk=0.1&kl=5&n=1000&delta=0.05&", "reference?"):
            visitor.open(f"{url}{path}bound=best_prior").type("priors", "50")
            expect(visitor.value("best_prior")).to_have_text(value(50))
        expect(visitor.page.get_by_text("If you tried several priors.")).to_be_visible()
        # A run has no such input, so Train does not offer the bound, and still works.
        visitor.open(f"{url}train?epochs=5")
        expect(visitor.page.locator("option[value=catoni_grid]")).to_have_count(1)
        expect(visitor.page.locator("option[value=best_prior]")).to_have_count(0)
        visitor.train()
        visitor.page.context.close()


def test_a_data_set(extended, visit):
    with extended("pbcore/training/datasets.py", "DATASETS: ", DATA_SET) as (url, python):
        visitor = visit("train?epochs=30", base=url)
        visitor.answered(lambda: visitor.press("Three stripes"))
        visitor.type("n", "90")
        certificate = visitor.train()
        assert (certificate.n, certificate.settings["classes"]) == (90, 3)
        assert certificate.settings["data"] == "stripes"
        assert round_up(certificate.value) in python("-c", visitor.snippet().split("for fig")[0])
        visitor.page.context.close()


def test_a_recipe(extended, visit):
    with extended("pbcore/training/recipes.py", "RECIPES: ", RECIPE) as (url, python):
        visitor = visit("train", base=url)
        visitor.answered(lambda: visitor.box("recipe").select_option(label="Three phases"))
        certificate = visitor.train()
        assert (certificate.settings["recipe"], certificate.settings["width"]) == (
            "three_phases",
            16,
        )
        # The prior took 49 rows, and only the last phase's epochs share Monte Carlo's δ.
        assert (certificate.n, certificate.evaluations) == (91, 13)
        assert round_up(certificate.value) in python("-c", visitor.snippet().split("for fig")[0])
        visitor.page.context.close()


ADDED_VIEW = ("pbcore/ui/views/compare/views.py", "PAGE = ", VIEW)
ADDED_LESSON = (
    "pbcore/ui/views/learn/views.py",
    ")\nLESSONS",
    '\n    "added",',
    {"pbcore/ui/views/learn/added.py": LESSON},
)


@pytest.mark.parametrize(
    ("addition", "link", "slider", "figure"),
    [(ADDED_VIEW, "?view=added", "n", "delta"), (ADDED_LESSON, "learn?lesson=added", "size", "n")],
    ids=["a view", "a lesson"],
)
def test_a_view_works_by_link_in_a_drag_as_a_saved_page_and_in_a_notebook(
    extended, visit, tmp_path, addition, link, slider, figure
):
    def drags(visitor):
        def maurer(n):
            return round_up(pbcore.maurer(empirical_risk=0.1, kl=5, n=n, delta=0.05))

        expect(visitor.value("maurer")).to_have_text(maurer(2000))
        expect(visitor.page.locator(f"[data-figure={figure}] .tracemaurer")).to_be_visible()
        visitor.grab(slider, 0.7)
        held = int(visitor.box(slider).input_value())
        assert held > 2000
        expect(visitor.value("maurer")).to_have_text(maurer(held))
        visitor.page.mouse.up()

    with extended(*addition) as (url, python):
        visitor = visit(f"{link}&{slider}=2000", base=url)
        (tmp_path / "saved.html").write_bytes(visitor.download("Save as a web page"))
        drags(visitor)
        saved = Visitor(visitor.page.context.new_page())
        drags(saved.open((tmp_path / "saved.html").as_uri()))
        notebook = f"from pbcore.ui.notebook import figures; print(*figures('/{link}'))"
        assert python("-c", notebook).split() == [figure]
        if addition is ADDED_LESSON:
            visitor.open(f"{url}learn?lesson=votes").open_view("Next: More examples")
            expect(visitor.page.get_by_role("link", name="Next: Train")).to_be_visible()
        visitor.page.context.close()
