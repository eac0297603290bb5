import os
import re
import shutil

import httpx
import pytest
from asgiref.sync import async_to_sync

from fliperama.boot import static, static_cache
from fliperama.boot.asgi_types import send_text
from fliperama.boot.config import PARTS, Config
from fliperama.boot.upgrade import CannotUpgrade
from fliperama.frontend import assets
from tools.harness.arcade import Arcade, Visitor


@pytest.fixture
def release(tmp_path, monkeypatch):
    """Installs a version whose one script has this text. Returns the script's address."""
    script = tmp_path / "page.js"

    def install(text, name="arcade/page.js"):
        script.write_text(text)
        monkeypatch.setattr(assets, "sources", lambda: {name: script})
        assets.url_prefix.cache_clear()
        return assets.url_prefix() + name

    yield install
    assets.url_prefix.cache_clear()


async def no_page(scope, receive, send):
    await send_text(send, 404, "No such page.")


def start(data_dir):
    """Returns a way to get a path from a server that starts now."""
    config = Config(data_dir, "127.0.0.1", 0, "", PARTS, "")
    application = static.in_front_of(no_page, config)

    async def get(path, method="GET", **headers):
        async with httpx.AsyncClient(transport=httpx.ASGITransport(application)) as http:
            return await http.request(method, f"http://arcade{path}", headers=headers)

    return async_to_sync(get)


@pytest.mark.parametrize(
    ("accepted", "encoding"), [("gzip, br", "br"), ("gzip, deflate", "gzip"), ("identity", None)]
)
def test_a_script_comes_as_compressed_as_the_browser_allows(arcade, accepted, encoding):
    with httpx.Client(base_url=arcade.url, trust_env=False, verify=False) as http:
        page = http.get("/")
        path = re.search(r"/static/\S+/page\.js", page.text)[0]
        script = http.get(path, headers={"Accept-Encoding": accepted})
    assert script.content == assets.sources()["arcade/page.js"].read_bytes()
    assert script.headers.get("content-encoding") == encoding
    assert script.headers["vary"] == "Accept-Encoding"
    assert "immutable" in script.headers["cache-control"]
    assert page.headers["cache-control"] == "no-store"


def test_an_unknown_version_gets_no_file_and_the_refusal_is_not_cached(arcade):
    answer = httpx.get(f"{arcade.url}/static/000000000000/arcade/page.js", trust_env=False)
    assert (answer.status_code, answer.headers["cache-control"]) == (404, "no-store")


def test_a_page_left_open_gets_its_own_version_during_an_upgrade_and_after(release, tmp_path):
    old = release("old")
    before = start(tmp_path / "data")
    new = release("new")
    assert (before(old).text, before(new).status_code) == ("old", 404)
    after = start(tmp_path / "data")
    assert (after(old).text, after(new).text) == ("old", "new")
    assert start(tmp_path / "another instance")(old).status_code == 404


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_TOTAL_BYTES"])
def test_a_file_within_the_limits_comes_from_memory_as_it_would_from_disk(
    release, tmp_path, monkeypatch, limit
):
    address = release("script " * 100)
    cached = start(tmp_path / "data")
    monkeypatch.setattr(static_cache, limit, 699)
    uncached = start(tmp_path / "data")
    expected = uncached(address)
    assert cached(address, Range="bytes=0-1", **{"Accept-Encoding": ""}).text == "sc"
    assert cached(address, **{"If-None-Match": expected.headers["etag"]}).status_code == 304
    assert cached(address, "POST").status_code == 405
    shutil.rmtree(tmp_path / "data")
    assert (cached(address).headers, cached(address).text) == (expected.headers, expected.text)
    with pytest.raises(FileNotFoundError):
        uncached(address)


def test_only_the_latest_versions_are_kept(release, tmp_path):
    addresses = []
    for number in range(4):
        addresses.append(release(str(number)))
        get = start(tmp_path / "data")
        # The file system's clock may be too coarse to tell these starts apart.
        os.utime((tmp_path / f"data{addresses[-1]}").parents[1], (number, number))
    statuses = [get(address).status_code for address in addresses]
    assert statuses == [404, 200, 200, 200]


def test_moving_a_file_makes_a_new_version(release):
    here, there = (release("same", f"{folder}/page.js") for folder in ("here", "there"))
    assert here.split("/")[2] != there.split("/")[2]


def test_code_that_changes_during_a_start_is_never_stored_under_the_old_address(release, tmp_path):
    release("old")
    (tmp_path / "page.js").write_text("new")
    with pytest.raises(CannotUpgrade, match="updated meanwhile"):
        start(tmp_path / "data")
    assert not list((tmp_path / "data" / "static").iterdir())


def test_a_later_start_compresses_nothing_unless_the_copies_are_gone(release, tmp_path):
    address = release("script " * 100)
    start(tmp_path / "data")
    compressed = tmp_path / f"data{address}.br"
    compressed.unlink()
    start(tmp_path / "data")
    assert not compressed.exists()
    shutil.rmtree(tmp_path / "data" / "static")
    assert start(tmp_path / "data")(address).headers["content-encoding"] == "br"


@pytest.mark.slow  # It starts a server from nothing.
def test_a_hosts_own_files_in_the_static_folder_are_neither_deleted_nor_served(tmp_path):
    notes = [tmp_path / "data" / "static" / name / "notes.txt" for name in "abcd"]
    for note in notes:
        note.parent.mkdir(parents=True)
        note.write_text("mine")
    with Arcade(tmp_path) as arcade:
        assert Visitor(arcade).http.get("/static/a/notes.txt").status_code == 404
    assert all(note.exists() for note in notes)
