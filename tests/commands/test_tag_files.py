import pytest
from strategies import read


@pytest.fixture(scope="module")
def tagged(iparse):
    return iparse("tag", stdin="The otter swam.\n").stdout


def test_shared_prefixes_share_tags(iparse, cases):
    lines = iparse("tag", cases / "shared-prefixes.txt", "--input", "tokens", "--format", "ids").stdout.splitlines()
    tags = [line.split() for line in lines[1:]]
    assert list(map(len, tags)) == [4, 6, 9, 10]
    assert all(line[:4] == tags[0] for line in tags) and all(line[:6] == tags[1] for line in tags[1:])


def test_bare_ids_give_the_same_tree_over_placeholders(iparse, tagged):
    ids = iparse("tag", "--format", "ids", stdin="The otter swam.\n").stdout
    (bare,), (worded,) = (read(iparse("readout", stdin=text).stdout) for text in (ids, tagged))
    assert bare.words == ["w1", "w2", "w3", "w4"]
    assert bare.tree.phrases == worded.tree.phrases


def test_joined_files_are_read(iparse, tagged):
    assert iparse("readout", stdin=tagged * 2).stdout == iparse("readout", stdin=tagged).stdout * 2


def test_without_a_header_the_model_must_be_named(iparse, tagged):
    body = tagged.partition("\n")[2]
    assert "--model" in iparse("readout", stdin=body, status=2).stderr
    assert iparse("readout", "--model", "en-incremental", stdin=body).stdout == iparse("readout", stdin=tagged).stdout


def test_another_inventory_is_refused(iparse, tagged, toy_model):
    result = iparse("readout", "--model", toy_model, "--skip-errors", stdin=tagged, status=1)
    assert "<stdin>:1: these tags are from inventory" in result.stderr


@pytest.mark.parametrize(("line", "cause"), [("a/256", "no tag 256"), ("a b", "found 'a'"), ("a/-1", "WORD/TAG")])
def test_bad_tags_name_their_line(iparse, tagged, line, cause):
    message = iparse("readout", stdin=tagged + line, status=1).stderr
    assert message.startswith("<stdin>:3: ") and cause in message
