//! From Go's syntax to Rust's. Flags are spelt out at each atom, and no group captures.

use super::class::{ANY_SIZE, Class};
use super::escape::{skip, take, take_escaped};

/// Go's limit on a count, and on the product of nested ones.
const MAX_COUNT: usize = 1000;
/// About Go's limit.
const MAX_SIZE: usize = 3_000_000;
/// Of groups and repetitions. It bounds the stack that compiling takes.
const MAX_DEPTH: usize = 100;

const TOO_DEEP: &str = "it is nested too deeply";

/// A pattern, or a part of one.
#[derive(Default)]
pub(super) struct Translation {
    pub text: String,
    pub size: usize,
    /// The greatest product of nested counts.
    count: usize,
    depth: usize,
}

impl Translation {
    fn atom(text: impl Into<String>, size: usize) -> Self {
        Self { text: text.into(), size, count: 1, depth: 0 }
    }

    fn append(&mut self, part: Option<Self>) {
        let Some(part) = part else { return };
        self.text += &part.text;
        self.size = self.size.saturating_add(part.size);
        (self.count, self.depth) = (self.count.max(part.count), self.depth.max(part.depth));
    }

    fn grouped(self) -> Result<Self, String> {
        let (text, depth) = (format!("(?:{})", self.text), self.depth + 1);
        if depth > MAX_DEPTH { Err(TOO_DEEP.into()) } else { Ok(Self { text, depth, ..self }) }
    }

    fn repeated(mut self, (least, most): Counts, is_lazy: bool) -> Result<Self, String> {
        let copies = most.unwrap_or(least.max(1));
        self.count = self.count.max(1).saturating_mul(copies);
        if self.count > MAX_COUNT || least > copies {
            return Err(format!(
                "a repetition must count upwards and to {MAX_COUNT} at most, nested ones together"
            ));
        }
        self.size = self.size.saturating_add(1).saturating_mul(copies.max(1));
        let most = most.map_or(String::new(), |most| most.to_string());
        self.text += &format!("{{{least},{most}}}{}", if is_lazy { "?" } else { "" });
        self.grouped()
    }
}

/// The fewest and the most copies.
type Counts = (usize, Option<usize>);

#[derive(Clone, Copy, Default)]
struct Flags {
    ignores_case: bool,
    is_multiline: bool,
    dot_takes_newline: bool,
    is_lazy: bool,
}

pub(super) fn translate(mut pattern: &str) -> Result<Translation, String> {
    match Group::default().read(&mut pattern, 0)? {
        _ if !pattern.is_empty() => Err(r"a `)` closes nothing: write `\)`".into()),
        whole if whole.size > MAX_SIZE => Err("it is too large".into()),
        whole => Ok(whole),
    }
}

#[derive(Default)]
struct Group {
    flags: Flags,
    earlier: Translation,
    /// What a repetition would apply to.
    last: Option<Translation>,
}

impl Group {
    /// Reads up to a `)` or the end.
    fn read(mut self, rest: &mut &str, depth: usize) -> Result<Translation, String> {
        if depth > MAX_DEPTH {
            return Err(TOO_DEEP.into());
        }
        while !rest.starts_with(')') {
            if let Some(counts) = take_counts(rest) {
                self.repeat(counts, rest)?;
                continue;
            }
            match take(rest) {
                None => break,
                Some('(') => self.open(rest, depth)?,
                Some('\\') => self.escape(rest)?,
                Some('[') => self.class(Class::take_bracketed(rest)?),
                Some('|') => {
                    self.atom("|", 1);
                    self.earlier.append(self.last.take());
                }
                Some('.') if self.flags.dot_takes_newline => self.atom("(?s:.)", ANY_SIZE),
                Some('.') => self.atom(".", ANY_SIZE),
                Some('^') => self.atom(if self.flags.is_multiline { "(?m:^)" } else { "^" }, 1),
                Some('$') => self.atom(if self.flags.is_multiline { "(?m:$)" } else { "$" }, 1),
                Some(character) => self.literal(character.into()),
            }
        }
        self.earlier.append(self.last);
        Ok(self.earlier)
    }

    fn push(&mut self, part: Translation) {
        self.earlier.append(self.last.replace(part));
    }

    fn atom(&mut self, text: &str, size: usize) {
        self.push(Translation::atom(text, size));
    }

    fn class(&mut self, Class { text, size }: Class) {
        let text = if self.flags.ignores_case { format!("(?i:{text})") } else { text };
        self.push(Translation::atom(text, size));
    }

    fn literal(&mut self, code: u32) {
        self.class(Class::range(code, code));
    }

    fn repeat(&mut self, counts: Counts, rest: &mut &str) -> Result<(), String> {
        let last = self.last.take().ok_or("a repetition follows nothing: put `\\` before it")?;
        self.last = Some(last.repeated(counts, self.flags.is_lazy != skip(rest, "?"))?);
        match take_counts(rest) {
            Some(_) => Err("a repetition follows another: put the first in parentheses".into()),
            None => Ok(()),
        }
    }

    /// Reads what follows a backslash.
    fn escape(&mut self, rest: &mut &str) -> Result<(), String> {
        let anchors = [("A", "^"), ("z", "$"), ("b", r"(?-u:\b)"), ("B", r"(?-u:\B)")];
        if let Some((_, anchor)) = anchors.iter().find(|(letter, _)| skip(rest, letter)) {
            self.atom(anchor, 1);
        } else if skip(rest, "Q") {
            let quoted;
            (quoted, *rest) = rest.split_once(r"\E").unwrap_or((rest, ""));
            quoted.chars().for_each(|character| self.literal(character.into()));
        } else if let Some(class) = Class::take_named(rest)? {
            self.class(class);
        } else {
            self.literal(take_escaped(rest)?);
        }
        Ok(())
    }

    /// Reads what follows a `(`.
    fn open(&mut self, rest: &mut &str, depth: usize) -> Result<(), String> {
        let mut flags = self.flags;
        if skip(rest, "?") && !take_name(rest) {
            flags = take_flags(rest, flags).ok_or(
                "after `(?` Go takes only `:`, `<name>` or the flags `imsU`, and no look-around",
            )?;
            if take(rest) == Some(')') {
                self.flags = flags;
                return Ok(());
            }
        }
        let inner = Self { flags, ..Self::default() }.read(rest, depth + 1)?;
        take(rest).ok_or("a group is not closed: add `)`")?;
        self.push(inner.grouped()?);
        Ok(())
    }
}

/// Takes `<name>` or `P<name>`, if it is next.
fn take_name(rest: &mut &str) -> bool {
    let Some(name) = rest.strip_prefix("P<").or(rest.strip_prefix('<')) else { return false };
    let after = name.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || it == '_');
    let after = after.strip_prefix('>').filter(|_| after.len() < name.len());
    after.map(|after| *rest = after).is_some()
}

/// Takes such as `i-s`, up to a `:` or a `)`.
fn take_flags(rest: &mut &str, mut flags: Flags) -> Option<Flags> {
    let letters;
    (letters, *rest) = rest.split_at(rest.find([':', ')'])?);
    let (on, off) = letters.split_once('-').unwrap_or((letters, ""));
    for (letter, value) in on.chars().map(|it| (it, true)).chain(off.chars().map(|it| (it, false)))
    {
        match letter {
            'i' => flags.ignores_case = value,
            'm' => flags.is_multiline = value,
            's' => flags.dot_takes_newline = value,
            'U' => flags.is_lazy = value,
            _ => return None,
        }
    }
    (!letters.ends_with('-')).then_some(flags)
}

/// Takes a repetition, if one is next. A `{` that starts none is a literal.
fn take_counts(rest: &mut &str) -> Option<Counts> {
    let mut after = *rest;
    let counts = match take(&mut after)? {
        '*' => (0, None),
        '+' => (1, None),
        '?' => (0, Some(1)),
        '{' => {
            let least = take_count(&mut after)?;
            let most = if skip(&mut after, ",") { take_count(&mut after) } else { Some(least) };
            skip(&mut after, "}").then_some((least, most))?
        }
        _ => return None,
    };
    *rest = after;
    Some(counts)
}

/// Takes a number that has no leading zero.
fn take_count(rest: &mut &str) -> Option<usize> {
    let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    if matches!(digits.as_bytes(), [] | [b'0', _, ..]) {
        return None;
    }
    *rest = after;
    Some(digits.parse().unwrap_or(usize::MAX))
}
