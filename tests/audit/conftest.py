import pytest

import verisci


@pytest.fixture
def examine():
    """The outcome of one claim, examined in this process."""

    def run(*evidence, formulas=(), **options):
        claim = verisci.Claim("claim", options.pop("statement", ""), *evidence, **options)
        return verisci.run_audit(claim, *formulas, timeout=None, workers=1)["claim"]

    return run
