from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

import verisci
from proofs_check.paper import paper
from verisci.audit import Claim, Paper, Result, Slip, Table
from verisci.audit.prose import MATHEMATICS
from verisci.report.audit import reports
from verisci.report.audit.markup import html_math, html_prose, markdown_math
from verisci.report.audit.terminal import summary

MARKUP = '<script>alert(1)</script> **a** [b](c) | `d` &amp; costs $5 and $6 "e" \x1b[2J'
LATEX = r"$\href{javascript:f()}{x} \text{<img src=x>} \style{color:red}{y}` <u>$"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def audit():
    words = f"{MARKUP} {LATEX}"
    table = Table(words, {words: "x"}, rows=[{"x": 1}])
    claims = [
        Claim("a", words, "x^2 > x", checks=table, over="x in (0, 9)", ref=words, survives=words),
        Claim("b", words, "x^2 > 0", over="x in (0, 9)", headline=words, practice=words),
    ]
    result = Result(
        words, words, id="r", claims=claims, statement=words, slips=[Slip(*[words] * 3)]
    )
    step = Result("Proof", proves="r", claims=[Claim("c", words, "1 < 2", note=words)])
    return verisci.run_audit(Paper(words, [result, step], words, words), timeout=None, workers=1)


def test_text_stays_text_in_html(audit):
    page = Page(reports(audit)["audit.html"])
    assert MARKUP in page.text
    assert not page.tags & {"script", "img", "u", "link"}
    assert all(value.startswith("#") for key, value in page.attributes if key == "href")
    assert not any("color" in value for key, value in page.attributes if key == "style")


def test_text_stays_text_in_markdown(audit):
    page = Page(MarkdownIt().enable("table").render(reports(audit)["audit.md"]))
    assert MARKUP in page.text
    assert not page.tags & {"script", "img", "u"}
    assert all(value.startswith("#") for key, value in page.attributes if key == "href")


@pytest.mark.parametrize(
    "latex", [r"\href{u}{x}", r"\def\le{>}", r"\require{html}", r"a\\\style{x}{y}", r"\unicode{60}"]
)
def test_mathematics_that_does_more_than_typeset_is_code_in_markdown(latex):
    assert markdown_math(latex) == f"`{latex}`"
    assert markdown_math(r"\frac{\alpha}{\sqrt x} \\def").startswith("$`")


def test_text_stays_text_in_a_terminal(audit):
    assert "\x1b[2J" not in summary(audit, in_full=True)


def test_every_link_has_a_target_and_every_verdict_a_filter(audit):
    attributes = Page(reports(audit)["audit.html"]).attributes
    ids = [value for key, value in attributes if key == "id"]
    assert len(ids) == len(set(ids))
    assert {value[1:] for key, value in attributes if key == "href"} <= set(ids)
    assert {"show:proved", "show:refuted"} <= set(ids)


def test_a_surprise_is_on_the_first_screen(audit):
    header = reports(audit)["audit.html"].partition("</header>")[0]
    assert "Not as expected" in header
    assert "What falls" in header


def test_bad_latex_is_shown_as_typed():
    assert Page(html_prose(r"$x^$")).text == "x^"


def test_the_prose_of_the_paper_typesets():
    claims = [c for r in paper.results for claim in r.claims for c in (claim, claim.repair) if c]
    prose = [text for item in [*paper.results, *claims] for text in vars(item).values()]
    prose += [text for result in paper.results for slip in result.slips for text in slip]
    for text in (text for text in prose if isinstance(text, str)):
        assert "$" not in MATHEMATICS.sub("", text), text
        for latex in MATHEMATICS.findall(text):
            assert "<code>" not in html_math(latex), latex
            assert "\\" not in html_math(latex), latex
