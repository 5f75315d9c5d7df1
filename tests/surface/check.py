"""Compare the public surface with its record, one name or signature a line.

Any difference fails until --accept records it. A line that is gone may break a program: if the
manual showed it, CHANGELOG.md needs the upgrade step.
"""

import argparse
import html
import importlib
import inspect
import pkgutil
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import beiwang
from beiwang._record import Record

HERE = Path(__file__).resolve().parent
# The compiler adds marker traits of its own from release to release; users lean on these.
AUTO_TRAITS = re.compile(r" (Send|Sync) for ")


def plain(markup: str) -> str:
    text = html.unescape(re.sub(r"<[^>]*>", "", re.sub("</?div", " <div", markup)))
    return " ".join(text.split()).replace("( ", "(").replace(", )", ")").removesuffix(" ⓘ")


def rust(target: Path) -> Iterator[str]:
    """Reads rustdoc's pages, the one listing of a crate's items that stable Rust gives."""
    docs = target / "doc" / "beiwang"
    for link in re.findall(r'<li><a href="([\w/]+\.\w+\.html)"', (docs / "all.html").read_text("utf-8")):
        _, name, _ = link.split(".")
        own, _, auto = (docs / link).read_text("utf-8").partition('<h2 id="synthetic-implementations"')
        declaration = re.search(r'<pre class="rust item-decl">(.*?)</pre>', own, re.S)
        yield f"{name}: {plain(declaration[1]).partition(' {')[0]}"
        own = re.sub(r'<h2 id="deref-methods.*?(?=<h2 id="trait-impl|$)', "", own, flags=re.S)
        inherent, _, traits = own.partition('<h2 id="trait-implementations"')
        members = re.findall(r'class="code-header">(.*?)</h[34]>', inherent, re.S)
        members += re.findall(r'id="(?:structfield|variant\.\w+\.field)\..*?<code>(.*?)</code>', inherent, re.S)
        yield from (f"{name}: {plain(member)}" for member in members if not member.startswith("impl"))
        header = r'<h3 class="code-header">(.*?)</h3>'
        implementations = [plain(line) for line in re.findall(header, traits, re.S)]
        automatic = [plain(line) for line in re.findall(header, auto.partition('<h2 id="blanket')[0], re.S)]
        implementations += [line for line in automatic if AUTO_TRAITS.search(line)]
        yield from (f"{name}: {line}" for line in implementations if "Structural" not in line)


def parameters(name: str, function: object) -> Iterator[str]:
    """A line a parameter, so that a new optional one is an addition. The required ones share a line."""
    given = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    required = [p.name for p in given if p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    yield f"{'async ' * inspect.iscoroutinefunction(function)}{name}({', '.join(required)})"
    for position, parameter in enumerate(given):
        place = "keyword" if parameter.kind in (parameter.KEYWORD_ONLY, parameter.VAR_KEYWORD) else position
        yield f"{name} {place}: {parameter.replace(annotation=parameter.empty)}"


def is_public(base: type) -> bool:
    return base is not Record and base.__name__[0] != "_"


def describe(name: str, item: object) -> Iterator[str]:
    if inspect.isfunction(item) or inspect.ismethod(item):
        yield from parameters(name, item)
        return
    yield name
    if inspect.isclass(item):
        yield from (f"{name} is a {base.__name__}" for base in item.__mro__[1:-1] if is_public(base))
        ours = [base for base in item.__mro__ if base.__module__.startswith("beiwang")]
        # Only the package makes results.
        special = () if issubclass(item, Record) else ("__init__", "__call__")
        for member in {member for base in ours for member in vars(base)}:
            if member[0] != "_" or member in special:
                yield from describe(f"{name}.{member}", getattr(item, member))


def python(_: Path) -> Iterator[str]:
    names = [module.name for module in pkgutil.walk_packages(beiwang.__path__, "beiwang.") if "._" not in module.name]
    for module in [beiwang, *map(importlib.import_module, names)]:
        defined = [
            name
            for name, item in vars(module).items()
            if name[0] != "_" and getattr(item, "__module__", None) == module.__name__
        ]
        for name in getattr(module, "__all__", defined):
            yield from describe(f"{module.__name__}.{name}", getattr(module, name))


def c(_: Path) -> Iterator[str]:
    header = (HERE.parents[1] / "include" / "beiwang.h").read_text("utf-8")
    code = re.sub(r'/\*.*?\*/|^#.*?$|^extern "C" \{$|^\} *// extern "C"$', "", header, flags=re.S | re.M)
    code = " ".join(code.split())
    yield from re.findall(r"BEIWANG_\w+ = \d+", code)
    yield from re.findall(r"typedef struct (?:\w+|\{.*?\}) \w+;", code)
    yield from re.findall(r"(?:const )?\w+ \*?beiwang_\w+\(.*?\);", code)


def command(target: Path, words: tuple[str, ...] = ()) -> Iterator[str]:
    text = subprocess.check_output([target / "debug" / "beiwang", *words, "-h"], encoding="utf-8")
    name = " ".join(["beiwang", *words])
    yield name
    for short, flag, value, rest in re.findall(r"^ +(?:(-\w), )?(--[\w-]+)( <\w+>)?(.*)", text, re.M):
        yield from (f"{name} {spelling}{' VALUE' if value else ''}" for spelling in (short, flag) if spelling)
        for choices in re.findall(r"\[possible values: (.*?)\]", rest):
            yield from (f"{name} {flag} {choice}" for choice in choices.split(", "))
    for listing in re.findall(r"^Commands:\n(.*?)\n\n", text, re.M | re.S):
        for word in re.findall(r"^  (\w[\w-]*)", listing, re.M):
            if word != "help":
                yield from command(target, (*words, word))


def defaults(table: dict, prefix: str = "") -> Iterator[str]:
    for key, value in table.items():
        yield from defaults(value, f"{prefix}{key}.") if isinstance(value, dict) else [f"{prefix}{key} = {value!r}"]


def settings(_: Path) -> Iterator[str]:
    return defaults(beiwang.Memory().settings())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", type=Path, help="cargo's target directory, with the command and the docs built")
    parser.add_argument("--accept", action="store_true", help="record the surface as it is")
    args = parser.parse_args()
    failed = False
    for area in (rust, python, c, command, settings):
        record = HERE / f"{area.__name__}.txt"
        recorded, found = set(record.read_text("utf-8").splitlines()), set(area(args.target))
        for line in sorted(recorded - found):
            print(f"{record.name}: removed or changed (if the manual showed it, see to CHANGELOG.md): {line}")
        for line in sorted(found - recorded):
            print(f"{record.name}: {'recorded' if args.accept else 'new (run scripts/test accept)'}: {line}")
        if args.accept:
            record.write_text("".join(f"{line}\n" for line in sorted(found)), "utf-8")
        failed |= recorded != found and not args.accept
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
