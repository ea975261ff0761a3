import json

from redis import Redis
from typer.testing import CliRunner

from benchmarks.cluster import free_port
from topicwalk_services.cli.doctor import app


def doctor(*arguments):
    """The details of what is well, and of what has failed."""
    result = CliRunner().invoke(app, ["--json", *map(str, arguments)], catch_exceptions=False)
    report = json.loads(result.stdout)
    well, failed = (
        {check["name"]: check["detail"] for check in report["checks"] if check["status"] == status}
        for status in ("ok", "failed")
    )
    assert (result.exit_code, report["ok"]) == ((1, False) if failed else (0, True))
    assert "secret" not in result.stdout
    return well, failed


def test_with_nothing_configured_all_is_well(pack, tmp_path):
    well, failed = doctor("--pack", pack.name, "--store", tmp_path)
    assert (set(well), failed) == ({"home", "pack", "store"}, {})
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]
    assert "off     neo4j" in CliRunner().invoke(app, ["--pack", pack.name]).stdout


def test_working_services_say_how_well_they_fit_the_pack(pack, spotlight, virtuoso, proxied, neo4j):
    proxied(virtuoso)
    spotlight.phrases = {"Berlin": "Berlin"}
    neo4j.execute_query("MATCH (c:Category {categoryName: 'Adrift'}) SET c.categoryName = 'Lost'")
    well, failed = doctor("--pack", pack.name)
    assert not failed
    assert well["spotlight"].endswith("to Berlin")
    assert well["sparql"].endswith("knows 133 of 133 articles tried")
    assert well["neo4j"].endswith("has 49 of the pack's 50 categories, and 1 others")


def test_every_fault_is_reported_with_what_to_fix(pack, tmp_path, monkeypatch):
    closed = f"me:secret@127.0.0.1:{free_port()}"
    (tmp_path / "file").touch()
    settings = {
        "store": ("TOPICWALK_STORE", str(tmp_path / "file" / "store")),
        "broker": ("TOPICWALK_BROKER", f"redis://{closed}"),
        "spotlight": ("TOPICWALK_SPOTLIGHT_URL", f"http://{closed}/rest"),
        "sparql": ("TOPICWALK_SPARQL_URL", f"http://{closed}/sparql"),
        "neo4j": ("TOPICWALK_NEO4J_URL", f"bolt://{closed}"),
    }
    for variable, value in settings.values():
        monkeypatch.setenv(variable, value)
    _, failed = doctor("--pack", pack.name)
    assert set(failed) == set(settings)
    assert all(variable in failed[name] for name, (variable, _) in settings.items())


def test_a_missing_pack_and_a_chosen_back_end_without_an_address(monkeypatch):
    monkeypatch.setenv("TOPICWALK_VECTORIZER", "neo4j")
    _, failed = doctor("--pack", "absent")
    assert "topicwalk pack build" in failed["pack"]
    assert "set TOPICWALK_NEO4J_URL" in failed["neo4j"]


def test_a_broker_without_workers_or_that_evicts(pack, redis_url):
    well, failed = doctor("--pack", pack.name, "--broker", redis_url)
    assert "broker" in well and "topicwalk worker all" in failed["workers"]
    assert "no worker on this host" in doctor("--worker", "--broker", redis_url)[1]["worker"]

    Redis.from_url(redis_url).config_set("maxmemory", "1gb", "maxmemory-policy", "allkeys-lru")
    assert "noeviction" in doctor("--pack", pack.name, "--broker", redis_url)[1]["broker"]
