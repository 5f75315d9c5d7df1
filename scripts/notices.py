"""Gathers the licences of every crate that ships inside the command or one of the packages and libraries.

    python3 scripts/notices.py            write the notices
    python3 scripts/notices.py --check    fail if they are out of date
    python3 scripts/notices.py --npm      print those of the npm package

It copies the licence files that each crate carries, those of the C code and the data inside it included.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
# The command embeds the file, so it is in that crate.
NOTICES = ROOT / "crates/beiwang-cli/THIRD-PARTY-NOTICES.txt"
TARGETS = ["x86_64-unknown-linux-gnu", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"]
LICENCE_FILE = re.compile(r"(licen[cs]e|copyright|copying|notice|unlicense)([-_.].*)?(?<!\.rs)", re.IGNORECASE)
NOT_LINKED = {"benches", "doc", "examples", "sqlcipher", "tests"}
PREFACE = """\
beiwang's command, Python package and C library hold the software below, each part under its own licence.
They also hold SQLite and the IANA time zone database, which are in the public domain, and Rust's standard
library, which is under the MIT licence (Copyright (c) The Rust Project Contributors).
"""
NPM_PREFACE = """\
beiwang's WebAssembly module holds the software below, each part under its own licence.
It also holds the IANA time zone database, which is in the public domain, and Rust's standard
library, which is under the MIT licence (Copyright (c) The Rust Project Contributors).
"""
NATIVE_BUILD = ["-pbeiwang-py", "-pbeiwang-ffi", *(f"--target={target}" for target in TARGETS)]
NPM_BUILD = ["-pbeiwang-wasm", "--target=wasm32-unknown-unknown"]


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=ROOT, encoding="utf-8")


def linked_crates(build: list[str]) -> list[dict[str, Any]]:
    tree = cargo("tree", *build, "--edges=normal,no-proc-macro", "--prefix=none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    crates = json.loads(cargo("metadata", "--format-version=1"))["packages"]
    return [crate for crate in crates if crate["source"] and (crate["name"], f"v{crate['version']}") in linked]


def licence_texts(crate: dict[str, Any]) -> list[str]:
    folder = Path(crate["manifest_path"]).parent
    files = [file for file in sorted(folder.rglob("*")) if LICENCE_FILE.fullmatch(file.name) and file.is_file()]
    files = [file for file in files if NOT_LINKED.isdisjoint(file.relative_to(folder).parts)]
    # Where a crate offers a choice we take MIT, and zstd offers BSD beside the GPL.
    offers_mit = "MIT" in crate["license"] and "AND" not in crate["license"]
    if offers_mit and any("MIT" in file.name.upper() for file in files):
        files = [file for file in files if "APACHE" not in file.name.upper() or file.parent != folder]
    texts = [text for file in files if "GNU GENERAL PUBLIC" not in (text := file.read_text("utf-8"))]
    authors = ", ".join(name.partition(" <")[0] for name in crate["authors"]) or f"the authors of {crate['repository']}"
    return texts or [f"By {authors}. The crate has no licence file; its licence's text is elsewhere in this file."]


def notices(preface: str = PREFACE, build: list[str] = NATIVE_BUILD) -> str:
    holders, wordings = defaultdict(list), {}
    for crate in sorted(linked_crates(build), key=lambda crate: (crate["name"], crate["version"])):
        for text in licence_texts(crate):
            words = " ".join(text.split())
            wordings.setdefault(words, "\n".join(line.rstrip() for line in text.strip("\n").splitlines()))
            holders[words].append(f"- {crate['name']} v{crate['version']} ({crate['license']})")
    parts = ["\n".join(dict.fromkeys(crates)) + f"\n\n{wordings[words]}\n" for words, crates in holders.items()]
    return f"\n{'=' * 80}\n".join([preface, *parts, (ROOT / "LICENSE-JIEBA").read_text("utf-8")])


if __name__ == "__main__":
    if sys.argv[1:] == ["--npm"]:
        sys.stdout.buffer.write(notices(NPM_PREFACE, NPM_BUILD).encode())
    elif sys.argv[1:] != ["--check"]:
        NOTICES.write_text(notices(), "utf-8")
    elif NOTICES.read_text("utf-8") != notices():
        sys.exit(f"{NOTICES.name} is out of date: run python3 scripts/notices.py")
