"""The manual's nginx set-up, with sign-in and an upload. It needs nginx, so it runs only when this file is named."""

import re

from benchmarks.crowd import Visitor
from tests.support.dashboard import ROOT, SERVE, free_port, running, turn_to, visit, wait_idle
from tests.support.provider import provider, secrets_text, sign_in

NGINX = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server {{ listen 127.0.0.1:{port}; {location} }}
}}
"""


def test_sign_in_and_an_upload_through_nginx(page, tmp_path):
    outer = free_port()
    location = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/guide/hosting.md").read_text(), re.DOTALL)[1]
    with provider() as issuer:
        (tmp_path / "s.toml").write_text(secrets_text(issuer, f"http://127.0.0.1:{outer}/", ["ada@example.org"]))
        with running(SERVE, "--secrets", tmp_path / "s.toml") as inner:
            settings = NGINX.format(port=outer, location=location.replace("8501", str(inner.port)))
            (tmp_path / "nginx.conf").write_text(settings)
            with running(("nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"), port=outer) as proxy:
                visit(page, proxy.url("data"))
                sign_in(page, "ada@example.org")
                page.wait_for_url(proxy.url("data"))
                files = Visitor(3).files()
                # Past nginx's own limit of 1 MB.
                files["edges.csv"] += b"\n" * 2**21
                uploads = [{"name": name, "mimeType": "text/csv", "buffer": body} for name, body in files.items()]
                page.locator("input[type=file]").first.set_input_files(uploads)
                page.wait_for_url(re.compile("dataset=project"))
                wait_idle(page)
                turn_to(page, "Explore")
                assert "(yours)" in page.locator(".st-key-dataset input").input_value()
                assert page.get_by_test_id("stMetric").count()
