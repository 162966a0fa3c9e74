import pytest

from checker.papers import find
from checker.results import Result
from checker.workers.jobs import Watch


def _results(path, macros=()):
    items = find(path, macros)
    return [
        r for item in items for r in ([item] if isinstance(item, Result) else item.run(Watch(40)))
    ]


@pytest.fixture
def results_of():
    """All the results of a file, with its jobs run in this process."""
    return _results


@pytest.fixture
def check(tmp_path):
    """The results of a text, saved under a name."""

    def run(text, name="paper.tex"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return _results(tmp_path / name)

    return run


@pytest.fixture
def last(check):
    """The result of the last statement of a text."""
    return lambda text, name="paper.tex": check(text, name)[-1]
