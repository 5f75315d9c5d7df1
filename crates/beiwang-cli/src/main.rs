//! The `beiwang` command.

use std::io::{BufRead, Write};

use beiwang::{Analyzer, Settings, Time};

#[derive(serde::Deserialize)]
struct Line {
    text: String,
    now: Option<String>,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let analyzer = Analyzer::new(&Settings::default())?;
    let mut output = std::io::BufWriter::new(std::io::stdout().lock());
    for line in std::io::stdin().lock().lines() {
        let line: Line = serde_json::from_str(&line?)?;
        let now = line.now.map_or_else(|| Ok(Time::now()), |now| now.parse())?;
        serde_json::to_writer(&mut output, &analyzer.analyze(&line.text, now)?)?;
        writeln!(output)?;
    }
    Ok(output.flush()?)
}
