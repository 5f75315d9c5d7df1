//! A test of characters, tabulated, for the loops that meet every character of a message.

/// Lets through the characters that pass a test, and all outside the basic plane.
#[derive(Debug)]
pub(crate) struct Sieve(Box<[u64; 0x10000 / 64]>);

impl Sieve {
    pub fn of(test: impl Fn(char) -> bool) -> Self {
        let mut sieve = Self(Box::new([0; _]));
        ('\0'..='\u{ffff}').filter(|&c| test(c)).for_each(|c| sieve.admit(c));
        sieve
    }

    pub fn admit(&mut self, c: char) {
        if let Some(block) = self.0.get_mut(c as usize / 64) {
            *block |= 1 << (c as u32 % 64);
        }
    }

    pub fn refuse(&mut self, c: char) {
        if let Some(block) = self.0.get_mut(c as usize / 64) {
            *block &= !(1 << (c as u32 % 64));
        }
    }

    #[inline]
    pub fn passes(&self, c: char) -> bool {
        self.0.get(c as usize / 64).is_none_or(|block| block >> (c as u32 % 64) & 1 == 1)
    }
}
