"""What several browser tests do on the page."""


def heading(page):
    return page.locator("h1")


def download(page, what):
    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as saved:
        page.get_by_role("button", name=what).click()
    return saved.value.path()


def click(page, name):
    """The dialog's button, if one is open."""
    page.get_by_role("button", name=name, exact=True).last.click()
