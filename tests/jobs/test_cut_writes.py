import pytest

from support.s3 import BUCKET, CUT_HERE
from topicwalk.errors import ServiceError
from topicwalk_services.jobs.store import open_store


@pytest.mark.parametrize("arrives", [0, 1000, 9 << 20])
def test_a_write_to_s3_that_is_cut_short_changes_nothing(s3, arrives):
    store = open_store(f"s3://{BUCKET}/cut-{arrives}")
    store.put("old", b"whole")
    for key, once in ("old", False), ("new", True):
        with pytest.raises(ServiceError):
            store.put(key, bytes(arrives), CUT_HERE, bytes(1000), once=once)
    assert (store.get("old"), store.get("new")) == (b"whole", None)
    assert store.put("new", b"whole", once=True)


def test_an_upload_outlasts_a_500_at_each_of_its_steps(s3):
    store = open_store(f"s3://{BUCKET}/retried")
    s3.faults += [b"POST ", b"PUT ", b"PUT ", b"POST "]
    with store.writer("upload") as file:
        file.write(bytes(17 << 20))
    assert not s3.faults
    assert store.stat("upload").size == 17 << 20
