import pytest

from support.packs import make_pack
from topicwalk import Classifier
from topicwalk.errors import TopicError
from topicwalk.pack import open_pack
from topicwalk.topics.definitions import parse_topics
from topicwalk.topics.files import topics_option
from topicwalk.topics.search import search_categories

FILE = """
version: 1
topics:
  - music
  - name: Pets
    categories: [Animals]
    articles: Leash
    keywords: [chew toy, 1984]
    exclude:
      categories: [Fish]
      articles: [Wolf]
      keywords: [hot dog]
block:
  phrases: [cat video]
  articles: [Bebop]
"""


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    return make_pack(
        tmp_path_factory.mktemp("topics"),
        categories=[
            *[(name, "Top") for name in ("Animals", "Music", "Tools", "Food")],
            *[("Dogs", "Animals"), ("Fish", "Animals"), ("Sharks", "Fish"), ("Sharks", "Animals")],
        ],
        articles=[
            *[("Wolf", "Dogs"), ("Poodle", "Dogs"), ("Mako", "Sharks"), ("Leash", "Tools")],
            *[("Bebop", "Music"), ("Piano", "Music"), ("Soup", "Food")],
        ],
        words=[("dog", "Dogs", 1), ("cat", "Animals", 1), ("wolf", "Dogs", 1), ("loud", "", 0)],
        aliases=[("Fauna", "Animals")],
        langlinks=[("Food", "en", "Category:Food and drink"), ("Food", "fr", "Nourriture")],
    ).name


def names(pack, topics, text):
    return [topic.name for topic in Classifier(topics, pack=pack).classify(text).topics]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *[(text, ["Pets"]) for text in ("Poodle", "Leash", "CHEW-TOY", "1984", "a dog", "cat")],
        *[(text, []) for text in ("Mako", "Wolf", "a hot dog", "cat video", "Bebop", "Soup")],
        ("a hot dog for the dog", ["Pets"]),
        ("Piano", ["music"]),
    ],
)
def test_a_topics_file_includes_excludes_and_blocks(pack, tmp_path, text, expected):
    (tmp_path / "topics.yaml").write_text(FILE)
    assert names(pack, tmp_path / "topics.yaml", text) == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("FAUNA", "Poodle"),
        ("animal", "Mako"),
        ("Piano", "Bebop"),
        ("cat", "Poodle"),
        ("Tools & Food", "Leash"),
        ("loud music", "Piano"),
        ("qzx music", "Piano"),
        ("Sundials", "a sundial"),
        ("Food and drink", "Soup"),
    ],
)
def test_a_name_is_enough(pack, name, text):
    assert names(pack, [name], text) == [name]


@pytest.mark.parametrize(
    ("topics", "message"),
    [
        (["Musik"], "Did you mean 'Music'"),
        (["?!"], "has no words"),
        ({"A": {"description": ["x"]}}, "a description is text"),
        ({"A": {"description": "x" * 2001}}, "a description is text"),
        ({"A": {"other": "perhaps"}}, "true or false"),
        ({"A": {"other": True, "keywords": ["x"]}}, "can list nothing"),
        (["Fsih"], "Did you mean 'Fish'"),
        (5, "must be a list"),
        (".", "neither a file"),
        ("Music, " * 99, "neither a file"),
        ([], "empty"),
        ([" "], "empty"),
        ([3], "must be a name"),
        ("Music", "neither a file nor one of the sets"),
        ({"A": {"categories": ["Dgos"]}}, "no category 'Dgos'.*'Dogs'"),
        ({"A": {"articles": ["Nope"]}}, "no article 'Nope'"),
        ({"A": {"keywords": ["?!"]}}, "1 to 32 words"),
        ({"A": {"keyword": ["x"]}}, "takes lists of categories, articles, keywords"),
        ({"topics": ["Music"], "block": {"articles": ["Nope"]}}, "no article 'Nope'"),
        ({"topics": ["Music"], "version": 2}, "version 1"),
        (["A", {"name": "A", "keywords": ["x"]}], "defined twice"),
        ([f"T{number}" for number in range(5001)], "more than 5,000"),
    ],
)
def test_errors_name_the_cause(pack, topics, message):
    with pytest.raises(TopicError, match=message):
        Classifier(topics, pack=pack)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.txt", "# mine\r\n\r\n Café \r\nNo\r\nNo\r\n".encode("utf-16")),
        ("t.txt", "\ufeffCafé\rNo".encode()),
        ("t.yml", "- Café\n- No\n".encode()),
        ("t.YAML", "Café:\nNo:\n".encode()),
        ("t", "Topics:\n  - Name: Café\n  - No\n".encode()),
        ("t.json", rb'[{"name": "Caf\u00e9", "keywords": ["\ud83c\udf70 cake"]}, "No"]'),
        ("t.json", '{"topics": ["Café", "No"]}'.encode()),
    ],
)
def test_shapes_of_a_file(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    parsed = parse_topics(topics_option(tmp_path / name), [])
    assert [topic.name for topic in parsed.topics] == ["Café", "No"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a: &x [b]\nc: *x", "aliases"),
        ("[" * 5000, "nested too deeply"),
        ("A:\nA:", "twice"),
        ("a: [", "not valid YAML"),
        ("", "no topics"),
    ],
)
def test_bad_files(tmp_path, content, message):
    (tmp_path / "t.yaml").write_text(content)
    with pytest.raises(TopicError, match=message):
        topics_option(tmp_path / "t.yaml")


def test_sets_keep_what_the_pack_has_and_follow_language_links(pack):
    assert Classifier("default", pack=pack).topic_names == ["Biology", "Food and drink", "Music"]
    assert Classifier(pack=pack).topic_names == ["Animals", "Food", "Music", "Tools"]


def test_search(pack):
    def found(query):
        return [match.name for match in search_categories(open_pack(pack), query)]

    assert found("SH") == ["Sharks", "Fish"]
    assert found("faun") == found("Animols") == ["Animals"]
    assert found("zzz") == []


def test_awkward_categories_can_be_topics_and_be_found(tmp_path):
    titles = ["Name", "Category:Old", "Café society", "Law", "Railways"]
    edges, articles = [(title, "Top") for title in titles], [("Quill", title) for title in titles]
    pack = make_pack(tmp_path, categories=edges, articles=articles)
    assert Classifier("wiki", pack=pack.name).topic_names == sorted(titles)
    for body in ({"categories": ["Law"]}, None):
        assert names(pack.name, {"Name": body}, "Quill") == ["Name"]
    assert search_categories(pack, "Category:cafe\u0301_")[0].name == "Café society"
    with pytest.raises(TopicError, match="Did you mean 'Law'"):
        Classifier(["Lwa"], pack=pack.name)


def test_a_root_without_subcategories_is_named(tmp_path):
    pack = make_pack(tmp_path, categories=[("Leaf", "Top")], root="Leaf")
    with pytest.raises(TopicError, match=r"root 'Leaf'.* 0 subcategories.*--root"):
        Classifier(pack=pack.name)
