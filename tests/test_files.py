import errno
from pathlib import Path

import pytest

from sheetcnn.errors import SheetcnnError
from sheetcnn.files import is_clutter, writing, writing_folder


def test_a_stale_file_may_be_a_new_one_by_another_name(tmp_path):
    """As 01-anna.ods and 01-Anna.ods are on Windows and macOS. Here a link gives the two names."""
    (tmp_path / "pupils").mkdir()
    (tmp_path / "pupils/a.ods").write_text("old")
    if not (tmp_path / "PUPILS").exists():
        (tmp_path / "PUPILS").symlink_to("pupils")
    with writing_folder(tmp_path, force=True, stale=["PUPILS/a.ods"]) as draft:
        (draft / "pupils").mkdir()
        (draft / "pupils/a.ods").write_text("new")
    assert (tmp_path / "pupils/a.ods").read_text() == "new"


@pytest.mark.parametrize(("code", "remedy"), [(errno.ENOENT, "shorter"), (errno.EINVAL, "< > :")])
def test_a_path_that_windows_refuses_gets_its_remedy(tmp_path, monkeypatch, code, remedy):
    def refuse(*_):
        raise OSError(code, "Refused")

    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(SheetcnnError, match=remedy), writing(tmp_path / "a.ods", force=False):
        pass
    assert not list(tmp_path.iterdir())


def test_what_systems_and_spreadsheets_leave_in_a_folder_is_clutter():
    assert all(map(is_clutter, [".DS_Store", "Icon\r", "Thumbs.db", "~$a.xlsx", ".~lock.a.ods#"]))
    assert not any(map(is_clutter, ["Icon", "icon.png", "~a.xlsx"]))
