import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def topicwalk_home(tmp_path_factory):
    """One home for the whole run, so the starter is compiled once, and none of the user's setup."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    home = Path(os.environ.get("TEST_HOME") or shared / "home")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("TOPICWALK_")]:
            patch.delenv(name)
        patch.setenv("TOPICWALK_HOME", str(home))
        yield home


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI a skip, whatever its reason, is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"skipped in CI: {report.longrepr}"
    return report


def pytest_make_parametrize_id(val, argname):
    """Compressed bytes hold the time, and parallel workers must agree on the tests' names."""
    return argname if isinstance(val, bytes) else None
