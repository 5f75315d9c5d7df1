"""The labelled cases give the same JSON through Rust, Python, C and the command."""

import ctypes
import json
import runpy
import subprocess
import sys
from collections import defaultdict

import pytest

import beiwang
from beiwang._record import Field, Record
from built import DEBUG, ROOT

ACCURACY = ROOT / "tests" / "accuracy"
scorer = runpy.run_path(str(ACCURACY / "score.py"))
CASES = [
    {**case, "id": f"{path.stem}/{case['id']}"}
    for path in sorted(ACCURACY.glob("cases/*.jsonl"))
    for case in scorer["load"](path)
]


def piped(command, rows):
    lines = "".join(json.dumps(row) + "\n" for row in rows)
    output = subprocess.check_output(command, input=lines, encoding="utf-8")
    return [json.loads(line) for line in output.split("\n") if line]


def through_command(config, rows):
    return piped([DEBUG / "beiwang", "extract" if "text" in rows[0] else "replay", "--jsonl", "--config", config], rows)


def through_rust(config, rows):
    return piped([DEBUG / "examples" / "jsonl", config], rows)


def as_call(row):
    if "text" in row:
        return "analyze", row
    return "observe", {{"content": "text", "at": "now"}.get(name, name): value for name, value in row.items()}


def through_python(config, rows):
    memory = beiwang.Memory(config)
    for name, fields in map(as_call, rows):
        try:
            yield getattr(memory, name)(**fields).to_dict()
        except beiwang.ConflictError as refusal:
            yield refusal.turn.to_dict()


class Buffer(ctypes.Structure):
    _fields_ = (("data", ctypes.c_char_p), ("len", ctypes.c_size_t))


def through_c(config, rows):
    library = ctypes.CDLL(str(DEBUG / f"libbeiwang.{'dylib' if sys.platform == 'darwin' else 'so'}"))
    memory, out = ctypes.c_void_p(), Buffer()

    def sized(fields):
        data = json.dumps(fields).encode()
        return data, ctypes.c_size_t(len(data))

    assert library.beiwang_memory_new(*sized({"config": str(config)}), ctypes.byref(memory), ctypes.byref(out)) == 0
    for name, fields in map(as_call, rows):
        assert library[f"beiwang_{name}"](memory, *sized(fields), ctypes.byref(out)) == 0, out.data
        yield json.loads(out.data)
        library.beiwang_buffer_free(ctypes.byref(out))
    library.beiwang_memory_free(memory)


def assert_all_agree(config, rows):
    expected = through_rust(config, rows)
    assert len(expected) == len(rows) > 100
    for way in (through_python, through_c, through_command):
        for row, wanted, got in zip(rows, expected, way(config, rows), strict=True):
            # As text, so that 5000 and 5000.0 differ.
            assert json.dumps(got, sort_keys=True) == json.dumps(wanted, sort_keys=True), (way.__name__, row)


def test_analyses(tmp_path):
    config = tmp_path / "settings.toml"
    config.touch()
    assert_all_agree(config, [{"text": c["text"], "now": c.get("now", scorer["NOW"])} for c in CASES if "text" in c])


@pytest.mark.parametrize("arbitration", ["latest", "hybrid", "strict"])
def test_conversations(arbitration, tmp_path):
    config = tmp_path / "settings.toml"
    config.write_text(f'arbitration = "{arbitration}"\npin = ["不提供诊断结论"]\n', "utf-8")
    assert_all_agree(config, [row for case in CASES if "turns" in case for row in scorer["chat_log"](case)])


def test_the_attributes_of_results_are_their_json_fields():
    seen = defaultdict(set)

    def note(value):
        if isinstance(value, list):
            for item in value:
                note(item)
        elif isinstance(value, Record):
            seen[type(value)] |= value.to_dict().keys()
            note([getattr(value, name) for name in attributes(type(value))])

    def attributes(kind):
        return {name for name in dir(kind) if isinstance(getattr(kind, name), Field)}

    memory = beiwang.Memory(arbitration="strict")
    note(memory.analyze_batch([case["text"] for case in CASES if "text" in case]))
    memory.observe("a", "已确认您患有急性咽炎。", user="u", role="assistant")
    note(memory.observe("a", "用中文回答，我想买一台笔记本电脑", user="u"))
    note(memory.search("a", "笔记本电脑", user="u") + memory.notes(user="u"))
    note(memory.preview("a", "以后用英文回答", user="u"))
    note([*memory.summaries(user="u"), memory.resume("b", "继续聊笔记本电脑", user="u")])
    note([*memory.lint(memorandum="请回答"), memory.metrics().on])
    results = {kind for kind in vars(beiwang).values() if isinstance(kind, type) and issubclass(kind, Record)}
    assert seen == {kind: attributes(kind) for kind in results - {beiwang.Prepared, beiwang.Metrics}}
