#!/usr/bin/env python3
"""Answer `extract --jsonl` with spaCy's zh_core_web_sm, so that score.py can score it as it does beiwang."""

import json
import sys

import spacy

KINDS = {"PERSON": "person", "ORG": "org", "GPE": "place", "LOC": "place", "FAC": "place"}
EMPTY = {"pii": [], "facts": [], "instructions": [], "topics": [], "forget": None, "intent": "statement"}

for doc in spacy.load("zh_core_web_sm").pipe(json.loads(line)["text"] for line in sys.stdin):
    entities = [
        {"kind": KINDS[entity.label_], "text": entity.text, "span": [entity.start_char, entity.end_char]}
        for entity in doc.ents
        if entity.label_ in KINDS
    ]
    print(json.dumps({**EMPTY, "redacted": doc.text, "entities": entities}))
