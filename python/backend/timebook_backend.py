"""Packs the package for pip (PEP 517). With setuptools, pip could not build it offline."""

import base64
import hashlib
import io
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

from timebook_compiler import compile_extension

VERSION = "0.2.0"
RELEASE = f"timebook-{VERSION}"
METADATA = f"""\
Metadata-Version: 2.2
Name: timebook
Version: {VERSION}
Summary: Timing accounts for MPI simulation codes
Requires-Python: >=3.10
""".encode()


def _sources(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.is_file())


def _record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    files = {f"timebook/{path.name}": path.read_bytes() for path in _sources(Path("src/timebook"))}
    with tempfile.TemporaryDirectory() as scratch:
        extension = Path(scratch, "_core.abi3.so")
        compile_extension(sorted(Path("extension").glob("*.c")), extension)
        files[f"timebook/{extension.name}"] = extension.read_bytes()

    tag = "cp310-abi3-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")
    info = f"{RELEASE}.dist-info"
    files[f"{info}/METADATA"] = METADATA
    files[f"{info}/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: timebook\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    )
    record = "".join(_record_line(name, content) for name, content in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()

    path = Path(wheel_directory, f"{RELEASE}-{tag}.whl")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as wheel:
        for name, content in files.items():
            wheel.writestr(name, content)
    return path.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    path = Path(sdist_directory, f"{RELEASE}.tar.gz")
    with tarfile.open(path, "w:gz") as archive:
        archive.add("pyproject.toml", f"{RELEASE}/pyproject.toml")
        for folder in ("backend", "extension", "src/timebook"):
            for source in _sources(Path(folder)):
                archive.add(source, f"{RELEASE}/{source}")
        entry = tarfile.TarInfo(f"{RELEASE}/PKG-INFO")
        entry.size = len(METADATA)
        archive.addfile(entry, io.BytesIO(METADATA))
    return path.name
