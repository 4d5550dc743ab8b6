//! The code for `cel` tags: each rule, the [`checks`] of what it reads, and the [`outline`] that
//! every type offers those.

mod checks;
mod outline;

use proc_macro2::TokenStream;

use super::{Emitter, code, code_at, ident, option};
use crate::model::{Cel, Tag};

impl Emitter<'_> {
    pub(super) fn cel(&self, slot: &TokenStream, tag: &Tag, cel: &Cel) -> TokenStream {
        let Cel { rule, message, message_expression, field_path, reason, optional_old_self } = cel;
        let (source, message) = (&*rule.source, option(message.as_ref()));
        let expression = option(message_expression.as_ref().map(|it| &*it.source));
        let reason = reason.clone().unwrap_or_else(|| ident("Invalid", tag.span));
        let is_in_variant = self.variant.is_some() && self.on_holder;
        let method = ident(if is_in_variant { "cel_in_variant" } else { "cel" }, tag.span);
        let at = self.bind_path(&code!(at), &code!(slot), self.on_holder, field_path);
        code_at!(tag.span => {
            static RULE: __rt::cel::LazyRule = __rt::cel::LazyRule {
                rule: #source,
                message: #message,
                message_expression: #expression,
                reason: __rt::cel::Reason::#reason,
                optional_old_self: #optional_old_self,
                compiled: ::std::sync::OnceLock::new(),
            };
            #at
            #slot.#method(&RULE, at)
        })
    }
}
