"""Writing a pack out for other programs: into Neo4j, as its import files, and as N-Triples."""

from topicwalk.export.import_files import write_import_files
from topicwalk.export.neo4j import load_into_neo4j
from topicwalk.export.triples import write_triples

__all__ = ["load_into_neo4j", "write_import_files", "write_triples"]
