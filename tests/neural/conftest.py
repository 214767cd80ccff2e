import re

import pytest
from toy import settings


@pytest.fixture(scope="session")
def annotated(toy, tmp_path_factory):
    """The toy treebanks with subjects marked in the brackets, and lemmas and features in the CoNLL-U."""
    folder = tmp_path_factory.mktemp("annotated")
    for name in ("train", "dev"):
        (folder / f"{name}.mrg").write_text((toy / f"{name}.mrg").read_text().replace("(S (NP", "(S (NP-SBJ"))
        conllu = re.sub(
            r"\t(\w+)s\t_\tVERB\tVBZ\t_", r"\t\1s\t\1\tVERB\tVBZ\tPerson=3", (toy / f"{name}.conllu").read_text()
        )
        (folder / f"{name}.conllu").write_text(re.sub(r"(?m)^(\d+)\t(\S+)\t_", r"\1\t\2\t\2", conllu))
    return folder


@pytest.fixture(scope="session")
def train_joint(iparse, annotated, tiny_chart):
    def run(out, *options, kinds=("mrg", "conllu")):
        files = [part for kind in kinds for part in (annotated / f"train.{kind}", "--dev", annotated / f"dev.{kind}")]
        return iparse("train", *files, "--out", out, *tiny_chart, *settings(training__function_weight=0.5), *options)

    return run


@pytest.fixture(scope="session")
def joint_model(train_joint, annotated):
    small = settings(bottleneck__tags=0, readout__arc_width=32, training__epochs=3)
    train_joint(annotated / "joint", "--recipe", "joint", *small)
    return annotated / "joint"
