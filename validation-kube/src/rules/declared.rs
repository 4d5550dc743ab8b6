use std::fmt;

use validation_runtime::describe::{Rule, Tag};

use super::spelling;

/// One tag, taken out of the tags that wrap it.
#[derive(Clone, Debug)]
pub(crate) struct Declared<'a> {
    pub tag: &'a Tag,
    /// Outermost first.
    pub wrappers: Vec<Wrapper<'a>>,
}

/// A tag that says when, how strictly or to which item the tags inside it apply.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Wrapper<'a> {
    /// Any wrapper but `relaxed`.
    Tag(&'a Rule),
    /// The `from` side of `relaxed`, with its gate.
    From(&'a str),
    /// The `to` side of `relaxed`, with its gate.
    To(&'a str),
}

impl<'a> Declared<'a> {
    pub fn bare(tag: &'a Tag) -> Self {
        Self { tag, wrappers: Vec::new() }
    }

    pub fn rule(&self) -> &'a Rule {
        &self.tag.rule
    }

    /// The tag's name, such as `max_length`.
    pub fn name(&self) -> String {
        spelling::around(self.rule(), "").split([' ', '(']).take(1).collect()
    }

    /// The tags directly inside this one, which becomes their innermost wrapper.
    pub fn unwrapped(&self) -> Vec<Self> {
        let inside =
            |wrapper, tag| Self { tag, wrappers: [&self.wrappers[..], &[wrapper]].concat() };
        match self.rule() {
            Rule::Relaxed { option, from, to } => {
                let from = from.iter().map(|tag| inside(Wrapper::From(option), tag));
                from.chain(to.iter().map(|tag| inside(Wrapper::To(option), tag))).collect()
            }
            rule => rule.tags().map(|tag| inside(Wrapper::Tag(rule), tag)).collect(),
        }
    }

    /// The tags directly inside this one, as they read at the child that it aims them at.
    pub fn handed_down(&self) -> impl Iterator<Item = Self> {
        self.rule().tags().map(|tag| Self { tag, wrappers: self.wrappers.clone() })
    }

    /// Whether it is about one item or entry of its place, which has no path of its own.
    pub fn is_about_one_item(&self) -> bool {
        self.wrappers.iter().any(Wrapper::picks_one_item)
    }
}

impl Wrapper<'_> {
    pub fn picks_one_item(&self) -> bool {
        matches!(self, Self::Tag(Rule::Item { .. } | Rule::Entry { .. }))
    }

    /// Whether the tags inside it are about another value.
    pub fn leads_elsewhere(&self) -> bool {
        self.picks_one_item()
            || matches!(
                self,
                Self::Tag(Rule::Subfield { .. } | Rule::EachVal(_) | Rule::EachKey(_))
            )
    }

    /// The wrapper as it is written, with `inner` for its tags.
    pub fn around(&self, inner: &str) -> String {
        match self {
            Self::Tag(rule) => spelling::around(rule, inner),
            Self::From(gate) => format!("relaxed({gate:?}, from({inner}))"),
            Self::To(gate) => format!("relaxed({gate:?}, to({inner}))"),
        }
    }
}

/// The tag as it would be written if it were alone in its wrappers.
impl fmt::Display for Declared<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tag = spelling::around(self.rule(), "");
        f.write_str(&self.wrappers.iter().rfold(tag, |inner, wrapper| wrapper.around(&inner)))
    }
}
