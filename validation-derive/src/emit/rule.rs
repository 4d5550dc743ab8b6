//! The call for a tag that judges one value.

use proc_macro2::{Span, TokenStream};

use super::{Emitter, code, code_at, constant, field, hoisted, ident, relation};
use crate::hoist::plan::{Expectation, Guard, Setting};
use crate::model::{
    Argument, Condition, Constant, FieldPath, Kind, Literal, Reach, Representation, Tag, Wrapper,
    any, beside,
};
use crate::rules::{Spec, Takes};

impl Emitter<'_> {
    pub(super) fn rule(
        &self,
        slot: &TokenStream,
        tag: &Tag,
        setting: Setting,
        guards: &[Guard],
    ) -> TokenStream {
        let span = tag.span;
        match &tag.kind {
            Kind::Rule(..) if tag.is("required") => {
                let demand = self
                    .part
                    .and_then(relation::part_name)
                    .map(|name| format!("must have the item {name}"));
                let reasoned = self.reason(demand.as_deref().unwrap_or("must be set"), guards);
                let (excludes_zero, detail) =
                    (setting.excludes_zero, reasoned.or(demand).unwrap_or_default());
                code_at!(span => #slot.required::<#excludes_zero>(#detail))
            }
            Kind::Rule(..) if tag.is("forbidden") => {
                let detail = self.reason("may not be set", guards);
                let detail = detail.as_deref().unwrap_or("may not be set");
                let expect = (!self.on_holder).then(|| code_at!(span => .expect_unsettable()));
                code_at!(span => #slot #expect.forbidden(#detail))
            }
            Kind::Rule(spec, argument) => {
                let expect = match spec.name {
                    "min_items" | "min_properties" if !setting.has_presence_tag => {
                        code_at!(span => .expect_not_optional())
                    }
                    "no_add_item" | "no_remove_item" if setting.identity_is_known => {
                        code_at!(span => .expect_identity())
                    }
                    _ => code!(),
                };
                let method =
                    ident(if tag.reading().is_some() { "typed_format" } else { spec.name }, span);
                let argument = arguments(spec, argument);
                code_at!(span => #slot #expect.#method(#argument))
            }
            Kind::KeyOf(_) => code_at!(span => #slot.key_of(&input)),
            Kind::Custom { function, fields } if fields.is_empty() => {
                code_at!(span => #slot.custom(#function))
            }
            Kind::Custom { function, fields } => {
                let inputs = fields
                    .iter()
                    .map(|path| self.bind_path(&code!(input), &code!(slot), self.on_holder, path));
                code_at!(span => #slot.custom_if(|| #(({ #inputs input.input_changed() }))||*, #function))
            }
            #[cfg(feature = "cel")]
            Kind::Cel(rule) => self.cel(slot, tag, rule),
            Kind::EnumExclude => self.exclude(slot, span),
            _ => code!(),
        }
    }

    fn exclude(&self, slot: &TokenStream, span: Span) -> TokenStream {
        let variants = || self.item.variants.iter().flatten();
        let is_own = |ident| Some(ident) == self.variant;
        let supported = variants().filter(|variant| {
            let excluded = variant.body.tags.iter().any(|tag| tag.kind == Kind::EnumExclude);
            let is_named =
                !variant.other && !matches!(variant.representation, Representation::Untagged);
            variant.on_wire && is_named && !excluded && !is_own(&variant.ident)
        });
        let supported: Vec<_> =
            supported.map(|variant| format!("{:?}", variant.wire_name)).collect();
        let detail = format!("supported values: {}", supported.join(", "));
        // What the client sent in place of a catch-all is lost.
        let name = variants()
            .find(|variant| is_own(&variant.ident) && !variant.other)
            .map(|variant| &variant.wire_name);
        let name = name.map_or(code!(__rt::None), |name| code!(__rt::Some(#name)));
        code_at!(span => #slot.enum_exclude(#name, #detail))
    }

    /// "must be set when mode is "Http"", or nothing if no circumstance can be put in words.
    fn reason(&self, demand: &str, guards: &[Guard]) -> Option<String> {
        let conditions =
            self.conditions.iter().filter_map(|condition| self.words(condition, false));
        let options = guards.iter().filter_map(|guard| match guard {
            Guard::Plain(Wrapper::IfEnabled(syn::Expr::Lit(option))) => {
                Some(format!("{} is enabled", code!(#option)))
            }
            Guard::Plain(Wrapper::IfDisabled(syn::Expr::Lit(option))) => {
                Some(format!("{} is not enabled", code!(#option)))
            }
            _ => None,
        });
        let circumstances: Vec<_> = conditions.chain(options).collect();
        (!circumstances.is_empty())
            .then(|| format!("{demand} when {}", circumstances.join(" and ")))
    }

    fn words(&self, condition: &Condition, negated: bool) -> Option<String> {
        // The wire names of other types' fields are unknown here.
        let subject = |path: &FieldPath| {
            self.holder.field(&path[0]).filter(|_| path.len() == 1).map(|it| it.wire_name())
        };
        let is = if negated { "is not" } else { "is" };
        match condition {
            Condition::Not(inner) => self.words(inner, !negated),
            Condition::Set(path) => Some(format!("{} {is} set", subject(path)?)),
            Condition::Is(path, values) => {
                Some(format!("{} {is} {}", subject(path)?, alternatives(values.iter())))
            }
        }
    }
}

pub(super) fn alternatives<'a>(values: impl Iterator<Item = &'a Constant>) -> String {
    let word = |value| match hoisted::variant_path(value).and_then(|path| path.segments.last()) {
        Some(variant) => variant.ident.to_string(),
        None => value.to_string(),
    };
    values.map(word).collect::<Vec<_>>().join(" or ")
}

fn arguments(spec: &Spec, argument: &Argument) -> TokenStream {
    match argument {
        Argument::Nothing => code!(),
        Argument::Constant(size) if spec.takes == Takes::Size => constant::size(size),
        Argument::Constant(constant) => constant::operand(constant),
        Argument::Field { path, .. } => code_at!(path[path.len() - 1].span() => input),
        Argument::Values(values) => constant::choices(values.iter()),
        Argument::Format(name) => {
            let (function, origin) =
                (ident(&name.replace('-', "_"), Span::call_site()), format!("format={name}"));
            code!(__rt::formats::#function, #origin)
        }
        Argument::Pattern { written, ascii } => {
            code!({ static PATTERN: __rt::Pattern = __rt::Pattern::new(#written, #ascii); &PATTERN })
        }
    }
}

pub(super) fn expect(expectation: &Expectation, span: Span) -> TokenStream {
    match expectation {
        Expectation::List => code_at!(span => slot.expect_list()),
        Expectation::Pairing => code_at!(span => slot.expect_pairing()),
        Expectation::Key(key) => {
            let (member, id) = (&key.0, key.id());
            code_at!(key.span() => slot.expect_keys(|item| __rt::expect_key::<#id, _, _>(item, &item.#member)))
        }
        Expectation::KeyedBy(keys) => {
            let keys = field::key_list(keys);
            code_at!(span => slot.expect_keyed_by::<#keys>())
        }
    }
}

/// Whether these tags can refuse an empty list or map on create.
pub(super) fn judges_empty(tags: &[Tag]) -> bool {
    let can_fail = |tag: &Tag| match &tag.kind {
        Kind::Reach(Reach::Item(_) | Reach::Entry(_)) => {
            any(&tag.tags, &|tag| !tag.is_transition() && !tag.is("optional"))
        }
        Kind::Custom { .. } => true,
        _ if tag.is_cel() => !tag.is_transition(),
        _ if tag.is("min_items") || tag.is("min_properties") => {
            tag.constant().is_some_and(|it| it.value != Literal::Integer(0))
        }
        _ => tag.is("required"),
    };
    !tags.iter().any(|tag| tag.is("optional")) && beside(tags).into_iter().any(can_fail)
}

/// Whether these tags can tell two spellings of one quantity, duration or time apart.
pub(super) fn judges_text(tags: &[Tag]) -> bool {
    let reads_text = |tag: &Tag| match tag.kind {
        Kind::Rule(spec, _) => tag.reading().is_none() && !spec.gate && !spec.transition,
        _ => false,
    };
    tags.iter().all(|tag| tag.reading().is_none()) && any(tags, &reads_text)
}
