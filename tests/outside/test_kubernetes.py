import json
import subprocess

import pytest
import yaml

from support.compose import ROOT, SECRETS, resolve
from support.programs import need
from topicwalk_services.jobs.messages import QUEUES


@pytest.fixture(scope="module")
def built():
    return subprocess.check_output([need("kustomize"), "build", ROOT / "deploy" / "kubernetes"])


def of_kind(built, kind):
    return {o["metadata"]["name"]: o for o in yaml.safe_load_all(built) if o["kind"] == kind}


def test_the_manifests_fit_the_schemas_of_kubernetes(built, tmp_path):
    """KEDA's own kinds have no schema there."""
    (tmp_path / "all.yaml").write_bytes(built)
    command = [need("kubernetes-validate"), "--strict", tmp_path / "all.yaml"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 and done.stdout.count("passed for resource deployment") == 5, done


def test_each_stage_scales_on_its_own_queue(built):
    specs = [scaled["spec"] for scaled in of_kind(built, "ScaledObject").values()]
    watched = {s["scaleTargetRef"]["name"]: s["triggers"][0]["metadata"]["listName"] for s in specs}
    assert watched == QUEUES
    assert all(spec["minReplicaCount"] >= 1 for spec in specs)


def test_pods_run_the_commands_of_the_compose_file_unprivileged(built, tmp_path):
    services = json.loads(resolve(tmp_path, SECRETS).stdout)["services"]
    deployments, settings = of_kind(built, "Deployment"), list(of_kind(built, "ConfigMap"))
    for name in ("gateway", *QUEUES):
        pod = deployments[name]["spec"]["template"]["spec"]
        (container,) = pod["containers"]
        assert container["args"] == services[name]["command"]
        assert container["envFrom"][0]["configMapRef"]["name"] in settings
        assert pod["securityContext"]["runAsNonRoot"]
        assert {"emptyDir", "persistentVolumeClaim"} & set(pod["volumes"][0])
