//! What YAML 1.2 allows, and kubectl's older parser refuses or reads in another way.

use std::ops::Range;

use granit_parser::{Event, ScalarStyle, StructureStyle};

/// A byte offset, and what is wrong there.
pub(super) type Flaw = (usize, &'static str);

/// Line breaks in YAML 1.1, and text in 1.2.
const OLD_BREAKS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];
const BREAK: &str = "U+0085, U+2028 and U+2029 end a line unless they are in quotes";
const TAB: &str = "a tab cannot indent: use spaces";

/// Watches the parser's events.
pub(super) struct Dialect<'t> {
    text: &'t str,
    /// Whether it has no tab, backslash or character outside ASCII, which spares most searches.
    is_simple: bool,
    /// The column of each open list or map, if it is a block.
    open: Vec<Option<usize>>,
    /// Where the last scalar, alias or bracket ended.
    end: usize,
    /// If that was a plain scalar, the least column at which a line could go on with it.
    continuation: Option<usize>,
}

/// Whether YAML takes the character only as an escape.
pub(super) fn is_unprintable(c: char) -> bool {
    (c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\u{85}'))
        || matches!(c, '\u{fffe}' | '\u{ffff}')
}

impl<'t> Dialect<'t> {
    pub fn new(text: &'t str) -> Result<Self, Flaw> {
        let is_usual = |byte: u8| matches!(byte, b' '..=b'~' | b'\n' | b'\r') && byte != b'\\';
        let is_simple = text.bytes().fold(true, |all, byte| all & is_usual(byte));
        if !is_simple && let Some(at) = text.find(is_unprintable) {
            return Err((at, "a control character must be an escape, in double quotes"));
        }
        Ok(Self { text, is_simple, open: Vec::new(), end: 0, continuation: None })
    }

    #[allow(clippy::unneeded_struct_pattern, reason = "the variants are non-exhaustive")]
    pub fn see(&mut self, event: &Event<'_>, at: Range<usize>, column: usize) -> Result<(), Flaw> {
        match event {
            Event::SequenceStart { style, .. } | Event::MappingStart { style, .. } => {
                let is_flow = *style == StructureStyle::Flow;
                if is_flow {
                    self.pass(at.clone())?;
                }
                // The parser reports a list that is not indented from past its dash.
                let is_flush = matches!(event, Event::SequenceStart { .. })
                    && self.text.as_bytes().get(at.start) != Some(&b'-');
                let column =
                    self.open.last().and_then(|it| it.filter(|_| is_flush)).unwrap_or(column);
                self.open.push((!is_flow).then_some(column));
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                if self.is_in_flow() {
                    self.pass(at)?;
                }
                self.open.pop();
            }
            Event::Scalar { style, value, .. } if !at.is_empty() => {
                let lead = self.text.get(self.end..at.end).unwrap_or_default();
                self.pass(at.clone())?;
                self.scalar(style, (lead, value), at.clone()).map_err(|why| (at.start, why))?;
            }
            Event::Anchor { name, .. }
                if !name.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_".contains(&it)) =>
            {
                return Err((at.start, "an anchor's name takes only letters, digits, `-` and `_`"));
            }
            Event::Alias { .. } => self.pass(at)?,
            Event::StreamEnd { .. } => self.pass(self.text.len()..self.text.len())?,
            _ => {}
        }
        Ok(())
    }

    fn is_in_flow(&self) -> bool {
        self.open.last() == Some(&None)
    }

    /// `lead` is all that was written since the last token, with the scalar itself.
    fn scalar(
        &mut self,
        style: &ScalarStyle,
        (lead, value): (&str, &str),
        at: Range<usize>,
    ) -> Result<(), &'static str> {
        let refuse_if = |is_wrong: bool, why| if is_wrong { Err(why) } else { Ok(()) };
        let [written, rest] =
            [at.clone(), at.end..self.text.len()].map(|it| self.text.get(it).unwrap_or_default());
        if self.is_in_flow() {
            let takes_colon =
                matches!(rest.as_bytes(), [b':', b',' | b'[' | b']' | b'{' | b'}', ..]);
            refuse_if(
                style.is_plain()
                    && (written.contains('?') || written.starts_with(':') || takes_colon),
                "inside `[]` or `{}`, put a value with `?`, or with `:` at either end, in quotes",
            )?;
            let is_key = rest.trim_ascii_start().starts_with(':');
            let has_break =
                || written.contains('\n') || !rest.trim_start_matches([' ', '\t']).starts_with(':');
            refuse_if(is_key && has_break(), "a key and its colon must be on one line")?;
        }
        if self.is_simple {
            return Ok(());
        }
        match style {
            ScalarStyle::DoubleQuoted { .. } => {
                let mut escapes = written.split("\\\\").flat_map(|it| it.split('\\').skip(1));
                let is_jsons = |escape: &str| match escape.as_bytes() {
                    [b'u', b'd' | b'D', digit, ..] => *digit >= b'8',
                    escape => escape.starts_with(b"/"),
                };
                let why = "only JSON has the escapes `\\/` and `\\ud800` to `\\udfff`: write the character";
                return refuse_if(escapes.any(is_jsons), why);
            }
            ScalarStyle::SingleQuoted { .. } => return Ok(()),
            ScalarStyle::Plain { .. } => {
                let least = self.open.iter().rev().find_map(|it| Some((*it)? + 1)).unwrap_or(0);
                self.continuation = Some(least);
                let is_short = |line: &str| {
                    line.split_once('\t')
                        .is_some_and(|(it, _)| it.len() < least && it.trim_ascii().is_empty())
                };
                refuse_if(written.lines().skip(1).any(is_short), TAB)?;
            }
            _ => {
                let header = lead.split_once(['|', '>']).unwrap_or_default().1;
                let has_depth = header.trim_start_matches(['+', '-']).starts_with(char::is_numeric);
                refuse_if(!has_depth && value.trim_start_matches('\n').starts_with('\t'), TAB)?;
            }
        }
        refuse_if(written.contains(OLD_BREAKS), BREAK)
    }

    /// Moves past `token`, and looks for a tab where a key could start before it.
    fn pass(&mut self, token: Range<usize>) -> Result<(), Flaw> {
        let (mut start, mut continuation) = (self.end, self.continuation.take());
        self.end = token.end.max(start);
        let gap = self.text.get(start..token.start).filter(|_| !self.is_simple).unwrap_or_default();
        if let Some(offset) = gap.find(OLD_BREAKS) {
            return Err((start + offset, BREAK));
        }
        for line in gap.split_inclusive('\n') {
            let is_whole = start == 0 || self.text.as_bytes()[start - 1] == b'\n';
            if let Some((before, _)) = line.split_once('\t').filter(|_| is_whole) {
                let is_wrong = match continuation.filter(|_| before.trim_ascii().is_empty()) {
                    Some(least) => before.len() < least,
                    None => !self.is_in_flow() && before.bytes().all(|it| b" -?:".contains(&it)),
                };
                if is_wrong {
                    return Err((start + before.len(), TAB));
                }
            }
            continuation = continuation.filter(|_| line.trim_ascii().is_empty());
            start += line.len();
        }
        Ok(())
    }
}
