"""The Prometheus text, as Prometheus's own client library reads it."""

from prometheus_client.parser import text_string_to_metric_families

from beiwang import Memory


def families(memory):
    return {family.name: family for family in text_string_to_metric_families(memory.metrics().to_prometheus())}


def test_the_text_holds_the_snapshots_counts_by_arm():
    memory = Memory(rollout={"mode": "allow_list", "allow": ["staff"]})
    for user in ("staff", "other"):
        memory.observe("chat", "用中文回答，我的预算是5000元，电话13812345678", user=user)
        memory.observe("chat", "改用英文回答", user=user)
    memory.observe("chat", "抱歉，我不记得了", user="other", role="assistant")

    counted = {
        (name, *sample.labels.values()): sample.value
        for name, family in families(memory).items()
        if family.type == "counter"
        for sample in family.samples
        if sample.value
    }
    assert counted == {
        ("beiwang_turns", "on"): 2,
        ("beiwang_turns", "off"): 2,
        ("beiwang_facts", "on"): 1,
        ("beiwang_instructions", "on"): 2,
        ("beiwang_conflicts", "on"): 1,
        ("beiwang_pii_dropped", "on", "phone"): 1,
        ("beiwang_replies", "off"): 1,
        ("beiwang_forgetful_replies", "off"): 1,
    }


def test_latency_is_a_cumulative_histogram():
    memory = Memory()
    for text in ("你好", "我住在长沙", "谢谢"):
        memory.observe("chat", text)

    latency = families(memory)["beiwang_latency_seconds"]
    samples = [sample for sample in latency.samples if sample.labels["arm"] == "on"]
    buckets = [(float(sample.labels["le"]), sample.value) for sample in samples if "le" in sample.labels]
    totals = {sample.name: sample.value for sample in samples if "le" not in sample.labels}
    bounds, counts = map(list, zip(*buckets, strict=True))
    assert latency.type == "histogram"
    assert (bounds, counts) == (sorted(set(bounds)), sorted(counts))
    assert buckets[-1] == (float("inf"), 3) == (float("inf"), totals["beiwang_latency_seconds_count"])
    assert totals["beiwang_latency_seconds_sum"] > 0


def test_every_family_has_a_type_and_help_before_anything_has_happened():
    found = families(Memory()).values()
    assert len(found) == 12
    assert all(family.type in ("counter", "histogram") and family.documentation for family in found)
