"""The manual's example, as it is typed there."""

import re
import runpy
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_from_pairs_to_a_table_and_a_plot(iparse, tmp_path, monkeypatch, capsys):
    block = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/measures.md").read_text("utf-8"), re.DOTALL)[0]
    measuring, plotting = (line.split()[1:] for line in block.splitlines())
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", plotting)
    iparse(*measuring)
    script = runpy.run_path(plotting[0], run_name="__main__")

    for pairs in script["by_construction"].values():
        assert len(pairs) == 10 and all(pair["ambiguous"][0]["word"] == pair["control"][0]["word"] for pair in pairs)
    rows = [line.strip("| ").split(" | ") for line in capsys.readouterr().out.splitlines()[2:]]
    effects = {(construction, measure.strip("`")): float(mean) for construction, measure, mean, *_ in rows}
    assert len(effects) == 9 and effects["NP/Z", "prefix_reanalysis"] > 0.5
    assert "reduced relative" in Path(plotting[-1]).read_text("utf-8")
