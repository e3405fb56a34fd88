"""A real Ray cluster and a real S3 server, both on loopback, which a test may disturb."""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pytest
from pyarrow import fs

from perfectplay.pipeline import quiet

WEED = Path(sys.prefix, "seaweedfs/bin/weed")
TOKEN, S3_SECRET = secrets.token_hex(), secrets.token_hex()
S3_ENVIRONMENT = {
    "AWS_ACCESS_KEY_ID": "tests",
    "AWS_SECRET_ACCESS_KEY": S3_SECRET,
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
}

# The switch that keeps Ray on loopback also makes `ray start` refuse to join a cluster. Only that
# command is shown it the other way.
RAY_START = """
import sys, types
from ray.scripts import scripts
joining = vars(scripts.ray_constants) | {"ENABLE_RAY_CLUSTER": "--head" not in sys.argv}
scripts.ray_constants = types.SimpleNamespace(**joining)
scripts.main()
"""


def free_ports(count):
    with ExitStack() as stack:
        probes = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [probe.getsockname()[1] for probe in probes]


def lacking(what):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(what)


class Server:
    """A process and all that it starts."""

    def __init__(self, command, log, environment, is_ready):
        self.log = log
        with log.open("w") as output:
            self.process = psutil.Popen(
                command,
                cwd=log.parent,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            deadline = time.monotonic() + 240
            while not is_ready():
                assert self.is_running, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
        except BaseException:
            self.kill()
            raise

    @property
    def is_running(self):
        return self.process.poll() is None

    def family(self):
        return [self.process, *self.process.children(recursive=True)] if self.is_running else []

    def kill(self, first=signal.SIGKILL):
        family = self.family()
        for number in (first, signal.SIGKILL):
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    process.send_signal(number)
            self.process.wait()


class Cluster:
    """A head that takes no shards, and worker nodes of one core. None has the toy game."""

    token = TOKEN

    def __init__(self, folder, takes_jobs):
        self.folder, self.workers, self.head = folder, [], None
        self.gate, self.journal = folder / "gate", folder / "journal"
        port, dashboard, client = free_ports(3)
        self.address, self.dashboard = f"127.0.0.1:{port}", f"http://127.0.0.1:{dashboard}"
        self._head_options = [
            *("--head", "--num-cpus=0", f"--port={port}", f"--ray-client-server-port={client}"),
            *(f"--include-dashboard={takes_jobs}", f"--dashboard-port={dashboard}"),
        ]
        (folder / "ray_bootstrap_config.yaml").write_text("{}")
        self.environment = os.environ | quiet.RAY_HEAD | S3_ENVIRONMENT
        self.environment |= {
            "HOME": str(folder),
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "RAY_TMPDIR": str(folder),
            "RAY_AUTH_TOKEN": TOKEN,
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            "RAY_health_check_initial_delay_ms": "1000",
            "RAY_health_check_period_ms": "300",
            "TOY_GATE": str(self.gate),
            "TOY_JOURNAL": str(self.journal),
        }

    def start(self):
        self.head = self._node(self._head_options, {})
        self.resize(2)

    def stop(self):
        for node in filter(None, [*self.workers, self.head]):
            node.kill()

    def join(self, cores=1, **environment):
        options = [f"--address={self.address}", f"--num-cpus={cores}", f"--memory={2**31}"]
        self.workers.append(self._node(options, environment))
        return self.workers[-1]

    def resize(self, count):
        self.workers = [node for node in self.workers if node.is_running]
        while len(self.workers) > count:
            self.workers.pop().kill()
        while len(self.workers) < count:
            self.join()

    def close_gate(self):
        self.gate.mkdir()

    def open_gate(self):
        if self.gate.exists():
            self.gate.rename(self.folder / f"gate-{secrets.token_hex(4)}")

    def held(self):
        """The worker processes that wait at the gate, each with its node."""
        waiting = {int(file.name) for file in self.gate.iterdir()}
        return {
            each: node for node in self.workers for each in node.family() if each.pid in waiting
        }

    def rolls(self):
        return self.journal.read_text().splitlines()

    def ray(self, *words):
        command = [sys.executable, "-m", "ray.scripts.scripts", *words]
        return subprocess.check_output(command, env=self.environment, text=True)

    def files_holding(self, secret):
        """Among Ray's logs and all else that the cluster has written."""
        files = (file for file in self.folder.rglob("*") if file.is_file())
        return [file for file in files if secret.encode() in file.read_bytes()]

    def _node(self, options, environment):
        log = self.folder / f"node-{secrets.token_hex(4)}.log"
        command = [sys.executable, "-u", "-c", RAY_START, "start", "--block", *options]
        command += ["--num-gpus=0", f"--object-store-memory={80 * 2**20}"]
        command += ["--min-worker-port=0", "--max-worker-port=0", "--dashboard-agent-listen-port=0"]
        environment = self.environment | environment
        return Server(command, log, environment, lambda: "block forever" in log.read_text())


class S3:
    """SeaweedFS, with one bucket."""

    secret = S3_SECRET

    def __init__(self, folder):
        self.folder, self._ports = folder, free_ports(8)
        self.endpoint = f"http://127.0.0.1:{self._ports[0]}"
        keys = {"accessKey": S3_ENVIRONMENT["AWS_ACCESS_KEY_ID"], "secretKey": S3_SECRET}
        identity = {"name": "tests", "credentials": [keys], "actions": ["Admin"]}
        (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
            self.filesystem = fs.S3FileSystem(
                access_key=keys["accessKey"],
                secret_key=S3_SECRET,
                region="us-east-1",
                endpoint_override=self.endpoint,
                allow_bucket_creation=True,
                retry_strategy=fs.AwsStandardS3RetryStrategy(max_attempts=1),
            )

    def start(self):
        parts = ("s3", "master", "volume", "filer")
        names = [f"{part}.port{kind}" for part in parts for kind in ("", ".grpc")]
        command = [WEED, "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-filer", "-s3"]
        command += [f"-{name}={port}" for name, port in zip(names, self._ports, strict=True)]
        command += ["-master.telemetry=false", "-master.telemetry.url=", "-s3.port.iceberg=0"]
        command += ["-s3.config=s3.json", "-volume.max=20", "-master.volumeSizeLimitMB=64"]
        command += ["-volume.minFreeSpace=50MiB"]
        command += ["-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock"]
        environment = {"HOME": str(self.folder)}
        self.server = Server(command, self.folder / "weed.log", environment, self._can_write)

    def stop(self):
        self.server.kill()
        # With no record of past elections, the next start takes 2 s instead of 15.
        shutil.rmtree(self.folder / f"m{self._ports[2]}")
        for port in self._ports:
            for leftover in Path("/tmp").glob(f"seaweedfs-*-{port}.sock"):
                leftover.unlink()

    def new_store(self):
        return f"s3://lab/{secrets.token_hex(4)}?endpoint_override={self.endpoint}"

    def files(self, store):
        folder = fs.FileSelector(store[5:].partition("?")[0], recursive=True, allow_not_found=True)
        return sorted(each.path for each in self.filesystem.get_file_info(folder) if each.is_file)

    def read(self, path):
        with self.filesystem.open_input_file(path) as file:
            return file.read()

    def write(self, path, contents):
        with self.filesystem.open_output_stream(path) as file:
            file.write(contents)

    def _can_write(self):
        with suppress(OSError):
            self.filesystem.create_dir("lab")
            self.write("lab/ready", b"yes")
            return True
        return False


@pytest.fixture(autouse=True)
def credentials(monkeypatch):
    """Only the tests' own servers are known, whatever the developer's shell names."""
    for name in list(os.environ):
        if name.startswith(
            ("AWS_", "RAY_ADDRESS", "RAY_API_SERVER", "RAY_AUTH", "MLFLOW_TRACKING")
        ):
            monkeypatch.delenv(name)
    for name, value in (S3_ENVIRONMENT | {"RAY_AUTH_TOKEN": TOKEN}).items():
        monkeypatch.setenv(name, value)


@pytest.fixture(scope="module")
def running_cluster(request):
    folder = Path(tempfile.mkdtemp(prefix="ray", dir="/tmp"))  # A socket's path must be short.
    cluster = Cluster(folder, takes_jobs=getattr(request.module, "TAKES_JOBS", False))
    try:
        cluster.start()
        yield cluster
    finally:
        cluster.stop()
        shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def cluster(running_cluster):
    running_cluster.journal.write_text("")
    yield running_cluster
    running_cluster.open_gate()


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    if not WEED.exists():
        lacking(f"there is no S3 server at {WEED}: `make test` installs one if it finds micromamba")
    server = S3(tmp_path_factory.mktemp("s3"))
    server.start()
    yield server
    server.stop()


@pytest.fixture
def small_disk(tmp_path):
    """A disk of 1 MB: the words that run a command where it is mounted, and its path from here."""
    (folder := tmp_path / "disk").mkdir()
    mount = 'mount -t tmpfs -o size=1m small "$0" && echo mounted && read _'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, folder]
    if not shutil.which("unshare"):
        lacking("a small disk needs Linux's unshare")
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            lacking("a small disk needs user namespaces, which this system does not allow")
        enter = ["nsenter", f"--target={holder.pid}", "--user", "--mount", "--wd"]
        yield [*enter, "--preserve-credentials"], Path(f"/proc/{holder.pid}/root{folder}")
