//! Word classes: the names by which rules ask for vocabulary.

pub(crate) const MAX_CLASSES: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Class(pub(super) u16);

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ClassSet([u64; MAX_CLASSES / 64]);

impl ClassSet {
    pub fn insert(&mut self, class: Class) {
        self.0[usize::from(class.0) % MAX_CLASSES / 64] |= 1 << (class.0 % 64);
    }

    #[inline]
    pub fn contains(&self, class: Class) -> bool {
        self.0[usize::from(class.0) % MAX_CLASSES / 64] >> (class.0 % 64) & 1 == 1
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Class> {
        let blocks = self.0.into_iter().enumerate();
        blocks.flat_map(|(block, bits)| ones(bits).map(move |bit| Class((block * 64 + bit) as u16)))
    }

    #[inline]
    pub fn extend(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(mine, theirs)| *mine |= theirs);
    }

    /// Whether the two have a class in common.
    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |shared, (mine, theirs)| shared | mine & theirs) != 0
    }
}

/// The places of the set bits, lowest first.
#[inline]
pub(super) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

impl FromIterator<Class> for ClassSet {
    fn from_iter<I: IntoIterator<Item = Class>>(classes: I) -> Self {
        let mut set = Self::default();
        classes.into_iter().for_each(|class| set.insert(class));
        set
    }
}

/// Declares the classes that a stage needs, as a struct whose fields are looked up by name at load.
macro_rules! classes {
    ($(#[$meta:meta])* $vis:vis struct $name:ident { $($class:ident),* $(,)? }) => {
        $(#[$meta])*
        #[derive(Debug)]
        $vis struct $name {
            $(pub $class: $crate::lexicon::Class,)*
        }

        impl $name {
            pub fn load(lexicon: &$crate::lexicon::Lexicon) -> $crate::Result<Self> {
                Ok(Self { $($class: lexicon.require(stringify!($class))?,)* })
            }
        }
    };
}
pub(crate) use classes;
