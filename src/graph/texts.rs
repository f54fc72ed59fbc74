//! Many short texts in one allocation.

use std::hash::BuildHasher;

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

/// A short name itself, or the hash of a longer one, and then its length.
///
/// Most lookups thus read no text, which in a large graph would be two more cache misses.
type Tag = [u8; 8];

const LONGEST_IN_TAG: usize = size_of::<Tag>() - 1;

/// Texts that all differ, and can be looked up.
#[derive(Clone, Debug, Default)]
pub(super) struct Names {
    texts: Texts,
    numbers: HashTable<(Tag, u32)>,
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
        self.find_tagged(name, self.tag(name))
    }

    /// The number of `name`, which is added if it is new.
    #[inline]
    pub fn intern(&mut self, name: &str) -> u32 {
        let tag = self.tag(name);
        self.find_tagged(name, tag).unwrap_or_else(|| {
            let hash = |&(tag, _): &(Tag, u32)| self.hasher.hash_one(u64::from_le_bytes(tag));
            let entry = (tag, self.texts.push(name));
            self.numbers.insert_unique(hash(&entry), entry, hash).get().1
        })
    }

    #[inline]
    fn find_tagged(&self, name: &str, tag: Tag) -> Option<u32> {
        let is_it =
            |&(other, number): &(Tag, u32)| other == tag && (name.len() <= LONGEST_IN_TAG || self.get(number) == name);
        self.numbers.find(self.hasher.hash_one(u64::from_le_bytes(tag)), is_it).map(|&(_, number)| number)
    }

    #[inline]
    fn tag(&self, name: &str) -> Tag {
        let content = match name.len() {
            ..=LONGEST_IN_TAG => name.bytes().fold(0, |content, byte| content << 8 | u64::from(byte)),
            _ => self.hasher.hash_one(name),
        };
        (content << 8 | name.len().min(u8::MAX.into()) as u64).to_le_bytes()
    }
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
