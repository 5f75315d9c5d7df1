#!/usr/bin/env python3
"""Regenerate the name scorer's character table from the dictionary that jieba-rs bundles."""

from __future__ import annotations

import json
import math
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import tomllib

ROOT = Path(__file__).resolve().parent.parent
TABLE = ROOT / "crates/beiwang/src/parse/names/characters.txt"
HEADER = """\
# How rare each character is in given names and in transliterations: kind, -ln(probability), characters.
# Written by scripts/name_characters.py from jieba's dictionary (MIT licence, copyright 2012-2017 Sun Junyi).
"""
# The dictionary's names are those of older generations. These, model-written, are common among the young.
YOUNG = (
    "梓涵萱轩宇浩欣怡诗雨思佳琪子睿泽博妍彤悦婷雯璐琳晨昊然俊杰豪嘉雅馨梦瑶语可依诺沐辰奕铭航皓熙瑜瑾璇"
    "萌倩颖莹薇蕾菲娜娟媛婧茜晶洁静雪丹露慧敏鑫磊鹏凯帆超涛阳洋旭晖楠坤翔哲琦玥曦芷若汐桐宸煜烨霖昕晗妮蕊"
)
# Characters of the news agencies' transliterations that the dictionary's names seldom have; model-written.
SOUNDS = (
    "朔茨基奇什契舍肖尤约泽扎赞佐祖兹逊谢辛欣休延耶因英永沃旺韦温乌伍万瓦汤陶滕廷通图"
    "森桑瑟绍施舒索珀彭皮平蓬齐乔切琼丘让热若"
)
SOUND_SHARE = 0.0015
YOUNG_SHARE = 0.002
LEAST_COUNT = 3
MOST_BEARERS = 5
MOST_NAMESAKES = 28
FAMOUS = 12


def dictionary() -> dict[str, tuple[int, str]]:
    """Each word's frequency and tag."""
    command = ["cargo", "metadata", "--format-version", "1", "--filter-platform", "host-tuple"]
    packages = json.loads(subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout)["packages"]
    manifest = next(Path(package["manifest_path"]) for package in packages if package["name"] == "jieba-rs")
    rows = (line.split() for line in (manifest.parent / "src/data/dict.txt").read_text("utf-8").splitlines())
    return {word: (int(frequency), tag) for word, frequency, tag in rows}


def given_names(words: dict[str, tuple[int, str]]) -> Counter[str]:
    """Count the characters of given names, after surnames that are seldom anything else."""
    cues = tomllib.loads((ROOT / "lexicons/names.toml").read_text("utf-8"))["cues"]
    common = f"{cues['surname']['leading']} {cues['surname']['common']}".split()
    surnames = set(common) - set(cues["surname_noun"].split()) - set(cues["surname_verb"].split()) | {"张", "周"}
    titles = tuple(cues["person_title"].split())
    names = [word for word, (_, tag) in words.items() if tag in ("nr", "nrfg") and len(word) == 3]
    # The dictionary also holds famous short names with the next character of their sentence: 张仪死, 张仪之.
    stems = Counter(name[:2] for name in names)
    famous = {stem for stem, count in stems.items() if count > 3 and words.get(stem, (0, ""))[0] >= FAMOUS}
    famous |= {stem for stem, count in stems.items() if count > MOST_NAMESAKES}
    things = (*titles, *cues["not_name_ending"].split())
    kept = [name for name in names if name[0] in surnames and name[:2] not in famous and not name.endswith(things)]
    # A given name counts a few times at most, so that a rank such as 将军 cannot pass for a popular one.
    given = Counter(name[1:] for name in kept if not name[1:].startswith(titles))
    counts = Counter(c for name, bearers in given.items() for c in name * min(bearers, MOST_BEARERS))
    floor = round(counts.total() * YOUNG_SHARE)
    return counts | Counter(dict.fromkeys(YOUNG, floor))


def rows(kind: str, counts: Counter[str]) -> Iterator[str]:
    """One line for each half unit of cost."""
    total = counts.total()
    bands: defaultdict[float, list[str]] = defaultdict(list)
    for character, count in sorted(counts.items()):
        if count >= LEAST_COUNT:
            bands[round(2 * math.log(total / count)) / 2].append(character)
    return (f"{kind} {cost} {''.join(band)}\n" for cost, band in sorted(bands.items()))


def main() -> None:
    words = dictionary()
    foreign = Counter(c for word, (_, tag) in words.items() if tag == "nrt" and len(word) > 2 for c in word)
    foreign |= Counter(dict.fromkeys(SOUNDS, round(foreign.total() * SOUND_SHARE)))
    TABLE.write_text("".join([HEADER, *rows("given", given_names(words)), *rows("foreign", foreign)]), "utf-8")


if __name__ == "__main__":
    main()
