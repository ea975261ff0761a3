"""Real Chromium, on pages that real gateways serve."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.cluster import Cluster
from support.packs import make_pack
from support.pages import KEY, MARKUP
from support.programs import need

PATIENCE = 120_000  # Milliseconds. The first answer may wait for kernels to compile.
NO_CALLS_OUT = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="package")
def browser():
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=need("chromium"), args=NO_CALLS_OUT)


@pytest.fixture(scope="package")
def small_pack(tmp_path_factory):
    """Two articles, six categories below a topic whose name is markup."""
    chain = ["Root", MARKUP, *(f"Level {number}" for number in range(1, 7))]
    return make_pack(
        tmp_path_factory.mktemp("pack"),
        root="Root",
        categories=[(child, parent) for parent, child in pairwise(chain)],
        articles=[("Zorblat", "Level 6"), ("Quillon", "Level 6")],
    ).name


@pytest.fixture(scope="package")
def gateway(tmp_path_factory, small_pack):
    with Cluster(tmp_path_factory.mktemp("gateway"), concurrency=1) as cluster:
        yield cluster.gateway().url


@pytest.fixture
def gateway_with_key(tmp_path):
    with Cluster(tmp_path, concurrency=1, api_keys=KEY) as cluster:
        yield cluster.gateway().url


@pytest.fixture(scope="package")
def through_redis(tmp_path_factory):
    """A cluster whose gateway has no workers until a test starts them."""
    with Cluster(tmp_path_factory.mktemp("redis")) as cluster:
        cluster.redis(need("redis-server"))
        cluster.url = cluster.gateway().url
        yield cluster


@pytest.fixture
def page(browser, gateway):
    """Every test also checks that no script fails, breaks the policy, or opens a dialog."""
    faults = []
    with browser.new_context(base_url=gateway, reduced_motion="reduce") as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        yield page
    assert not faults
