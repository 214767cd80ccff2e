from numba import config

from iparse_cli.compiling import compiled


def double(number):
    return 2 * number


def test_compiled_code_is_cached(monkeypatch, tmp_path):
    monkeypatch.setattr(config, "CACHE_DIR", str(tmp_path))
    assert compiled()(double)(2) == 4
    assert list(tmp_path.rglob("*double_*.nbi"))


def test_code_runs_where_no_cache_can_be_written(monkeypatch):
    def refuse(path, **_options):
        raise PermissionError(path)

    monkeypatch.setattr("os.makedirs", refuse)
    uncached = compiled()(double)
    assert uncached(2) == 4 and uncached.stats.cache_path is None
