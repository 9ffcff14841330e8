//! A Bloom filter of a file's words, at two bytes a distinct word.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use rustc_hash::FxHashSet;

use crate::text::words::words;

const BITS_A_WORD: usize = 16;
const PROBES: u64 = 6;

#[derive(Clone, Copy)]
pub struct Word(u64);

impl Word {
    /// A name that is several words, such as `my-module`, stands for its longest.
    pub fn new(name: &str) -> Self {
        Self::whole(parts(name).max_by_key(|word| word.len()).unwrap_or_default())
    }

    fn whole(word: &str) -> Self {
        Self(BuildHasherDefault::<DefaultHasher>::default().hash_one(word))
    }

    fn bits(self, size: usize) -> impl Iterator<Item = usize> {
        (0..PROBES).map(move |probe| ((self.0 >> 32) + probe * (self.0 & 0xffff_ffff | 1)) as usize % size)
    }
}

fn parts(text: &str) -> impl Iterator<Item = &str> {
    words(text).flat_map(|word| word.split('$'))
}

pub struct WordFilter(Box<[u8]>);

impl WordFilter {
    pub fn new(text: &str) -> Self {
        let distinct: FxHashSet<&str> = parts(text).collect();
        let mut filter = vec![0; distinct.len() * BITS_A_WORD / 8 + 9].into_boxed_slice();
        let size = filter.len() * 8;
        distinct.iter().flat_map(|word| Word::whole(word).bits(size)).for_each(|bit| filter[bit / 8] |= 1 << (bit % 8));
        Self(filter)
    }

    pub fn may_hold(&self, word: Word) -> bool {
        word.bits(self.0.len() * 8).all(|bit| self.0[bit / 8] & (1 << (bit % 8)) != 0)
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
