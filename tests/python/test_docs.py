"""Every example in the manual works. A fragment that cannot run is fenced as `py` or `text`."""

import re
import subprocess
import sys
import textwrap

import pytest

import beiwang
from built import DEBUG, ROOT

PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])


def blocks(page, language):
    """Each block of the language, with the number of its first line."""
    text = page.read_text("utf-8")
    for fence in re.finditer(rf"^( *)```{language}\n(.*?)^\1```", text, re.M | re.S):
        yield text.count("\n", 0, fence.start(2)) + 1, textwrap.dedent(fence[2])


def examples(language):
    return [pytest.param(code, id=f"{page.name}:{line}") for page in PAGES for line, code in blocks(page, language)]


@pytest.mark.parametrize("page", [page for page in PAGES if any(blocks(page, "python"))], ids=lambda page: page.name)
def test_python(page, tmp_path):
    # One program a page, each line where it stands there, so that a traceback points into the page.
    program = ""
    for line, code in blocks(page, "python"):
        program += "\n" * (line - 1 - program.count("\n")) + code
    script = tmp_path / f"{page.name}.py"
    script.write_text(program, "utf-8")
    subprocess.run([sys.executable, script], cwd=tmp_path, check=True)


@pytest.mark.parametrize("code", [e for e in examples("toml") if not e.values[0].startswith("[dependencies]")])
def test_toml_is_settings_or_a_pack(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "example.toml"
    path.write_text(code, "utf-8")
    try:
        # The packs and the store that the settings name are the reader's own.
        beiwang.Memory(path, packs=[], store="memory")
    except beiwang.SettingsError:
        subprocess.run([DEBUG / "beiwang", "lexicon", "check", path], check=True)


@pytest.mark.parametrize("code", examples("rust"))
def test_rust(code, tmp_path):
    page = tmp_path / "example.md"
    if "fn main" not in code:
        code += "Ok::<(), Box<dyn std::error::Error>>(())\n"
    page.write_text(f"```rust\n{code}```\n", "utf-8")
    crates = ["-L", DEBUG / "deps", "--extern", f"beiwang={DEBUG / 'libbeiwang.rlib'}"]
    subprocess.run(["rustdoc", "--test", "--edition", "2024", *crates, page], cwd=tmp_path, check=True)


@pytest.mark.parametrize("code", examples("c"))
def test_c(code, tmp_path):
    (tmp_path / "example.c").write_text(code, "utf-8")
    library = [f"-I{ROOT / 'include'}", f"-L{DEBUG}", f"-Wl,-rpath,{DEBUG}", "-lbeiwang"]
    subprocess.run(["cc", "-std=c99", "-Wall", "-Werror", "example.c", *library], cwd=tmp_path, check=True)
    subprocess.run([tmp_path / "a.out"], cwd=tmp_path, check=True)
