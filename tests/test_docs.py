"""Run every example in the README and the docs, a page at a time, in a scratch folder."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```$', re.M | re.S)
ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "COLUMNS": "100",
}


def run(command, folder, **options):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    return subprocess.run(command, cwd=folder, env=ENVIRONMENT, **streams, **options)


def matches(shown, printed):
    """A line of … stands for any lines, and … inside a line for any text."""
    pattern = "".join(
        r"(?:.*\n)*?" if line.strip() == "…" else re.escape(line.rstrip()).replace("…", ".*") + "\n"
        for line in shown.strip("\n").splitlines()
    )
    return re.fullmatch(
        pattern, "".join(f"{x.rstrip()}\n" for x in printed.strip("\n").splitlines())
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_as_shown(page, tmp_path):
    program = []
    for language, title, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if title:
            (tmp_path / title).write_text(text, encoding="utf-8")
        elif language == "python":
            program.append(text)
        elif language == "console":
            for example in re.split(r"^\$ ", text.replace("\\\n", " "), flags=re.M)[1:]:
                command, _, shown = example.partition("\n")
                printed = run(command, tmp_path, shell=True).stdout
                assert matches(shown, printed), f"$ {command}\n{printed}"
    if program:
        (tmp_path / "examples.py").write_text("\n".join(program), encoding="utf-8")
        done = run([sys.executable, "examples.py"], tmp_path)
        assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"\$\$.*?\$\$|`.*?`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_formulas_page_is_current():
    page = runpy.run_path(str(ROOT / "docs" / "generate_formulas.py"))["page"]()
    assert (ROOT / "docs" / "formulas.md").read_text(encoding="utf-8") == page, "run make docs"
