//! A file's outline, indexed by word. A search can hold thousands, so none keeps its text.

use std::hash::BuildHasher;
use std::path::Path;

use rustc_hash::FxBuildHasher;

use super::module::Module;
use crate::feedback::outline::Item;
use crate::text::words::{is_word, words};

/// Two words with one hash only make a search check more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Word(u32);

impl Word {
    pub fn new(word: &str) -> Self {
        Self(FxBuildHasher.hash_one(word) as u32)
    }

    /// The word where it follows a dot.
    fn member(self) -> Self {
        Self(!self.0)
    }

    /// Sorted, and each once.
    pub fn all(text: &str) -> Vec<Self> {
        let mut all: Vec<_> = words(text).map(Self::new).collect();
        all.sort_unstable();
        all.dedup();
        all.shrink_to_fit();
        all
    }
}

pub struct Digest {
    /// Without their surfaces.
    pub items: Vec<Item>,
    /// Each word of each item's surface, sorted.
    mentions: Vec<(Word, u32)>,
    own_folder_imports: Vec<usize>,
    tainted: Vec<bool>,
}

impl Digest {
    pub fn new(mut items: Vec<Item>) -> Self {
        let own_folder_imports = (0..items.len()).filter(|&index| items[index].imports_own_folder()).collect();
        let mut mentions = Vec::new();
        for (item, index) in items.iter_mut().zip(0..) {
            let surface = std::mem::take(&mut item.surface);
            let members = surface.split('.').skip(1).filter_map(|rest| rest.split(|next| !is_word(next)).next());
            let words = words(&surface).map(Word::new).chain(members.map(|name| Word::new(name).member()));
            mentions.extend(words.map(|word| (word, index)));
        }
        mentions.sort_unstable();
        mentions.dedup();
        mentions.shrink_to_fit();
        Self { tainted: vec![false; items.len()], items, mentions, own_folder_imports }
    }

    /// The items whose surface has a word.
    pub fn users(&self, word: Word) -> impl Iterator<Item = usize> {
        let from = self.mentions.partition_point(|(other, _)| *other < word);
        self.mentions[from..].iter().take_while(move |(other, _)| *other == word).map(|(_, index)| *index as usize)
    }

    /// The items that use a member of that name, or call for one.
    pub fn member_users(&self, word: Word) -> impl Iterator<Item = usize> {
        self.users(word.member()).chain(self.users(word).filter(|&index| self.items[index].is_contract))
    }

    /// The items of this `file` that may name a module.
    pub fn importers(&self, module: &Module, file: &Path) -> impl Iterator<Item = usize> {
        let is_near = module.is_near(file);
        let nameless = self.own_folder_imports.iter().copied().filter(move |_| is_near);
        module.names().flat_map(|word| self.users(word)).chain(nameless)
    }

    /// Marks these items, and those that build on them. Gives the ones that were not marked before.
    pub fn taint(&mut self, mut pending: Vec<usize>) -> Vec<usize> {
        let mut fresh = Vec::new();
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut self.tainted[index], true) {
                fresh.push(index);
                let users = self.items[index].binds.iter().flat_map(|name| self.users(Word::new(name)));
                pending.extend(users.filter(|&user| !self.tainted[user]));
            }
        }
        fresh
    }
}
