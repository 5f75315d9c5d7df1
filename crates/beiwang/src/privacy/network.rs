//! IP addresses that lead to someone from anywhere on the internet.

use std::net::IpAddr;

use super::Find;
use super::detector::Detector;
use crate::PiiKind;

const LONGEST: usize = 39;
/// 8.8.8.8 is everyone's, and 1.2.10.4 is a version.
const SHORTEST: usize = 10;

impl Detector<'_> {
    /// The public address that starts at `at`. A port after it stays.
    pub(super) fn ip_address(&self, at: usize) -> Option<Find> {
        (self.text.char_at(at).is_ascii_digit() && self.text.char_before(at) != '.').then_some(())?;
        let rest = &self.text.chars()[at..];
        [|c: &&char| c.is_ascii_digit() || **c == '.', |c: &&char| c.is_ascii_hexdigit() || **c == ':']
            .into_iter()
            .find_map(|is_part: fn(&&char) -> bool| {
                let len = rest.iter().take(LONGEST).take_while(is_part).count();
                let range = at..self.skip_back(at + len, 1, |c| c == '.');
                (range.len() >= SHORTEST && is_public(self.text.folded(range.clone()).parse().ok()?)).then_some(range)
            })
            .filter(|_| self.label(at, self.is.version_label).is_none())
            .map(|range| Find { range, kind: PiiKind::Digits })
    }
}

fn is_public(address: IpAddr) -> bool {
    match address {
        // From 224 on they are multicast, reserved or masks.
        IpAddr::V4(it) => !(it.is_private() || it.is_loopback() || it.is_link_local()) && it.octets()[0] < 224,
        // Global unicast is 2000::/3.
        IpAddr::V6(it) => it.segments()[0] >> 13 == 1,
    }
}
