//! Whether the API server reads a pattern as the `regex` crate does.

use regex_syntax::ast::parse::Parser;
use regex_syntax::ast::*;

use crate::export::Obstacle;
use crate::export::check::Test;

const MAX_REPEATS: u32 = 1000;

pub(super) fn test(pattern: &str, matches: bool) -> Test {
    match Parser::new().parse(pattern) {
        Ok(ast) if is_shared(&ast, MAX_REPEATS) => Test::Matches(pattern.to_owned(), matches),
        _ => Test::Impossible(Obstacle::Pattern),
    }
}

/// `repeats` is how many more the repetitions around it leave room for.
fn is_shared(ast: &Ast, repeats: u32) -> bool {
    use AssertionKind::*;
    match ast {
        Ast::Empty(_) | Ast::Dot(_) | Ast::ClassPerl(_) => true,
        Ast::Flags(set) => flags(&set.flags),
        Ast::Literal(it) => literal(it),
        Ast::Assertion(it) => {
            matches!(
                it.kind,
                StartLine | EndLine | StartText | EndText | WordBoundary | NotWordBoundary
            )
        }
        Ast::ClassUnicode(it) => category(it),
        Ast::ClassBracketed(class) => matches!(&class.kind, ClassSet::Item(it) if item(it)),
        Ast::Repetition(it) => {
            let most = match it.op.kind {
                RepetitionKind::Range(
                    RepetitionRange::Exactly(n)
                    | RepetitionRange::AtLeast(n)
                    | RepetitionRange::Bounded(_, n),
                ) => n.max(1),
                _ => 1,
            };
            most <= repeats
                && !matches!(*it.ast, Ast::Repetition(_))
                && is_shared(&it.ast, repeats / most)
        }
        Ast::Group(group) => group.flags().is_none_or(flags) && is_shared(&group.ast, repeats),
        Ast::Alternation(it) => it.asts.iter().all(|part| is_shared(part, repeats)),
        Ast::Concat(it) => it.asts.iter().all(|part| is_shared(part, repeats)),
    }
}

fn flags(flags: &Flags) -> bool {
    use Flag::*;
    !flags
        .items
        .iter()
        .any(|item| matches!(item.kind, FlagsItemKind::Flag(Unicode | CRLF | IgnoreWhitespace)))
}

fn literal(literal: &Literal) -> bool {
    use HexLiteralKind::{UnicodeLong, UnicodeShort};
    !matches!(
        literal.kind,
        LiteralKind::HexFixed(UnicodeShort | UnicodeLong)
            | LiteralKind::HexBrace(UnicodeShort | UnicodeLong)
    )
}

/// Whether it is a general category by its short name, such as `\pL` or `\p{Lu}`.
fn category(class: &ClassUnicode) -> bool {
    match &class.kind {
        ClassUnicodeKind::OneLetter(letter) => "LMNPSZ".contains(*letter),
        ClassUnicodeKind::Named(name) => {
            matches!(name.as_bytes(), [b'L' | b'M' | b'N' | b'P' | b'S' | b'Z', rest @ ..] if matches!(rest, [] | [b'a'..=b'z']))
        }
        ClassUnicodeKind::NamedValue { .. } => false,
    }
}

fn item(it: &ClassSetItem) -> bool {
    match it {
        ClassSetItem::Empty(_) | ClassSetItem::Ascii(_) | ClassSetItem::Perl(_) => true,
        ClassSetItem::Literal(it) => literal(it),
        ClassSetItem::Range(range) => literal(&range.start) && literal(&range.end),
        ClassSetItem::Unicode(class) => category(class),
        ClassSetItem::Bracketed(_) => false,
        ClassSetItem::Union(union) => union.items.iter().all(item),
    }
}
