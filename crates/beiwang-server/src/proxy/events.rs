//! Server-sent events, from bytes that are cut anywhere.

#[derive(Default)]
pub struct Events {
    line: Vec<u8>,
    data: Vec<u8>,
    follows_return: bool,
}

impl Events {
    /// Calls `each` with the data of every event that these bytes complete.
    pub fn feed(&mut self, bytes: &[u8], mut each: impl FnMut(&[u8])) {
        for piece in bytes.split_inclusive(|byte| matches!(byte, b'\r' | b'\n')) {
            let follows_return = std::mem::replace(&mut self.follows_return, piece.ends_with(b"\r"));
            match piece {
                b"\n" if follows_return => {}
                [text @ .., b'\r' | b'\n'] => {
                    self.line.extend_from_slice(text);
                    self.end_line(&mut each);
                }
                text => self.line.extend_from_slice(text),
            }
        }
    }

    /// Some providers leave out the blank line after their last event.
    pub fn end(&mut self, each: impl FnMut(&[u8])) {
        self.feed(b"\n\n", each);
    }

    pub fn held_bytes(&self) -> usize {
        self.line.len() + self.data.len()
    }

    fn end_line(&mut self, each: &mut impl FnMut(&[u8])) {
        let line = self.line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.line);
        if let Some(data) = line.strip_prefix(b"data:") {
            self.data.extend_from_slice(data);
            self.data.push(b'\n');
        } else if line.is_empty() && !self.data.is_empty() {
            each(self.data.trim_ascii());
            self.data.clear();
        }
        self.line.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_gives_the_same_events_wherever_it_is_cut() {
        for newline in ["\n", "\r\n", "\r"] {
            let stream = "\u{feff}data: 花生\n\n: ping\n\nevent: x\ndata:过\ndata:敏\nid: 1\n\ndata: [DONE]"
                .replace('\n', newline);
            for size in 1..=stream.len() {
                let (mut events, mut seen) = (Events::default(), Vec::new());
                let mut note = |data: &[u8]| seen.push(str::from_utf8(data).unwrap().to_owned());
                stream.as_bytes().chunks(size).for_each(|bytes| events.feed(bytes, &mut note));
                events.end(note);
                assert_eq!(seen, ["花生", "过\n敏", "[DONE]"], "{newline:?} by {size}");
            }
        }
    }
}
