"""Finding and running the examples in a page of the manual."""

import json
import os
import re
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path

BLOCK = re.compile(r"^( *)```(\w*)[^\n]*\n(.*?)^\1```", re.MULTILINE | re.DOTALL)


def steps(page):
    text = page.read_text("utf-8")
    for block in BLOCK.finditer(text):
        language, code = block[2], textwrap.dedent(block[3])
        if named := re.match(r"# ([\w-]+\.\w+)\n", code):
            yield "file", named[1], code
        elif block[0].lstrip().startswith("```text output"):
            yield "output", str(page), code
        elif language == "python":
            # Padded, so that a traceback gives the line of the page.
            yield "python", str(page), "\n" * text.count("\n", 0, block.start(3)) + code
        elif language in ("bash", "sh", "shell", "console", ""):
            for command in re.findall(r"^(?:\$ )?(?:\w+=\S+ )*assortlab (.*)", code.replace("\\\n", " "), re.MULTILINE):
                yield "command", command, shlex.split(re.split(r" [|>&]", command)[0], comments=True)


def anchors(page):
    """The names that GitHub gives to a page's headings."""
    titles = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def follow(page, folder):
    """Run a page's examples in order, in a process of their own and offline."""
    environment = {name: value for name, value in os.environ.items() if name != "ASSORTLAB_DATA"}
    runner = [sys.executable, Path(__file__).with_name("reader.py")]
    done = subprocess.run(
        runner, input=json.dumps(list(steps(page))).encode(), cwd=folder, env=environment, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode(errors="replace")
