"""Where a store is, on a disk or on S3, and where things are inside it."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

import pyarrow as pa
from pyarrow import fs

FORMAT_VERSION = 1


class StoreError(ValueError):
    """A store or a sweep that cannot be opened. The message says what would work."""


@dataclass(frozen=True)
class Location:
    """A file or folder. Unlike a `Path`, it may be on S3."""

    filesystem: Any
    path: str
    scheme: str = ""
    query: str = ""
    """S3 options, such as `?endpoint_override=...`."""

    @classmethod
    def parse(cls, address: str | Path) -> Self:
        if "://" not in str(address):
            return cls(fs.LocalFileSystem(), Path(address).expanduser().resolve().as_posix())
        # As in AWS's own tools, the path is taken as it is written.
        scheme, _, rest = str(address).partition("://")
        path, _, query = rest.partition("?")
        if scheme != "s3":
            raise StoreError(f"store: {scheme}:// is not supported; give a folder or s3://")
        if re.search(r"@|(?:^|[?&])\w*(?:key|token|secret)\w*=", rest):
            raise StoreError(
                "store: the address holds credentials, which would be saved with the results; "
                "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY instead"
            )
        if not re.fullmatch(r"[\w.-]+(/[^/]+)*/*", path):
            raise StoreError(f"store={address}: write s3://BUCKET/FOLDER")
        # Opened late, a small file takes one request, and a kill leaves no half-done upload.
        options = "&".join(filter(None, ["allow_delayed_open=true", query]))
        try:
            filesystem, _ = fs.FileSystem.from_uri(f"s3://{quote(path)}?{options}")
        except (OSError, pa.ArrowInvalid) as error:
            raise StoreError(f"store={address}: {error}") from error
        return cls(filesystem, path.rstrip("/"), "s3://", query and f"?{query}")

    def __truediv__(self, name: str) -> Self:
        return type(self)(self.filesystem, f"{self.path}/{name}", self.scheme, self.query)

    def __str__(self) -> str:
        return f"{self.scheme}{self.path}{self.query}"

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def parent(self) -> Self:
        return replace(self, path=self.path.rpartition("/")[0] or "/")

    @property
    def is_local(self) -> bool:
        return not self.scheme

    def exists(self) -> bool:
        return self.filesystem.get_file_info(self.path).type != fs.FileType.NotFound

    def is_folder(self) -> bool:
        return self.filesystem.get_file_info(self.path).type == fs.FileType.Directory

    def read(self) -> bytes:
        with self.filesystem.open_input_file(self.path) as file:
            return file.read()

    def names(self) -> list[str]:
        """What this folder holds, without the hidden files of unfinished writes."""
        found = self.filesystem.get_file_info(fs.FileSelector(self.path, allow_not_found=True))
        return sorted(entry.base_name for entry in found if not entry.base_name.startswith("."))
