import pytest

from topicwalk.errors import OptionsError
from topicwalk_services.jobs.sources import find_inputs


def test_the_whole_root_has_to_be_asked_for(tmp_path):
    """An empty `source` is more often an unset variable."""
    (tmp_path / "a.txt").write_text("Law")
    assert [file.key for file in find_inputs(str(tmp_path), ".").files] == ["a.txt"]
    with pytest.raises(OptionsError, match="is empty"):
        find_inputs(str(tmp_path), "")
