import os
import signal
import stat

import pytest

from verisci.errors import InputError, LimitError
from verisci.files import check_writable, read_text, write_file, write_files, writing


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("old")
    for target in (path, tmp_path / "new" / "folder" / "table.csv"):
        with pytest.raises(KeyboardInterrupt), writing(target) as out:
            out.write("half")
            raise KeyboardInterrupt
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_missing_folders_are_made_only_for_a_real_write(tmp_path):
    path = tmp_path / "a" / "b" / "c.txt"
    check_writable(path)
    assert not any(tmp_path.iterdir())
    with writing(path) as out:
        out.write("κ\r\n")
    assert path.read_bytes() == "κ\r\n".encode()


def test_a_link_is_followed_and_permissions_stay(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_text("old")
    real.chmod(0o600)
    link.symlink_to(real)
    write_file(link, b"new")
    assert link.is_symlink()
    assert real.read_text() == "new"
    assert stat.S_IMODE(real.stat().st_mode) == 0o600


def test_files_written_together_all_stay_if_one_fails(tmp_path):
    first = tmp_path / "first"
    first.write_text("old")
    with pytest.raises(InputError, match="is a folder"):
        write_files({first: "new", tmp_path: "new"})
    with pytest.raises(InputError, match="both"):
        write_files({first: "new", f"{tmp_path}/./first": "new"})
    assert first.read_text() == "old"
    assert list(tmp_path.iterdir()) == [first]


def test_ctrl_c_between_two_replacements_waits_for_both(tmp_path, monkeypatch):
    replace = os.replace
    monkeypatch.setattr(os, "replace", lambda *a: (replace(*a), signal.raise_signal(signal.SIGINT)))
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            write_files({tmp_path / "a": "1", tmp_path / "b": "2"})
    finally:
        signal.signal(signal.SIGINT, usual)
    assert sorted(path.read_text() for path in tmp_path.iterdir()) == ["1", "2"]


def test_standard_output_and_pipes_are_written_not_replaced(tmp_path, capsys):
    write_file("/dev/stdout", "one ")
    write_file("-", "two")
    assert capsys.readouterr().out == "one two"
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_file(pipe, "three")
    assert os.read(reader, 10) == b"three"
    os.close(reader)
    assert pipe.is_fifo()


def test_reading_drops_the_byte_order_mark_and_unifies_line_ends(tmp_path):
    path = tmp_path / "claims"
    path.write_bytes(b"\xef\xbb\xbfa\r\nb\rc\n")
    assert read_text(path) == "a\nb\nc\n"
    with pytest.raises(LimitError):
        read_text(path, limit=5)
    path.write_text("a", "utf-16")
    with pytest.raises(InputError, match="UTF-8"):
        read_text(path)
    with pytest.raises(InputError, match="cannot read"):
        read_text(tmp_path / "missing")
