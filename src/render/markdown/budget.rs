//! Chooses which blocks of a comment fit, and says which did not.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::prose::counted;
use crate::render::outline::Topic;

/// Kept free for the note on what was left out.
const NOTE_ROOM: usize = 700;

/// Most important first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Verdict,
    Major(Topic),
    Graph,
    Minor(Topic),
    Link,
    Diff,
}

impl Rank {
    pub fn of(topic: Topic) -> Self {
        if topic < Topic::Reads { Rank::Major(topic) } else { Rank::Minor(topic) }
    }

    fn noun(self) -> &'static str {
        match self {
            Rank::Verdict => "plan",
            Rank::Major(topic) | Rank::Minor(topic) => topic.noun(),
            Rank::Graph => "graph",
            Rank::Link => "share link",
            Rank::Diff => "diff",
        }
    }
}

#[derive(Default)]
pub struct Comment {
    blocks: Vec<Block>,
    titles: Vec<String>,
    next_title: Option<String>,
}

struct Block {
    rank: Rank,
    /// How many things it tells of.
    count: usize,
    text: String,
    title: Option<usize>,
}

impl Comment {
    /// Stands above the next run of blocks of one rank, if any of them is kept.
    pub fn title(&mut self, text: String) {
        self.next_title = Some(text);
    }

    pub fn add(&mut self, rank: Rank, count: usize, text: String) {
        let title = match self.next_title.take() {
            _ if rank == Rank::Verdict => None,
            Some(title) => {
                self.titles.push(title);
                Some(self.titles.len() - 1)
            }
            None => self.blocks.last().filter(|last| last.rank == rank).and_then(|last| last.title),
        };
        self.blocks.push(Block { rank, count, text, title });
    }

    pub fn within(self, limit: usize) -> String {
        let kept = self.choose(limit - NOTE_ROOM);
        let (mut text, mut last_title) = (String::new(), None);
        let mut dropped = BTreeMap::new();
        for (block, kept) in self.blocks.iter().zip(kept) {
            if !kept {
                *dropped.entry(block.rank).or_insert(0) += block.count;
                continue;
            }
            if let Some(title) = block.title.filter(|_| block.title != last_title) {
                text.push_str(&self.titles[title]);
            }
            last_title = block.title;
            text.push_str(&block.text);
        }
        if !dropped.is_empty() {
            let counts = dropped.iter().map(|(rank, &count)| counted(count, rank.noun()));
            text += &format!(
                "\n> Left out to fit a comment: {}. The HTML report has everything.\n",
                counts.format(", ")
            );
        }
        text.trim_start().into()
    }

    /// Once a block does not fit, nothing of a lower rank takes its room. The link is the
    /// exception: it can be longer than any comment.
    fn choose(&self, mut room: usize) -> Vec<bool> {
        let mut kept = vec![false; self.blocks.len()];
        let mut titled = vec![false; self.titles.len()];
        let mut lowest = Rank::Diff;
        for (position, block) in self.blocks.iter().enumerate().sorted_by_key(|(_, it)| it.rank) {
            let title = block.title.filter(|&title| !titled[title]);
            let size = block.text.len() + title.map_or(0, |title| self.titles[title].len());
            if block.rank <= lowest && size <= room {
                room -= size;
                kept[position] = true;
                title.into_iter().for_each(|title| titled[title] = true);
            } else if block.rank != Rank::Link {
                lowest = lowest.min(block.rank);
            }
        }
        kept
    }
}
