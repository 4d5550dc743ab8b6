//! Makes rules and strings from the grammars beside this file.
//!
//! A line `name:` starts a section, and each indented line has alternatives between ` ¦ `. Those
//! on the first line do not nest further. `<name>` is any alternative of that section, and `<'name>`
//! is one as a string literal, now and then with a typo. `<>` is nothing.

use std::collections::HashMap;

use fastrand::Rng;
use validation_cel::Literal;

const MAX_DEPTH: usize = 4;
const TYPOS: &str = "01afzAZ-._:/@%+*?,#[]()<>\\\"= \t\né€\u{a0}";

pub struct Generator {
    sections: HashMap<&'static str, Vec<Vec<&'static str>>>,
    random: Rng,
    pub seed: u64,
}

impl Generator {
    pub fn new() -> Self {
        let (mut sections, mut name) = (HashMap::from([("", vec![vec![""]])]), "");
        let lines = include_str!("rules.txt").lines().chain(include_str!("strings.txt").lines());
        for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
            match line.strip_prefix("  ") {
                Some(line) => sections.entry(name).or_default().push(line.split(" ¦ ").collect()),
                None => name = line.strip_suffix(':').unwrap(),
            }
        }
        let seed = std::env::var("PARITY_SEED").map_or(0, |seed| seed.parse().unwrap());
        Self { sections, random: Rng::with_seed(seed), seed }
    }

    pub fn has(&self, section: &str) -> bool {
        self.sections.contains_key(section)
    }

    /// Now and then with typos.
    pub fn string(&mut self, section: &str) -> String {
        let mut characters = Vec::from_iter(self.expand(section, 0).chars());
        while self.random.u8(..4) == 0 {
            let start = self.random.usize(..=characters.len());
            let end = characters.len().min(start + self.random.usize(..2));
            let typo =
                self.random.choice(Vec::from_iter(TYPOS.chars())).filter(|_| self.random.bool());
            characters.splice(start..end, typo);
        }
        String::from_iter(characters)
    }

    pub fn expand(&mut self, section: &str, depth: usize) -> String {
        let lines = &self.sections[section];
        let nests = self.random.usize(..MAX_DEPTH) >= depth;
        let mut rest =
            self.random.choice(if nests { lines } else { &lines[..1] }.concat()).unwrap();
        let mut text = String::new();
        while let Some((before, after)) = rest.split_once('<') {
            let hole = after.split_once('>').filter(|it| self.has(it.0.trim_start_matches('\'')));
            text += before;
            text += &hole.map_or("<".to_owned(), |(name, _)| self.fill(name, depth + 1));
            rest = hole.map_or(after, |(_, after)| after);
        }
        text + rest
    }

    /// A value is now and then of another type, or of one that the checker cannot see.
    fn fill(&mut self, name: &str, depth: usize) -> String {
        let is_value = self.sections["any"].concat().contains(&format!("<{name}>").as_str());
        match (name.strip_prefix('\''), self.random.u8(..40)) {
            (Some(name), _) => Literal::String(self.string(name).into()).to_string(),
            (None, 0) if is_value => self.expand("any", depth),
            (None, 1) if is_value => format!("dyn({})", self.expand(name, depth)),
            (None, _) => self.expand(name, depth),
        }
    }
}
