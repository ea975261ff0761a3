"""Steps that the tests of the web page share."""

from playwright.sync_api import expect

TEXTS = "id,text\n01,The jury heard the lawsuit.\n02,A violin sonata\n03,Jazz guitar\n04,qqzx\n"
KEY = "a-key-for-the-page-tests"
MARKUP = "<img src=x onerror=alert(1)>"


def choose_topics(page, pack, names):
    if page.get_by_role("combobox", name="Pack").input_value() != pack:
        with page.expect_response(f"**/v1/topics?pack={pack}"):
            page.get_by_role("combobox", name="Pack").select_option(pack)
    page.get_by_role("combobox", name="Topics").select_option("")
    page.get_by_label("Add a topic").fill(names)
    page.keyboard.press("Enter")


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def drop(page, name, content):
    files = page.evaluate_handle(
        """([name, content]) => {
            const files = new DataTransfer();
            files.items.add(new File([content], name));
            return files;
        }""",
        [name, content],
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": files})


def pick(page, name, content):
    expect(page.locator("#drop")).to_be_visible()
    page.set_input_files("#file", {"name": name, "mimeType": "", "buffer": content.encode()})


def download(page, format):
    with page.expect_download() as started:
        page.get_by_role("button", name=format, exact=True).click()
    return started.value.suggested_filename, started.value.path().read_text().splitlines()


def classify(page, text):
    page.get_by_role("textbox", name="Text").fill(text)
    page.get_by_role("button", name="Find topics").click()
