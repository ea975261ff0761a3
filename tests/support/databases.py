"""Real SPARQL servers and a real Neo4j, on loopback, for the tests and the benchmark."""

import socket
import subprocess
import time
from contextlib import contextmanager

from benchmarks.cluster import free_port

from .programs import TOOLS, missing, need

NEO4J_PASSWORD = "only-for-tests"

_VIRTUOSO = """\
[Database]
DatabaseFile = virtuoso.db
TransactionFile = virtuoso.trx
ErrorLogFile = virtuoso.log
[Parameters]
ServerPort = 127.0.0.1:{sql}
DisableUnixSocket = 1
DirsAllowed = .
NumberOfBuffers = 10000
[HTTPServer]
ServerPort = 127.0.0.1:{http}
ServerThreads = 10
[SPARQL]
ResultSetMaxRows = {max_rows}
"""

_NEO4J = """\
server.default_listen_address=127.0.0.1
server.bolt.listen_address=127.0.0.1:{port}
server.http.enabled=false
server.https.enabled=false
dbms.usage_report.enabled=false
client.allow_telemetry=false
server.bolt.telemetry.enabled=false
server.memory.pagecache.size={page_cache}
db.tx_log.preallocate=false
"""


@contextmanager
def running(command, folder, port):
    """Run a server until the block ends, which begins once its port is open."""
    log = folder / "output.log"
    with log.open("wb") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 300
        while not _is_open(port):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield process
    finally:
        process.kill()
        process.wait()


def _is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _run(command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0 and "*** Error" not in done.stderr, done.stdout + done.stderr


@contextmanager
def oxigraph(folder, triples):
    """Yields the endpoint."""
    program, port = need("oxigraph"), free_port()
    _run([program, "load", "--location", "data", "--file", triples], folder)
    serve = [program, "serve-read-only", "--location", "data", "--bind", f"127.0.0.1:{port}"]
    with running(serve, folder, port):
        yield f"http://127.0.0.1:{port}/query"


@contextmanager
def virtuoso(folder, triples, max_rows):
    """Yields the endpoint."""
    sql, http = free_port(), free_port()
    (folder / "virtuoso.ini").write_text(_VIRTUOSO.format(sql=sql, http=http, max_rows=max_rows))
    (folder / "data.nt").write_bytes(triples.read_bytes())
    with running([need("virtuoso-t"), "+foreground", "+configfile", "virtuoso.ini"], folder, http):
        load = "DB.DBA.TTLP_MT(file_to_string_output('data.nt'), '', 'http://dbpedia.org', 255);"
        _run([need("isql-vt"), f"127.0.0.1:{sql}", "dba", "dba", f"exec={load}"], folder)
        yield f"http://127.0.0.1:{http}/sparql"


class Neo4j:
    """`quick` trades the speed of queries for that of starting."""

    def __init__(self, folder, heap="384m", page_cache="32m", quick=True):
        jars = TOOLS / "neo4j" / "lib"
        if not jars.is_dir():
            missing("Neo4j (scripts/install-neo4j)")
        self._folder, self._port = folder, free_port()
        self.url = f"bolt://127.0.0.1:{self._port}"
        self.variables = {
            "TOPICWALK_NEO4J_URL": self.url,
            "TOPICWALK_NEO4J_PASSWORD": NEO4J_PASSWORD,
        }
        (folder / "conf").mkdir()
        settings = _NEO4J.format(port=self._port, page_cache=page_cache)
        (folder / "conf" / "neo4j.conf").write_text(settings)
        self._java = [need("java"), f"-Xmx{heap}", "-XX:+UseSerialGC", "-cp", f"{jars}/*"]
        self._java += ["--add-opens=java.base/java.nio=ALL-UNNAMED"]
        self._java += ["--add-opens=java.base/sun.nio.ch=ALL-UNNAMED"]
        self._java += ["-XX:TieredStopAtLevel=1"] * quick
        self.admin("dbms", "set-initial-password", NEO4J_PASSWORD)

    def admin(self, *arguments):
        """Run neo4j-admin."""
        places = [f"NEO4J_HOME={self._folder}", f"NEO4J_CONF={self._folder / 'conf'}"]
        _run(["env", *places, *self._java, "org.neo4j.cli.AdminTool", *arguments], self._folder)

    @contextmanager
    def serving(self):
        """Yields a driver."""
        from neo4j import GraphDatabase

        main = ["org.neo4j.server.CommunityEntryPoint", f"--home-dir={self._folder}"]
        main += [f"--config-dir={self._folder / 'conf'}"]
        with (
            running([*self._java, *main], self._folder, self._port) as self.process,
            GraphDatabase.driver(self.url, auth=("neo4j", NEO4J_PASSWORD)) as driver,
        ):
            driver.execute_query("RETURN 1")
            yield driver


def read_categories(driver):
    """Each category's name, with its id and the sorted names of its parents."""
    records = driver.execute_query(
        "MATCH (c:Category) RETURN c.categoryName, c.categoryID, "
        "[(c)-[:SUBCATEGORY_OF]->(parent) | parent.categoryName]"
    ).records
    return sorted(
        ((name, number, sorted(parents, key=repr)) for name, number, parents in records), key=repr
    )
