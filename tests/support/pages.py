"""Steps that the tests of the web page share."""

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
