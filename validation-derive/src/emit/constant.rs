//! Constants in tags, as the runtime's operands.

use proc_macro2::TokenStream;

use super::{code, code_at};
use crate::model::{Constant, Literal, name_id};

pub fn operand(constant: &Constant) -> TokenStream {
    let ty = operand_type(constant);
    match &constant.value {
        Literal::Integer(number) => code_at!(constant.span => #ty(#number)),
        Literal::Float(number) => code_at!(constant.span => #ty(#number)),
        Literal::String(text) => {
            code_at!(constant.span => #ty(const { &__rt::Readings::of(#text) }))
        }
        Literal::Other(expr) => code_at!(constant.span => __rt::Constant(&(#expr))),
    }
}

/// The type of a literal, which says what it can stand for.
pub fn operand_type(Constant { value, span }: &Constant) -> Option<TokenStream> {
    Some(match value {
        Literal::Integer(number) => {
            let bits = bits(*number);
            code_at!(span => __rt::Int::<{ #bits }>)
        }
        Literal::Float(_) => code_at!(span => __rt::Real),
        Literal::String(text) => {
            let may_parse =
                text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first));
            let parses = [code!(quantity), code!(duration), code!(time)].map(|reading| {
                if may_parse {
                    code!({ __rt::Readings::of(#text).#reading.is_some() })
                } else {
                    code!(false)
                }
            });
            let id = name_id(text);
            code_at!(span => __rt::Spelling::<#id, #(#parses),*>)
        }
        Literal::Other(_) => return None,
    })
}

/// `(first, (second, ()))`.
pub fn choices<'a>(constants: impl DoubleEndedIterator<Item = &'a Constant>) -> TokenStream {
    constants.rfold(code!(()), |rest, constant| {
        let first = operand(constant);
        code_at!(constant.span => (#first, #rest))
    })
}

/// A size limit, as a `usize`.
pub fn size(constant: &Constant) -> TokenStream {
    match &constant.value {
        Literal::Other(expr) => {
            code_at!(constant.span => const { __rt::size((#expr) as __rt::i128) })
        }
        _ => constant.to_string().parse().unwrap_or_default(),
    }
}

/// The narrowest of the runtime's ranges that holds `number`; negative for a negative one.
fn bits(number: i128) -> i16 {
    let (needed, widths): (u32, &[i16]) = match number {
        0.. => (128 - number.leading_zeros(), &[7, 8, 15, 16, 31, 32, 63, 64]),
        _ => (128 - number.leading_ones(), &[7, 15, 31, 63]),
    };
    let width = widths
        .iter()
        .copied()
        .find(|width| u32::from(width.unsigned_abs()) >= needed)
        .unwrap_or(127);
    if number < 0 { -width } else { width }
}
