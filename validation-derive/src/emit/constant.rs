//! Constants in tags, as the runtime's operands.

use proc_macro2::TokenStream;
use validation_language::{name_id, parse};

use super::{code, code_at};
use crate::model::{Constant, Literal};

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
            let parses = [
                parse::quantity(text).is_some(),
                parse::duration(text).is_some(),
                parse::instant(text).is_some(),
            ];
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

/// The path and the name of an enum's variant. A path in capitals may be a constant.
pub fn variant(value: &Constant) -> Option<(&syn::Path, &syn::Ident)> {
    let Literal::Other(syn::Expr::Path(syn::ExprPath { path, .. })) = &value.value else {
        return None;
    };
    let name = &path.segments.last()?.ident;
    name.to_string().contains(char::is_lowercase).then_some((path, name))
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
