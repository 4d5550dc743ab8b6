//! A condition, as one function that both tests it and tells it.

use proc_macro2::TokenStream;
use syn::ext::IdentExt;

use super::{Emitter, code, code_at, constant};
use crate::model::{Condition, Constant, FieldPath};

impl Emitter<'_> {
    /// A condition on the holder.
    pub(super) fn condition(&self, condition: &Condition) -> TokenStream {
        let truth = self.truth(condition, true, true);
        code!(__rt::Condition::new(|teller| #truth))
    }

    /// A condition on an item of a list.
    pub(super) fn item_condition(&self, condition: &Condition) -> TokenStream {
        let truth = self.truth(condition, true, false);
        code!(|item, teller| #truth)
    }

    /// Unless `holds`, the opposite. It is pushed down to the subjects, where it reads best.
    fn truth(&self, condition: &Condition, holds: bool, on_holder: bool) -> TokenStream {
        let of = |path: &FieldPath, test: TokenStream| {
            let root = if on_holder { code!(holder) } else { code!(item) };
            let bind = self.bind_path(&code!(subject), &root, on_holder, path);
            code!({ #bind #test })
        };
        match condition {
            Condition::Not(inner) => self.truth(inner, !holds, on_holder),
            Condition::Set(path) => {
                of(path, code_at!(path[0].span() => subject.set(teller, #holds)))
            }
            Condition::Is(path, values) => {
                let tests = joined(
                    values.iter().map(|value| is(&code_at!(value.span => subject), value)),
                    false,
                );
                of(path, code!(let teller = subject.is_one_of(teller, #holds); #tests.is(#holds)))
            }
            Condition::Contains(path, value) => {
                let value = constant::operand(value);
                of(path, code_at!(path[0].span() => subject.contains(teller, #holds, #value)))
            }
            Condition::Some(path, inner) => {
                let inner = self.part_of_several(inner, true, false);
                of(
                    path,
                    code_at!(path[0].span() => subject.some(teller, #holds, |item, teller| #inner)),
                )
            }
            Condition::All(parts) | Condition::Any(parts) => {
                let parts = parts.iter().map(|part| self.part_of_several(part, holds, on_holder));
                joined(parts, matches!(condition, Condition::All(_)) == holds)
            }
        }
    }

    fn part_of_several(&self, condition: &Condition, holds: bool, on_holder: bool) -> TokenStream {
        let truth = self.truth(condition, holds, on_holder);
        match condition {
            Condition::Not(inner) => self.part_of_several(inner, !holds, on_holder),
            Condition::All(_) | Condition::Any(_) => code!(teller.bracketed(|| #truth)),
            _ => truth,
        }
    }
}

/// All of the tests, or unless `all`, any.
fn joined(tests: impl Iterator<Item = TokenStream>, all: bool) -> TokenStream {
    let method = if all { code!(and) } else { code!(or) };
    tests.reduce(|earlier, next| code!(#earlier.#method(teller, || #next))).unwrap_or_default()
}

/// Whether `subject` has this value. A variant may hold data, so it is matched.
pub(super) fn is(subject: &TokenStream, value: &Constant) -> TokenStream {
    if let Some((path, variant)) = constant::variant(value) {
        let name = variant.unraw().to_string();
        return code_at!(value.span => #subject.is_variant(teller, #name, |value| ::core::matches!(value, #path { .. })));
    }
    let operand = constant::operand(value);
    code_at!(value.span => #subject.equals(teller, #operand))
}
