import subprocess

from support.programs import need
from topicwalk_services.gateway.app import ROUTES
from topicwalk_services.gateway.openapi import document


def test_every_route_is_described():
    described = {(m.upper(), path) for path, item in document()["paths"].items() for m in item}
    pages = {("GET", "/"), ("GET", "/page/{name}"), ("GET", "/openapi.json")}
    assert described == {(route.method, route.path) for route in ROUTES} - pages


def test_schemathesis_finds_no_server_error_and_no_undescribed_answer(gateway, tmp_path):
    checks = "not_a_server_error,response_schema_conformance"
    command = [need("schemathesis"), "run", f"{gateway.url}/openapi.json", "--checks", checks]
    command += ["--phases", "fuzzing", "--max-examples", "15", "--seed", "1"]
    command += ["--suppress-health-check", "all"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
