import pytest

from support.s3 import s3_server


@pytest.fixture(scope="package")
def s3(tmp_path_factory):
    with s3_server(tmp_path_factory.mktemp("s3")) as relay:
        yield relay
