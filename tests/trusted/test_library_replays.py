"""The `library` rule admits nothing that the shipped derivations do not prove."""

import json
import subprocess
import sys

from checker.certificates.bundles import derivation_of, lemmas_for
from checker.trusted import kernel
from checker.trusted.kernel import manifest

# In a process of its own, so that what it imports can be seen.
REPLAY = """
import json, sys
from checker.trusted.replay import replay_lemmas
from checker.trusted import kernel
from checker.trusted.kernel import derivation, library

lemmas = replay_lemmas(json.load(sys.stdin))
print(json.dumps({
    "as listed": [
        name
        for name, theorem in lemmas.items()
        if theorem.conclusion is library(name).conclusion
        and theorem.cited == library(name).cited
        and not theorem.hypotheses
    ],
    "cited": [name for name, theorem in lemmas.items() if theorem.rule == "cite"],
    "rules": sorted({theorem.rule for theorem in derivation(*lemmas.values())}),
    "modules": [name for name in sys.modules if name.startswith("checker.")],
}))
"""


def test_the_whole_library_replays_with_the_trusted_modules_alone():
    names = manifest.names()
    lemmas = lemmas_for([{"steps": [["lemma", name] for name in names]}])
    run = subprocess.run(
        [sys.executable, "-c", REPLAY],
        input=json.dumps({"lemmas": lemmas}),
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    found = json.loads(run.stdout)
    assert sorted(found["as listed"]) == sorted(names)
    assert set(found["cited"]) == {name for name in names if manifest.entry(name).source}
    assert "library" not in found["rules"]
    assert {module.split(".")[1] for module in found["modules"]} == {"trusted"}


def test_the_derivations_are_those_of_the_manifest_and_no_more():
    stored = {path.stem for path in derivation_of("any").parent.iterdir()}
    assert stored == set(manifest.names())


def test_a_citation_is_known_by_its_statement_and_not_by_its_name():
    (citation,) = kernel.cite(manifest.entry("moment_bound").statement, "other", "a paper").cited
    assert manifest.shipped_name(citation) == "moment_bound"
    stronger = citation._replace(name="moment_bound", statement=citation.statement.args[-1])
    assert manifest.shipped_name(stronger) is None
