"""Taking away all that a page offers, as a visitor would."""

import re
from pathlib import Path

from playwright.sync_api import Error, expect

_MENUS = "[data-testid=stMain] [data-testid=stPopoverButton]"
_BODY = "[data-testid=stPopoverBody]"
_BUTTONS = "[data-testid=stDownloadButton] button:enabled"
_GONE = 2000
"""Milliseconds after which a button counts as withdrawn."""


def saved(page, *, suffixes=None):
    """Every file on offer by its name, and each Code menu's Python as `code-N.py`. It may be called in mid-run.

    `suffixes`, such as ("csv", "svg"), spares the other formats in the menus.
    """
    files = _click_all(page, page.locator("[data-testid=stMain]"), None)
    for menu in page.locator(_MENUS).filter(has_text=re.compile("download|code"), visible=True).all():
        if not _clicked(menu):
            continue
        body = page.locator(_BODY).filter(visible=True)
        body.locator("[data-testid=stElementContainer]").first.wait_for(state="attached")
        # The browser fetches the code of a kind of element when it first meets one.
        expect(body.locator("[data-testid=stSkeleton], [data-testid=stElementContainer]:empty")).to_have_count(0)
        files |= _click_all(page, body, suffixes)
        for code in body.locator("[data-testid=stCode]").filter(has_text="import assortlab", visible=True).all():
            files[f"code-{len(files)}.py"] = code.locator("code").text_content().encode()
        page.keyboard.press("Escape")
        body.wait_for(state="hidden")
    return files


def _clicked(target):
    try:
        target.click(timeout=_GONE)
    except Error:
        assert not target.is_visible() or not target.is_enabled(), "A visible button could not be clicked."
        return False
    return True


def _click_all(page, place, suffixes):
    files = {}
    keyed = ",".join(f'[class*="st-key-"][class*="-{suffix} "] {_BUTTONS}' for suffix in suffixes or ())
    for button in place.locator(keyed or _BUTTONS).filter(visible=True).all():
        with page.expect_download() as download:
            button.click()
        files[download.value.suggested_filename] = Path(download.value.path()).read_bytes()
    return files


def assert_all_name(files, *words):
    """Each file's name, and each program's comment, holds these words, such as "karate" and "seed 1"."""
    for name, content in files.items():
        said = content.decode() if name.startswith("code-") else name
        for word in words:
            assert _slug(word) in _slug(said), f"{name} does not name {word}"


def _slug(text):
    return "-" + re.sub(r"\W+", "-", text.replace("%", "pct")).strip("-") + "-"
