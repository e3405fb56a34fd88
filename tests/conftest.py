import os
import shutil
import socket
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def lacking(what):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(what)


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium. It ends with the module, as Playwright holds this thread's event loop."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        program = shutil.which("chromium") or playwright.chromium.executable_path
        if not Path(program).exists():
            lacking("there is no Chromium: `make test` installs one")
        yield playwright.chromium.launch(
            executable_path=program, args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture
def page(browser):
    """A Playwright page in a new profile, as large as a laptop's screen."""
    with browser.new_context(viewport={"width": 1440, "height": 900}) as profile:
        profile.set_default_timeout(90_000)
        yield profile.new_page()


@pytest.fixture(scope="session")
def postgres():
    """A PostgreSQL server on loopback. Call this with a name to get a new database's address."""
    import psycopg

    elsewhere = [*Path("/usr/lib/postgresql").glob("*/bin"), Path(sys.prefix, "postgres/bin")]
    initdb = shutil.which("initdb", path=os.pathsep.join(map(str, os.get_exec_path() + elsewhere)))
    if initdb is None:
        lacking("there is no PostgreSQL: `make test` installs one as root, or with micromamba")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = f"postgresql://tests@127.0.0.1:{port}"

    def database(name):
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    with tempfile.TemporaryDirectory(prefix="postgres-") as folder:
        owner = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
        if owner:
            shutil.chown(folder, owner)
        run = partial(subprocess.run, cwd=folder, user=owner, check=True)
        options = ["--username=tests", "--auth=trust", "--encoding=UTF8", "--no-locale"]
        run([initdb, *options, "--no-sync", "data"])
        control = [Path(initdb).resolve().with_name("pg_ctl"), "--pgdata=data", "--log=log"]
        run([*control, f"--options=-h 127.0.0.1 -p {port} -k '' -F", "start"])
        yield database
        run([*control, "--mode=immediate", "stop"])
