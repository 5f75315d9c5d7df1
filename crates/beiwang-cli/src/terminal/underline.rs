//! A message with its spans shown: underlined and labelled, or just coloured.

use std::io;
use std::ops::Range;

use anstyle::Style;
use beiwang::Analysis;

use super::{BOLD, PLAIN, Part, Screen, colour, width};
use crate::review::{Layer, Mark, marks};

const INDENT: &str = "  ";
/// Leaves room for a label after an underline that runs to the end of a row.
const LABEL_COLUMNS: usize = 16;
/// In a file too a long message is cut into rows, to keep each underline near its words.
const MAX_COLUMNS: usize = 160;

impl Screen {
    /// Writes the redacted message after `head`, coloured by what was read from it.
    pub fn message(&mut self, head: &[Part], analysis: &Analysis) -> io::Result<()> {
        let cells = cells(&analysis.redacted, &marks(analysis));
        let runs = runs(&cells);
        self.hang(head, &parts(&runs))
    }

    /// Writes the redacted message, and beneath it a labelled line for each span.
    pub fn underlined(&mut self, analysis: &Analysis) -> io::Result<()> {
        let mut marks = marks(analysis);
        let cells = cells(&analysis.redacted, &marks);
        let mut edges = vec![0];
        for (c, _) in &cells {
            edges.push(edges[edges.len() - 1] + width(c.encode_utf8(&mut [0; 4])));
        }
        marks.sort_by_key(|mark| mark.chars.start);
        let (mut waiting, mut open) = (marks.iter().peekable(), Vec::new());
        let mut start = 0;
        while start < cells.len() {
            let limit = edges[start] + self.columns.min(MAX_COLUMNS) - LABEL_COLUMNS;
            let row = start..edges.partition_point(|&edge| edge <= limit) - 1;
            open.extend(std::iter::from_fn(|| waiting.next_if(|mark| mark.chars.start < row.end)));
            open.sort_by_key(|mark: &&Mark| (mark.layer.max(Layer::Entity), mark.chars.start));
            self.line(&[&[(PLAIN, INDENT)], &parts(&runs(&cells[row.clone()]))[..]].concat())?;
            for lane in lanes(&open, &row, &edges) {
                self.line(&[&[(PLAIN, INDENT)], &parts(&lane.strokes)[..]].concat())?;
            }
            open.retain(|mark| mark.chars.end > row.end);
            start = row.end;
        }
        Ok(())
    }
}

/// Each character with its style. An entity's or an identifier's shows through a fact's.
fn cells(text: &str, marks: &[Mark]) -> Vec<(char, Style)> {
    let mut cells: Vec<_> = text.chars().map(|c| (c, BOLD)).collect();
    for mark in marks.iter().rev() {
        cells[mark.chars.clone()].iter_mut().for_each(|(_, style)| *style = colour(mark.layer).bold());
    }
    cells
}

fn runs(cells: &[(char, Style)]) -> Vec<(Style, String)> {
    let runs = cells.chunk_by(|(_, left), (_, right)| left == right);
    runs.map(|run| (run[0].1, run.iter().map(|(c, _)| c).collect())).collect()
}

fn parts(runs: &[(Style, String)]) -> Vec<Part<'_>> {
    runs.iter().map(|(style, text)| (*style, text.as_str())).collect()
}

#[derive(Default)]
struct Lane {
    strokes: Vec<(Style, String)>,
    columns: usize,
}

/// Puts each underline on the first line that has room. `edges` holds the column of each character.
fn lanes(marks: &[&Mark], row: &Range<usize>, edges: &[usize]) -> Vec<Lane> {
    let column = |at: usize| edges[at.clamp(row.start, row.end)] - edges[row.start];
    let mut lanes: Vec<Lane> = Vec::new();
    for mark in marks {
        let (from, to) = (column(mark.chars.start), column(mark.chars.end));
        let index = lanes.iter().position(|lane| lane.columns < from).unwrap_or_else(|| {
            lanes.push(Lane::default());
            lanes.len() - 1
        });
        let lane = &mut lanes[index];
        let stroke = format!("{}{} {}", " ".repeat(from - lane.columns), pen(mark.layer).repeat(to - from), mark.label);
        lane.columns += stroke.len();
        lane.strokes.push((colour(mark.layer), stroke));
    }
    lanes
}

/// ASCII, because Chinese terminals may draw box characters twice as wide as others do.
fn pen(layer: Layer) -> &'static str {
    match layer {
        Layer::Dropped => "x",
        Layer::Entity | Layer::Topic => "^",
        Layer::Fact | Layer::Note => "=",
        Layer::Instruction | Layer::Forget => "~",
    }
}
