"""Keeping the secrets in an address out of all that is printed or saved."""

from collections.abc import Iterable, Iterator
from urllib.parse import parse_qsl, urlsplit

_ADDRESS_KEYS = ("tracking", "cluster", "store", "output")
_HARMLESS_OPTIONS = {
    *("endpoint_override", "region", "scheme", "allow_bucket_creation", "allow_bucket_deletion"),
    *("host", "port", "user", "dbname", "driver", "charset", "application_name", "unix_socket"),
    *("timeout", "connect_timeout", "sslmode", "sslrootcert", "sslcert", "ssl_ca", "encrypt"),
}
"""Drivers take passwords under many names, so any other option counts as a secret."""


def redact(address: str) -> str:
    """
    >>> redact("postgresql://me:p@ss@db/runs?sslmode=require&password=abc")
    'postgresql://***@db/runs?sslmode=require&***'
    """
    return scrub(address, [address])


def redact_command(words: Iterable[str]) -> list[str]:
    return [redact(word) if word.lstrip("+").startswith(_ADDRESS_KEYS) else word for word in words]


def scrub(text: str, addresses: Iterable[str]) -> str:
    """A text that may quote these addresses, such as a library's error, without their secrets."""
    hidden = {secret: mask for address in addresses for secret, mask in _secrets(address)}
    for secret in sorted(hidden, key=len, reverse=True):
        text = text.replace(secret, hidden[secret])
    return text


def _secrets(address: str) -> Iterator[tuple[str, str]]:
    """Each secret part of an address, with what to show in its place."""
    scheme, slashes, rest = address.partition("://")
    if not slashes:
        if ":" in (login := scheme.split("=", 1)[-1].rpartition("@")[0]):
            yield f"{login}@", "***@"
        return
    try:
        parts = urlsplit(f"//{rest}", allow_fragments=False)
    except ValueError:
        yield rest, "***"
        return
    # An unescaped password may run on into what looks like the path or the options.
    if parts.netloc and ("@" in parts.path + parts.query or ";" in parts.netloc + parts.path):
        yield rest.rstrip("/"), "***"
    if login := parts.netloc.rpartition("@")[0]:
        yield f"{login}@", "***@"
    options = parse_qsl(parts.query, keep_blank_values=True)
    for place, (name, _) in enumerate(options):
        if name.lower() not in _HARMLESS_OPTIONS:  # An unescaped & may split it: hide all the rest.
            harmless = "".join(f"{option}&" for option in parts.query.split("&")[:place])
            yield f"?{parts.query}", f"?{harmless}***"
            return
