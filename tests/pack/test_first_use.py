import os
import subprocess
import sys

from topicwalk.pack import open_pack

OPEN = "from topicwalk.pack import open_pack; print(open_pack().manifest.content_id)"


def test_processes_that_start_at_once_get_the_same_starter(tmp_path):
    environment = os.environ | {"TOPICWALK_HOME": str(tmp_path)}
    processes = [
        subprocess.Popen([sys.executable, "-c", OPEN], env=environment, stdout=subprocess.PIPE)
        for _ in range(3)
    ]
    ids = [process.communicate()[0].decode().strip() for process in processes]
    assert ids == [open_pack().manifest.content_id] * 3
