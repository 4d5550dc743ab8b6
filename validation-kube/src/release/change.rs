use std::fmt;

/// What changed between two releases. It displays as a report for people.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
#[must_use = "a diff holds the verdict"]
pub struct Diff(pub(super) Vec<Change>);

/// One difference between the rules of two releases.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Change {
    pub(super) kind: String,
    pub(super) path: String,
    pub(super) summary: String,
    pub(super) verdict: Verdict,
}

/// What a change does to the set of accepted objects.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Class {
    /// It refuses something that was accepted, which can strand stored objects.
    Tightening,
    /// It accepts something that was refused, which can break a rollback.
    Loosening,
    /// No existing object is judged differently.
    Neutral,
    /// It may do either: a `custom`, `cel` or `pattern` rule changed, or a type did.
    Unknown,
}

/// A class of change, and how it is being shipped.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) struct Verdict {
    pub class: Class,
    pub safe: bool,
    pub advice: &'static str,
}

impl Verdict {
    pub const NEUTRAL: Self = Self::safe(Class::Neutral, "");

    pub const fn safe(class: Class, advice: &'static str) -> Self {
        Self { class, safe: true, advice }
    }

    pub const fn risky(class: Class, advice: &'static str) -> Self {
        Self { class, safe: false, advice }
    }
}

impl Diff {
    /// Every change, parents before their fields.
    pub fn changes(&self) -> &[Change] {
        &self.0
    }

    /// Whether an upgrade and a rollback both leave every stored object editable.
    pub fn is_safe(&self) -> bool {
        self.0.iter().all(Change::is_safe)
    }
}

impl Change {
    /// The `apiVersion` and kind that changed. Empty in the snapshot of a lone type.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// Where it applies, with `[*]` for any item: `spec.users[*].name`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What was there and what is there now.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// Which way it goes.
    pub fn class(&self) -> Class {
        self.verdict.class
    }

    /// Whether it can ship as it is written.
    pub fn is_safe(&self) -> bool {
        self.verdict.safe
    }

    /// The safe way to ship it, or why it is safe already. Empty for a neutral change.
    pub fn advice(&self) -> &str {
        self.verdict.advice
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Tightening => "tightening",
            Self::Loosening => "loosening",
            Self::Neutral => "neutral",
            Self::Unknown => "unknown",
        })
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:<7}{}", if self.is_safe() { "ok" } else { "UNSAFE" }, self.class())?;
        if !self.path.is_empty() {
            write!(f, " at {}", self.path)?;
        }
        write!(f, ": {}", self.summary)?;
        if !self.advice().is_empty() {
            write!(f, "\n       {}", self.advice())?;
        }
        Ok(())
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for changes in self.0.chunk_by(|a, b| a.kind == b.kind) {
            if !changes[0].kind.is_empty() {
                writeln!(f, "{}", changes[0].kind.escape_debug())?;
            }
            changes.iter().try_for_each(|change| writeln!(f, "{change}"))?;
            writeln!(f)?;
        }
        let risky = self.0.iter().filter(|change| !change.is_safe()).count();
        write!(f, "{}, {risky} unsafe", validation_language::wording::count(self.0.len(), "change"))
    }
}
