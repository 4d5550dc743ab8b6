//! What stands before a hoisted rule: its conditions, and the other field that it reads.

use super::{Emitter, code, code_at, constant};
use crate::hoist::plan::{Hoisted, Input};
use crate::model::{Condition, Constant, Literal};
use proc_macro2::TokenStream;

impl Emitter<'_> {
    pub(super) fn hoisted(&self, Hoisted { conditions, input, block }: &Hoisted) -> TokenStream {
        let block = Emitter { conditions, ..*self }.block(block);
        let bind = |path| self.bind_path(&code!(input), &code!(holder), true, path);
        let input = input.as_ref().map(|input| {
            let (bind, adapt) = match input {
                Input::Value { path, or } => (
                    bind(path),
                    or.map(constant::operand).map(|or| code!(let input = input.or(#or);)),
                ),
                Input::Names(path) => {
                    (bind(path), Some(code_at!(path[0].span() => let input = input.names();)))
                }
            };
            code!(#bind #adapt let slot = slot.recheck_if(|| input.input_changed());)
        });
        conditions.iter().rfold(code!(#input #block), |inside, condition| {
            let truth = self.truth(condition);
            code!(if let __rt::Some(slot) = slot.when(#truth) { #inside })
        })
    }

    fn truth(&self, condition: &Condition) -> TokenStream {
        let (path, test) = match condition {
            Condition::Not(inner) => {
                let inner = self.truth(inner);
                return code!(!#inner);
            }
            Condition::Set(path) => (path, code_at!(path[0].span() => subject.set())),
            Condition::Is(path, values) => {
                let tests = values.iter().map(|value| is(&code_at!(value.span => subject), value));
                (path, code!(#(#tests)|*))
            }
        };
        let bind = self.bind_path(&code!(subject), &code!(holder), true, path);
        code!(({ #bind #test }))
    }
}

/// Whether `subject` has this value. A path in PascalCase is a variant, which may hold data, so
/// it is matched. One in capitals may be a constant, so it is compared.
pub(super) fn is(subject: &TokenStream, value: &Constant) -> TokenStream {
    if let Some(path) = variant_path(value) {
        return code_at!(value.span => #subject.satisfies(|value| ::core::matches!(value, #path { .. })));
    }
    let choices = constant::choices([value].into_iter());
    code_at!(value.span => #subject.is(#choices))
}

pub(super) fn variant_path(value: &Constant) -> Option<&syn::Path> {
    let Literal::Other(syn::Expr::Path(syn::ExprPath { path, .. })) = &value.value else {
        return None;
    };
    path.segments.last()?.ident.to_string().contains(char::is_lowercase).then_some(path)
}
