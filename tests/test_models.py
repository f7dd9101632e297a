"""Every model against the real libraries, on seeded random arguments, both valid and not.

TF_LINT_SAMPLES and TF_LINT_SEED make a longer or another run. With `-s -n0` it prints its counts.
"""
import os

import pytest

from tests.generating import GROUPS
from tests.oracle import RELEASES
from tests.probing import inferred, really, unsoundness
from tf_lint.api.releases import Release
from tf_lint.api.table import table_for
from tf_lint.models import registry

SEED = int(os.environ.get("TF_LINT_SEED", 0))
BATCH = 150


def probes_for(group, release):
    samples = int(os.environ.get("TF_LINT_SAMPLES", 6 if release == RELEASES[-1] else 3))
    return [probe for row in GROUPS[group] if row.applies(release) for probe in row.probes(release, samples, SEED)]


def compare(oracle, release, probes):
    """The ways in which tf-lint is wrong, the rejected probes that it misses, and the number of rejected ones."""
    wrong, missed, rejected = [], [], 0
    for start in range(0, len(probes), BATCH):
        batch = probes[start:start + BATCH]
        for probe, real in zip(batch, really(oracle, batch), strict=True):
            codes, value = inferred(probe, release)
            if problem := unsoundness(codes, value, real):
                wrong.append(f"{probe}: {problem}")
            rejected += real["error"] is not None
            if real["error"] and not codes:
                missed.append(f"{probe}: {' '.join(real['error'].split())}")
    return wrong, missed, rejected


@pytest.mark.parametrize("release", RELEASES)
def test_models_agree_with_the_libraries(tensorflow, release):
    probes = [probe for group in GROUPS for probe in probes_for(group, release)]
    wrong, missed, rejected = compare(tensorflow(release), release, probes)
    print(f"\n{release}: {len(probes)} calls, {rejected} rejected, {rejected - len(missed)} of those found")
    assert not wrong, "\n".join(wrong)
    assert len(missed) <= 0.05 * rejected, "\n".join(missed)


# Each needs a download. test_data_sources.py checks what it can of them.
UNTESTABLE = ("tf.keras.datasets.", "tensorflow.examples.", "MnistPart.", "tensorflow_datasets.")


def test_every_model_is_tested(monkeypatch):
    applied = set()
    apply = registry.Model.apply

    def recording(model, ctx, name, arguments):
        applied.add((model, name))
        return apply(model, ctx, name, arguments)

    monkeypatch.setattr(registry.Model, "apply", recording)
    declared = {}
    for release in RELEASES:
        for group in GROUPS:
            for row in (row for row in GROUPS[group] if row.applies(release)):
                if release == RELEASES[-1] or not row.applies(RELEASES[-1]):
                    for probe in row.probes(release, 2, SEED):
                        inferred(probe, release)
        models = registry.registry_for(table_for(Release.parse(release)))
        for name, model in models.models.items():
            declared.setdefault(models.spellings[name], set()).add((model, name))
    untested = sorted(
        name for name, forms in declared.items() if forms.isdisjoint(applied) and not name.startswith(UNTESTABLE)
    )
    assert not untested, " ".join(untested)


def test_every_model_names_something_that_exists():
    tables = [table_for(Release.parse(release)) for release in RELEASES]
    registry.registry_for(tables[0])
    missing = [name for name in registry.declared_names()
               if name.startswith("tf.") and not any(table.resolve(name) for table in tables)]
    assert not missing, " ".join(missing)
