//! A snapshot in the Prometheus text format, version 0.0.4.

use std::fmt::{self, Formatter};

use serde::Serialize;

use super::{Counts, Metrics};

/// A counter's name, its help and its field.
type Family = (&'static str, &'static str, fn(&Counts) -> u64);

const COUNTERS: [Family; 10] = [
    ("turns_total", "Calls that brought a new user message.", |counts| counts.turns),
    ("facts_total", "Facts stored.", |counts| counts.facts),
    ("notes_total", "Sentences that gave no fact and were kept as notes.", |counts| counts.notes),
    ("instructions_total", "Instructions that came into force.", |counts| counts.instructions),
    ("conflicts_total", "Instructions that contradicted one in force.", |counts| counts.conflicts),
    ("forgets_total", "Requests to forget that were carried out.", |counts| counts.forgets),
    ("evictions_total", "Times that something was dropped to stay within a cap.", |counts| counts.evictions),
    ("degraded_turns_total", "Calls that went on without the store.", |counts| counts.degraded_turns),
    ("replies_total", "Replies observed.", |counts| counts.replies),
    ("forgetful_replies_total", "Replies that say they do not remember or know.", |counts| counts.forgetful_replies),
];

impl Metrics {
    /// The body of a `/metrics` response, whose content type is `text/plain; version=0.0.4`.
    pub fn to_prometheus(&self) -> String {
        Exposition([("on", &self.on), ("shadow", &self.shadow), ("off", &self.off)]).to_string()
    }
}

struct Exposition<'a>([(&'static str, &'a Counts); 3]);

impl fmt::Display for Exposition<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for (name, help, field) in COUNTERS {
            heading(out, name, "counter", help)?;
            for (arm, counts) in self.0 {
                writeln!(out, "beiwang_{name}{{arm=\"{arm}\"}} {}", field(counts))?;
            }
        }
        heading(out, "pii_dropped_total", "counter", "Personal identifiers dropped.")?;
        for (arm, counts) in self.0 {
            for (kind, count) in &counts.pii {
                write!(out, "beiwang_pii_dropped_total{{arm=\"{arm}\",kind=\"")?;
                kind.serialize(&mut *out)?;
                writeln!(out, "\"}} {count}")?;
            }
        }
        heading(out, "latency_seconds", "histogram", "The time that prepare and observe took.")?;
        for (arm, Counts { latency, .. }) in self.0 {
            for (bound, count) in &latency.buckets {
                writeln!(out, "beiwang_latency_seconds_bucket{{arm=\"{arm}\",le=\"{bound}\"}} {count}")?;
            }
            writeln!(out, "beiwang_latency_seconds_bucket{{arm=\"{arm}\",le=\"+Inf\"}} {}", latency.count)?;
            writeln!(out, "beiwang_latency_seconds_sum{{arm=\"{arm}\"}} {}", latency.seconds)?;
            writeln!(out, "beiwang_latency_seconds_count{{arm=\"{arm}\"}} {}", latency.count)?;
        }
        Ok(())
    }
}

fn heading(out: &mut Formatter, name: &str, kind: &str, help: &str) -> fmt::Result {
    writeln!(out, "# HELP beiwang_{name} {help}\n# TYPE beiwang_{name} {kind}")
}
