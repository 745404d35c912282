"""A small OpenID provider on loopback, at which anyone may sign in under any address."""

import json
import secrets
import threading
import time
from contextlib import contextmanager
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

CLIENT = "assortlab"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address, issuer = urlsplit(self.path), self.server.issuer
        query = dict(parse_qsl(address.query))
        if address.path == "/.well-known/openid-configuration":
            endpoints = {"authorization_endpoint": "form", "token_endpoint": "token", "jwks_uri": "keys"}
            self.answer({"issuer": issuer} | {name: f"{issuer}/{path}" for name, path in endpoints.items()})
        elif address.path == "/keys":
            self.answer({"keys": [self.server.key.as_dict(private=False)]})
        elif address.path == "/form":
            carried = "".join(f'<input hidden name="{name}" value="{escape(value)}">' for name, value in query.items())
            fields = '<input name="email"><input name="verified" type="checkbox" checked><button>Continue</button>'
            self.answer(f'<form action="/grant">{carried}{fields}</form>', "text/html")
        elif address.path == "/grant":
            code = secrets.token_hex()
            self.server.grants[code] = query
            self.send_response(302)
            self.send_header(
                "Location", f"{query['redirect_uri']}?{urlencode({'code': code, 'state': query['state']})}"
            )
            self.end_headers()
        else:
            self.send_error(404)

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        grant, now = self.server.grants.pop(form["code"]), int(time.time())
        claims = {"iss": self.server.issuer, "aud": CLIENT, "iat": now, "exp": now + 3600, "nonce": grant["nonce"]}
        claims |= {"sub": grant["email"], "email": grant["email"], "email_verified": "verified" in grant}
        token = jwt.encode({"alg": "RS256", "kid": "key"}, claims, self.server.key)
        self.answer({"access_token": secrets.token_hex(), "token_type": "Bearer", "id_token": token})

    def answer(self, body, kind="application/json"):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def log_message(self, *_):
        pass


@contextmanager
def provider():
    """Yields the provider's address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.issuer = f"http://127.0.0.1:{server.server_port}"
        server.key, server.grants = RSAKey.generate_key(2048, {"kid": "key"}), {}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.issuer
        finally:
            server.shutdown()


def secrets_text(issuer, dashboard, allowed):
    return f"""
[auth]
redirect_uri = "{dashboard}oauth2callback"
cookie_secret = "{secrets.token_hex()}"
client_id = "{CLIENT}"
client_secret = "{secrets.token_hex()}"
server_metadata_url = "{issuer}/.well-known/openid-configuration"

[access]
allowed = {json.dumps(allowed)}
"""


def sign_in(page, address, *, verified=True):
    page.get_by_role("button", name="Sign in").click()
    page.locator("[name=email]").fill(address)
    page.locator("[name=verified]").set_checked(verified)
    page.get_by_role("button", name="Continue").click()
    page.get_by_test_id("stApp").wait_for()
