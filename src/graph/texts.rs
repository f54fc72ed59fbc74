//! Many short texts in one allocation.

use std::hash::BuildHasher;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

/// Texts, numbered in the order they were added.
#[derive(Clone, Debug, Default)]
pub(super) struct Texts {
    joined: String,
    ends: Vec<usize>,
}

impl Texts {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn push(&mut self, text: &str) -> u32 {
        self.joined.push_str(text);
        self.ends.push(self.joined.len());
        (self.ends.len() - 1) as u32
    }

    #[inline]
    pub fn get(&self, number: u32) -> &str {
        let start = number.checked_sub(1).map_or(0, |previous| self.ends[previous as usize]);
        &self.joined[start..self.ends[number as usize]]
    }
}

/// Texts that all differ, and can be looked up.
#[derive(Clone, Debug, Default)]
pub(super) struct Names {
    texts: Texts,
    /// Each name's number and hash. With the hash at hand, growing the table reads no text.
    numbers: HashTable<(u32, u32)>,
    hasher: DefaultHashBuilder,
}

impl Names {
    pub fn len(&self) -> usize {
        self.texts.len()
    }

    pub fn get(&self, number: u32) -> &str {
        self.texts.get(number)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len() as u32).map(|number| self.get(number))
    }

    pub fn find(&self, name: &str) -> Option<u32> {
        let hash = self.hasher.hash_one(name) as u32;
        self.numbers.find(widen(hash), |&(number, _)| self.get(number) == name).map(|&(number, _)| number)
    }

    /// The number of `name`, which is added if it is new.
    #[inline]
    pub fn intern(&mut self, name: &str) -> u32 {
        let hash = self.hasher.hash_one(name) as u32;
        let is_it = |&(number, other): &(u32, u32)| other == hash && self.texts.get(number) == name;
        match self.numbers.entry(widen(hash), is_it, |&(_, hash)| widen(hash)) {
            Entry::Occupied(known) => known.get().0,
            Entry::Vacant(place) => place.insert((self.texts.push(name), hash)).get().0,
        }
    }
}

/// The table reads both the lowest and the highest bits of a hash.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<T: AsRef<str>> FromIterator<T> for Names {
    /// Leaves out repeats.
    fn from_iter<I: IntoIterator<Item = T>>(texts: I) -> Self {
        let mut names = Names::default();
        for text in texts {
            names.intern(text.as_ref());
        }
        names
    }
}
