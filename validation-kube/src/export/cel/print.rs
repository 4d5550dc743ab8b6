//! The one place where names, strings and messages become text.

use serde_json::Value as Json;

use super::{Dialect, Expr, Op};
use crate::export::Obstacle;

/// The API server takes 100,000 characters, but compiles that many slowly.
const MAX_LENGTH: usize = 32_000;

const RESERVED: [&str; 21] = [
    "as",
    "break",
    "const",
    "continue",
    "else",
    "false",
    "for",
    "function",
    "if",
    "import",
    "in",
    "let",
    "loop",
    "namespace",
    "null",
    "package",
    "return",
    "true",
    "var",
    "void",
    "while",
];

/// How a CRD's rules spell the characters that a CEL name cannot hold.
const ESCAPES: [(&str, &str); 4] =
    [("__", "__underscores__"), (".", "__dot__"), ("-", "__dash__"), ("/", "__slash__")];

/// How tightly an expression binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    If,
    Or,
    And,
    Comparison,
    Sum,
    Prefix,
    Member,
}

impl Expr {
    pub fn print(&self, dialect: Dialect) -> Result<String, Obstacle> {
        let (text, _) = self.text(dialect)?;
        if text.len() <= MAX_LENGTH { Ok(text) } else { Err(Obstacle::TooLarge) }
    }

    fn text(&self, dialect: Dialect) -> Result<(String, Binding), Obstacle> {
        match self {
            Self::Const(value @ Json::Number(_)) => Ok((literal(value), Binding::Prefix)),
            Self::Const(value) => Ok((literal(value), Binding::Member)),
            Self::Word(word) => Ok((word.clone(), Binding::Member)),
            Self::Impossible(obstacle) => Err(*obstacle),
            Self::Apply(op, args) => operation(op, args, dialect),
        }
    }
}

fn operation(op: &Op, args: &[Expr], dialect: Dialect) -> Result<(String, Binding), Obstacle> {
    use Binding::*;
    let texts = args.iter().map(|arg| arg.text(dialect)).collect::<Result<Vec<_>, _>>()?;
    let arg = |index: usize, least: Binding| match &texts[index] {
        (text, binding) if *binding < least => format!("({text})"),
        (text, _) => text.clone(),
    };
    let list = |from: usize, least, separator| {
        (from..args.len()).map(|index| arg(index, least)).collect::<Vec<_>>().join(separator)
    };
    Ok(match op {
        Op::Select(field) => match member(field, dialect)? {
            Some(name) => (format!("{}.{name}", arg(0, Member)), Member),
            None => (format!("{}[{}]", arg(0, Member), string(field)), Member),
        },
        Op::Has(field) => match member(field, dialect)? {
            Some(name) => (format!("has({}.{name})", arg(0, Member)), Member),
            None => (format!("{} in {}", string(field), arg(0, Member)), Comparison),
        },
        Op::Index => (format!("{}[{}]", arg(0, Member), arg(1, If)), Member),
        Op::Not => (format!("!{}", arg(0, Member)), Prefix),
        Op::And => (list(0, Comparison, " && "), And),
        Op::Or => (list(0, Comparison, " || "), Or),
        Op::If => (format!("{} ? {} : {}", arg(0, Or), arg(1, Or), arg(2, Or)), If),
        Op::Infix(sign @ ("+" | "-" | "*" | "/" | "%")) => {
            let left = if matches!(*sign, "+" | "-") { Sum } else { Prefix };
            (format!("{} {sign} {}", arg(0, left), arg(1, Prefix)), Sum)
        }
        Op::Infix(sign) => (format!("{} {sign} {}", arg(0, Sum), arg(1, Sum)), Comparison),
        Op::Function(name) if name == "-" => (format!("-({})", arg(0, If)), Prefix),
        Op::Function(name) => (format!("{name}({})", list(0, If, ", ")), Member),
        Op::Method(name) => (format!("{}.{name}({})", arg(0, Member), list(1, If, ", ")), Member),
        Op::Loop(name, variables) => {
            (format!("{}.{name}({}, {})", arg(0, Member), variables.join(", "), arg(1, If)), Member)
        }
        Op::List => (format!("[{}]", list(0, If, ", ")), Member),
        Op::Map => {
            let entry = |key| format!("{}: {}", arg(key, Or), arg(key + 1, Or));
            (braces((0..args.len()).step_by(2).map(entry)), Member)
        }
    })
}

/// What stands after the dot, or `None` if the field is reached by indexing.
fn member(field: &str, dialect: Dialect) -> Result<Option<String>, Obstacle> {
    let reserved = RESERVED.contains(&field);
    match dialect {
        Dialect::Policy => Ok((is_identifier(field) && !reserved).then(|| field.to_owned())),
        Dialect::Crd if reserved => Ok(Some(format!("__{field}__"))),
        Dialect::Crd => {
            let name = ESCAPES.iter().fold(field.to_owned(), |name, (a, b)| name.replace(a, b));
            if is_identifier(&name) { Ok(Some(name)) } else { Err(Obstacle::Unnameable) }
        }
    }
}

/// Whether `member` is how a CRD's rules name `field`.
pub(in crate::export) fn names(name: &str, field: &str) -> bool {
    name == field || member(field, Dialect::Crd).is_ok_and(|member| member.as_deref() == Some(name))
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn literal(value: &Json) -> String {
    match value {
        Json::String(text) => string(text),
        Json::Array(items) => {
            format!("[{}]", items.iter().map(literal).collect::<Vec<_>>().join(", "))
        }
        Json::Object(map) => {
            braces(map.iter().map(|(key, value)| format!("{}: {}", string(key), literal(value))))
        }
        scalar => scalar.to_string(),
    }
}

fn braces(entries: impl Iterator<Item = String>) -> String {
    format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
}

/// A CEL string, in printable ASCII.
fn string(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '\'' | '\\' => format!("\\{c}"),
        ' '..='~' => c.to_string(),
        '\0'..='\u{ffff}' => format!("\\u{:04x}", u32::from(c)),
        _ => format!("\\U{:08x}", u32::from(c)),
    });
    format!("'{}'", escaped.collect::<String>())
}

/// One step of a rule's `fieldPath`, if it can be written.
pub(in crate::export) fn path_step(field: &str) -> Option<String> {
    if is_identifier(field) {
        return Some(format!(".{field}"));
    }
    let plain = |c: char| c.is_ascii_graphic() && !matches!(c, '\'' | '\\');
    (!field.is_empty() && field.chars().all(plain)).then(|| format!("['{field}']"))
}

/// Text for people, on one line and with nothing that a terminal would act on.
pub(in crate::export) fn one_line(text: &str) -> String {
    let escape = |c: char| match c {
        ' '..='~' => c.to_string(),
        _ => c.escape_debug().to_string(),
    };
    text.chars().map(escape).collect()
}
