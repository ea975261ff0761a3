import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from benchmarks.cluster import until
from support.s3 import BUCKET
from topicwalk.errors import OptionsError, ServiceError
from topicwalk_services.jobs import assets, catalog
from topicwalk_services.jobs.job import JobGoneError
from topicwalk_services.jobs.leases import Leases
from topicwalk_services.jobs.model_catalog import ModelCatalog, ModelConflictError, NoSuchModelError
from topicwalk_services.jobs.records import Plan, Progress, Record
from topicwalk_services.jobs.sources import find_inputs
from topicwalk_services.jobs.store import open_store

RECORD = Record(Plan("classify", {}, {}, 1, 1), {}, "name", 0, 0.0)


@pytest.fixture(params=["folder", "s3"])
def store(request, tmp_path):
    if request.param == "folder":
        return open_store(str(tmp_path / "store"))
    request.getfixturevalue("s3")
    return open_store(f"s3://{BUCKET}/{tmp_path.name}")


def keys(store, prefix=""):
    return sorted(file.key for file in store.walk(prefix))


def test_objects(store):
    assert (store.get("a/b"), store.stat("a/b"), store.names("a")) == (None, None, [])
    store.put("a/b", b"01", b"234")
    store.put("a/c/d", b"")
    store.put("ab", b"beside")
    assert (store.get("a/b"), store.get("a/b", (1, 3))) == (b"01234", b"12")
    assert store.names("a") == ["b", "c"]
    assert (store.stat("a/b").size, store.stat("a/c")) == (5, None)
    store.remove_all("a")
    store.remove_all("a")
    store.remove("a/b")
    assert keys(store) == ["ab"]


def test_only_one_of_many_writers_creates_an_object(store):
    with ThreadPoolExecutor(3) as pool:
        won = list(pool.map(lambda n: store.put("once", b"%d" % n, once=True), range(3)))
    assert won.count(True) == 1
    assert store.get("once") == b"%d" % won.index(True)


@pytest.mark.parametrize("size", [10, 17 << 20])
def test_a_stream_appears_whole_or_not_at_all(store, size):
    with pytest.raises(KeyError), store.writer("a/broken") as file:
        file.write(bytes(size))
        raise KeyError
    with store.writer("a/whole") as file:
        file.write(bytes(size))
        assert store.stat("a/whole") is None
    assert keys(store) == ["a/whole"]
    assert store.stat("a/whole").size == size


def test_an_unreachable_bucket_is_not_an_empty_one(s3):
    store = open_store(f"s3://{BUCKET}/cut")
    with s3.cut():
        for call in store.get, store.stat, store.names, store.put, store.remove, store.remove_all:
            with pytest.raises(ServiceError):
                call("key")


def test_a_catalog_holds_one_owners_models(store):
    ours, theirs = ModelCatalog(store, "ours", 1), ModelCatalog(store, "theirs", 1)
    ours.save("tickets-日本", b"first")
    earlier = ours.revision("tickets-日本")
    ours.save("tickets-日本", b"later")
    assert ours.read("tickets-日本") == b"later" and ours.revision("tickets-日本") != earlier
    assert list(ours.descriptions()) == []  # It is no sound model.
    with pytest.raises(ModelConflictError):
        ours.save("second", b"")
    with pytest.raises(NoSuchModelError):
        theirs.remove("tickets-日本")
    ours.remove("tickets-日本")
    assert keys(store) == []


def test_a_late_writer_cannot_bring_a_deleted_job_back(store):
    job = catalog.new_job(store, "owner")
    job.create(RECORD, None)
    catalog.delete_job(job)
    with pytest.raises(JobGoneError):
        job.save_progress(Progress())
    assert keys(store, "jobs") == []
    store.put(job.key("results/0"), b"from a writer that died before it could look")
    catalog.sweep(store, None)
    assert keys(store, "jobs") == []


def test_only_ended_jobs_expire_and_only_with_a_retention_time(store):
    ended, unfinished = catalog.new_job(store, "owner"), catalog.new_job(store, "owner")
    for job in ended, unfinished:
        job.create(RECORD, None)
    assert ended.end("cancelled", Progress())
    assert not ended.end("succeeded", Progress())
    for days in None, 1:
        catalog.sweep(store, days)
        assert ended.ending().state == "cancelled"
    catalog.sweep(store, 1e-12)
    assert (ended.exists(), unfinished.exists()) == (False, True)


def test_an_asset_goes_when_no_unfinished_job_has_needed_it_for_a_while(store):
    uploading, released = catalog.new_job(store, "owner"), catalog.new_job(store, "owner")
    assets.publish(uploading, [assets.Asset("a", {"file": b"a"})], 0)
    for name in "b", "c":
        store.put(f"assets/{name}/file", b"older")
    released.create(replace(RECORD, plan=replace(RECORD.plan, assets={"pack": "b"})), None)
    for unfinished, seconds, left in [
        ([uploading, released], 3600, ["a", "b", "c"]),
        ([uploading, released], 3600, ["a", "b", "c"]),
        ([uploading, released], 0, ["a", "b"]),
        ([], 0, ["a", "b"]),
        ([], 0, []),
    ]:
        assets.remove_unused(store, [job.path for job in unfinished].copy, seconds)
        assert keys(store, "assets") == [f"assets/{name}/file" for name in left]


def test_an_asset_that_is_claimed_while_it_is_removed_comes_back(store, monkeypatch):
    job, asset = catalog.new_job(store, "owner"), assets.Asset("a", {"file": b"a"})
    store.put("assets/a/file", b"a")
    assets.remove_unused(store, list, 0)

    def remove_late(prefix, remove=store.remove_all):
        publishing.append(pool.submit(assets.publish, job, [asset], 60))
        until(job.claims)
        remove(prefix)

    monkeypatch.setattr(store, "remove_all", remove_late)
    with ThreadPoolExecutor(1) as pool:
        publishing = []
        assets.remove_unused(store, list, 0)
        publishing[0].result()
    assert store.get("assets/a/file") == b"a"


def test_what_is_ours_in_a_folder_of_the_users_is_private(tmp_path):
    tmp_path.chmod(0o755)
    (tmp_path / "jobs").mkdir(0o755)
    store = open_store(str(tmp_path))
    for key in "jobs/owner/id/job.json", "keys/owner/key":
        store.put(key, b"An excerpt")
    assert [path for path in tmp_path.rglob("*") if path.stat().st_mode & 0o077] == []
    assert tmp_path.stat().st_mode & 0o777 == 0o755


def test_one_gateway_takes_over_a_lease_when_its_holder_is_gone(store):
    first, second, third = (Leases(store, 3600, name) for name in "abc")
    for gateway in first, second, third:
        gateway.beat()
    first.take("owner/job")
    assert (first.review(), second.review()) == ({"owner/job": True}, {"owner/job": False})
    first.leave()
    assert [gateway.review()["owner/job"] for gateway in (second, third, first)] == [1, 0, 0]
    second.release("owner/job")
    assert third.review() == {}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a/1.txt", ["a/1.txt"]),
        ("a", ["a/1.txt", "a/b/2.txt", "a/c[1].csv"]),
        ("./a/", ["a/1.txt", "a/b/2.txt", "a/c[1].csv"]),
        ("a/c[1].csv", ["a/c[1].csv"]),
        ("*.txt", ["a.txt"]),
        ("a/*.txt", ["a/1.txt"]),
        ("**/*.txt", ["a/1.txt", "a/b/2.txt", "a.txt"]),
    ],
)
def test_sources(store, source, expected):
    for key in "a.txt", "a/1.txt", "a/b/2.txt", "a/c[1].csv", "a/.DS_Store":
        store.put(key, b"text")
    assert [file.key for file in find_inputs(store.place, source).files] == expected


def test_a_source_stays_under_the_root(tmp_path):
    root, secret = tmp_path / "root", tmp_path / "root2" / "secret.txt"
    root.mkdir()
    secret.parent.mkdir()
    secret.write_text("text")
    (root / "file.txt").symlink_to(secret)
    (root / "folder").symlink_to(secret.parent)
    os.mkfifo(root / "pipe")
    sources = [str(secret), f"file://{secret}", "../root2", "file.txt", "folder", "folder/*"]
    for source in [*sources, "*/secret.txt", "pipe", "", "x" * 300, "\0"]:
        with pytest.raises(OptionsError, match="input root"):
            find_inputs(str(root), source)
