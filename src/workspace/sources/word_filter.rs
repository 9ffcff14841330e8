//! A Bloom filter of a file's words, at two bytes a distinct word.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashSet;

use crate::text::words::words;

const WORDS_A_BLOCK: usize = 4;

/// Two blocks of a filter, and four bits in each. Every file is asked, so asking must take no division and few branches.
#[derive(Clone, Copy)]
pub struct Word([Probe; 2]);

#[derive(Clone, Copy)]
struct Probe {
    /// A fraction of the filter's length, of which `u32::MAX` is the whole.
    place: u32,
    bits: u64,
}

impl Word {
    /// A name that is several words, such as `my-module`, stands for its longest.
    pub fn new(name: &str) -> Self {
        Self::whole(parts(name).max_by_key(|word| word.len()).unwrap_or_default())
    }

    fn whole(word: &str) -> Self {
        let mut hasher = DefaultHasher::new();
        word.hash(&mut hasher);
        Self([0, 1].map(|salt| {
            hasher.write_u8(salt);
            let hash = hasher.finish();
            let bits = (0..4).fold(0, |bits, turn| bits | 1 << ((hash >> (6 * turn)) % 64));
            Probe { place: (hash >> 32) as u32, bits }
        }))
    }
}

impl Probe {
    fn block(self, blocks: usize) -> usize {
        ((u64::from(self.place) * blocks as u64) >> 32) as usize
    }
}

fn parts(text: &str) -> impl Iterator<Item = &str> {
    words(text).flat_map(|word| word.split('$'))
}

pub struct WordFilter(Box<[u64]>);

impl WordFilter {
    pub fn new(text: &str) -> Self {
        let distinct: FxHashSet<&str> = parts(text).collect();
        let blocks = distinct.len() / WORDS_A_BLOCK + 2;
        let mut filter = vec![0; blocks].into_boxed_slice();
        for probe in distinct.iter().flat_map(|word| Word::whole(word).0) {
            filter[probe.block(blocks)] |= probe.bits;
        }
        Self(filter)
    }

    pub fn may_hold(&self, word: Word) -> bool {
        word.0.iter().all(|probe| self.0[probe.block(self.0.len())] & probe.bits == probe.bits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_every_word_and_few_others() {
        let text: String = (0..500).map(|number| format!("name{number}($größe{number}, my-module) ")).collect();
        let filter = WordFilter::new(&text);
        let holds = |name: &str| filter.may_hold(Word::new(name));
        assert!((0..500).all(|number| holds(&format!("name{number}")) && holds(&format!("größe{number}"))));
        assert!(holds("my-module") && holds("$größe7"));
        assert!((0..5000).filter(|number| holds(&format!("other{number}"))).count() < 25);
    }
}
