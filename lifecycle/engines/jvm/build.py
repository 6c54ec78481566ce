"""Builds a framework's harness with Maven, once, into the user's cache folder."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import deque
from functools import cache
from pathlib import Path

from lifecycle.core.errors import InputError
from lifecycle.lab.schema import Framework

_HERE = Path(__file__).parent
_INSTALL = (
    "The real jars need a JDK (17 or later) and Maven, and {missing}. Install both: "
    "`apt install default-jdk-headless maven`, `brew install openjdk maven` or `scoop install openjdk maven`."
)


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("LIFECYCLE_CACHE") or user_cache_path("lifecycle-lab")).absolute()


def tool(name: str) -> str:
    """A program from JAVA_HOME, which Maven also prefers, or else from the PATH."""
    home = os.environ.get("JAVA_HOME")
    if found := (home and shutil.which(name, path=Path(home, "bin"))) or shutil.which(name):
        return found
    raise InputError(_INSTALL.format(missing=f"`{name}` was not found"))


def sources(framework: Framework) -> list[Path]:
    folders = [_HERE / "shared", _HERE / framework]
    if framework == "spring-ai":
        folders.append(_HERE.parent.parent / "dropins")
    return [file for folder in folders for file in sorted(folder.rglob("*.java"))]


@cache
def versions(framework: Framework) -> str:
    """The versions of the framework's jars, as its pom names them."""
    pom = (_HERE / framework / "pom.xml").read_text("utf-8")
    found = re.findall(
        rf"<{framework}[\w.-]*\.version>([^<]+)<|starter-parent</artifactId>\s*<version>([^<]+)", pom
    )
    return " ".join(f"{framework}-{own}" if own else f"boot-{boot}" for own, boot in found)


def built(framework: Framework) -> Path:
    """The folder with `classes` and `dependency`. It appears whole, or not at all."""
    pom, files = _HERE / framework / "pom.xml", sources(framework)
    digest = hashlib.sha256(b"\0".join(file.read_bytes() for file in (pom, *files))).hexdigest()[:16]
    folder = cache_folder() / f"{framework}-{digest}"
    if folder.is_dir():
        return folder
    from filelock import FileLock

    tool("javac")
    maven = tool("mvn")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with (
            FileLock(folder.parent / "build.lock"),
            tempfile.TemporaryDirectory(dir=folder.parent) as scratch,
        ):
            if not folder.is_dir():
                shutil.copy(pom, scratch)
                for file in files:
                    target = Path(scratch, "src/main/java", file.parent.name)
                    target.mkdir(parents=True, exist_ok=True)
                    shutil.copy(file, target)
                _maven(maven, framework, Path(scratch))
                Path(scratch, "target").rename(folder)
    except OSError as error:
        raise InputError(
            f"Cannot build in {folder.parent}: {error}. Set LIFECYCLE_CACHE to another folder."
        ) from None
    return folder


def _maven(maven: str, framework: Framework, project: Path) -> None:
    from rich.console import Console

    title = f"Building the {framework} harness with Maven. This happens once"
    print(f"{title}.", file=sys.stderr)
    command = [maven, "--batch-mode", "compiler:compile", "dependency:copy-dependencies"]
    lines: deque[str] = deque(maxlen=200)
    downloads = 0
    with (
        Console(stderr=True).status("Starting Maven") as status,
        subprocess.Popen(
            command,
            cwd=project,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        ) as process,
    ):
        try:
            for line in process.stdout or ():
                lines.append(line.rstrip())
                downloads += "Downloaded from" in line
                status.update(f"{downloads} files downloaded")
        except BaseException:
            process.kill()
            raise
    if process.returncode:
        if any("release version 17" in line or "invalid flag: --release" in line for line in lines):
            raise InputError(_INSTALL.format(missing="Maven uses an older JDK"))
        errors = [line for line in lines if line.startswith(("[ERROR]", "[FATAL]", "[WARNING]"))] or list(
            lines
        )
        raise InputError("\n".join([f"Maven could not build the {framework} harness:", *errors[:15]]))


def classpath(folder: Path, own: str | None, scratch: Path) -> str:
    """The harness, its jars, then the user's entries. Entries that are `.java` files are compiled."""
    entries = [str(folder / "classes"), str(folder / "dependency" / "*")]
    given = [entry for entry in (own or "").split(os.pathsep) if entry]
    for entry in given:
        if not Path(entry.removesuffix("*") or ".").exists():
            raise InputError(f"--classpath: {entry} does not exist. Separate entries with {os.pathsep}")
    java = [entry for entry in given if entry.endswith(".java")]
    path = os.pathsep.join([*entries, str(scratch), *(entry for entry in given if entry not in java)])
    if java:
        command = [tool("javac"), "-encoding", "UTF-8", "-proc:none", "-cp", path, "-d", str(scratch), *java]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise InputError(f"--classpath: the sources do not compile:\n{done.stderr.strip()}")
    return path
