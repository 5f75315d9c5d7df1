//! Fragments of HTML. They need [`STYLE`], and an ancestor of the class `beiwang`.

use std::fmt::{self, Display, Formatter};

use beiwang::Analysis;

use super::{Finding, Layer, Mark, findings, marks, name, printable};

/// The style sheet. It touches nothing outside the class `beiwang`.
pub const STYLE: &str = include_str!("style.css");

/// Shows a string as text, in an element or in an attribute between double quotes.
pub struct Text<'a>(pub &'a str);

impl Display for Text<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for (index, line) in self.0.split('\n').enumerate() {
            let newline = if index == 0 { "" } else { "\n" };
            write!(out, "{newline}{}", html_escape::encode_double_quoted_attribute(&printable(line)))?;
        }
        Ok(())
    }
}

/// The redacted message, with its spans highlighted.
pub struct Message<'a>(pub &'a Analysis);

impl Display for Message<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let marks = marks(self.0);
        let chars: Vec<char> = self.0.redacted.chars().collect();
        // An element for each run of characters under the same marks, since marks may cross.
        let is_inner = |mark: &Mark| matches!(mark.layer, Layer::Dropped | Layer::Entity);
        let outer = cover(chars.len(), marks.iter().filter(|mark| !is_inner(mark)));
        let inner = cover(chars.len(), marks.iter().filter(|mark| is_inner(mark)));
        let cells: Vec<_> = chars.iter().zip(outer.into_iter().zip(inner)).collect();
        out.write_str(r#"<p class="said" lang="zh">"#)?;
        for run in cells.chunk_by(|(_, left), (_, right)| left == right) {
            let (outer, inner) = run[0].1;
            for Mark { layer, label, .. } in outer.into_iter().chain(inner) {
                write!(out, r#"<mark class="{}" title="{label}">"#, layer.name())?;
            }
            Text(&run.iter().map(|(c, _)| *c).collect::<String>()).fmt(out)?;
            outer.iter().chain(&inner).try_for_each(|_| out.write_str("</mark>"))?;
        }
        out.write_str("</p>")
    }
}

/// For each character, the earliest of `marks` that covers it.
fn cover<'m>(len: usize, marks: impl Iterator<Item = &'m Mark>) -> Vec<Option<&'m Mark>> {
    let mut marks: Vec<_> = marks.collect();
    marks.sort_by_key(|mark| mark.chars.start);
    let mut cover = Vec::with_capacity(len);
    for mark in marks {
        cover.resize(cover.len().max(mark.chars.start), None);
        cover.resize(cover.len().max(mark.chars.end), Some(mark));
    }
    cover.resize(len, None);
    cover
}

/// A row of a list of the class `rows`: a coloured tag, the words, and a note on them.
pub struct Row<'a> {
    pub class: &'a str,
    pub tag: &'a str,
    pub text: &'a str,
    pub note: &'a str,
}

impl Display for Row<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let [class, tag, text, note] = [self.class, self.tag, self.text, self.note].map(Text);
        write!(out, r#"<dt class="{class}">{tag}</dt><dd><span lang="zh">{text}</span> <small>{note}</small></dd>"#)
    }
}

/// The list of all that was read from a message.
pub struct Findings<'a>(pub &'a Analysis);

impl Display for Findings<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(r#"<dl class="rows">"#)?;
        for Finding { layer, text, detail, rule } in findings(self.0) {
            let note = format!("{detail} {}", rule.map(|rule| format!("({rule})")).unwrap_or_default());
            Row { class: layer.name(), tag: layer.name(), text: &text, note: note.trim() }.fmt(out)?;
        }
        Row { class: "", tag: "intent", text: &name(self.0.intent), note: "" }.fmt(out)?;
        out.write_str("</dl>")
    }
}

/// The message with its highlights and a list of what was read, as HTML that needs nothing else.
pub fn notebook_html(analysis: &Analysis) -> String {
    // A notebook would otherwise typeset whatever a user put between dollar signs.
    let classes = "beiwang tex2jax_ignore mathjax_ignore";
    format!(r#"<div class="{classes}"><style>{STYLE}</style>{}{}</div>"#, Message(analysis), Findings(analysis))
}

#[cfg(test)]
mod tests {
    use beiwang::{Analyzer, Settings, Time};

    #[test]
    fn a_notebook_gets_highlights_and_neither_markup_nor_identifiers() {
        let analyzer = Analyzer::new(&Settings::default()).unwrap();
        let text = "<img src=x onerror=\"f()\">\u{1b}[2J 电话13812345678，预算5000元";
        let html = super::notebook_html(&analyzer.analyze(text, Time::now()).unwrap());
        assert!(html.contains(r#"<mark class="entity" title="money">5000元</mark>"#), "{html}");
        assert!(html.contains("&lt;img"), "{html}");
        assert!(!html.contains("<img") && !html.contains('\u{1b}') && !html.contains("13812345678"), "{html}");
    }
}
