//! Stage 4: writes the impls. Everything that they do is a call into the runtime.

mod block;
mod bounds;
#[cfg(feature = "cel")]
mod cel;
mod condition;
mod constant;
#[cfg(feature = "describe")]
mod describe;
mod field;
mod guard;
mod reach;
mod record;
mod relation;
mod rule;
mod stand_in;
mod type_checks;
mod view;

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;

use crate::hoist::plan::Plan;
use crate::model::{Body, Item, Kind, ListType, PathStep, Reach, Tag, any};

/// `quote!`, with errors pointing at `$span`. Local names are the macro's own wherever the tag
/// came from, so they meet each other and never the user's.
macro_rules! code_at {
    ($span:expr => $($tokens:tt)*) => {
        quote::quote_spanned!($span.resolved_at(proc_macro2::Span::mixed_site())=> $($tokens)*)
    };
}

macro_rules! code {
    ($($tokens:tt)*) => {
        quote::quote_spanned!(proc_macro2::Span::mixed_site()=> $($tokens)*)
    };
}

use {code, code_at};

/// Where in the type code is being written.
#[derive(Clone, Copy)]
struct Emitter<'a> {
    item: &'a Item,
    /// The type's own, with the bounds that its fields need.
    generics: &'a syn::Generics,
    /// The type that gets the impls, and the lens that it has them under.
    subject: &'a syn::Type,
    lens: &'a TokenStream,
    is_recursive: bool,
    /// The struct or variant whose fields tags name.
    holder: &'a Body,
    variant: Option<&'a syn::Ident>,
    /// Whether the slot is the holder itself.
    on_holder: bool,
    /// Whether a field's block ends by descending. A newtype leaves that to the field that holds
    /// it, unless only the newtype knows how the items pair.
    descends: bool,
    /// The `item` or `entry` that the slot is. When it is absent, its path does not name it.
    part: Option<&'a Reach>,
    /// Inside a probe: its id, and whether it tries the looser side of `relaxed`.
    probing: Option<(u32, bool)>,
}

pub fn item(item: &Item, plan: &Plan) -> TokenStream {
    let emitter = Emitter {
        item,
        generics: &bounds::generics(item),
        subject: &item.validated_type(),
        lens: &stand_in::lens(item),
        is_recursive: bounds::is_recursive(item),
        holder: &item.body,
        variant: None,
        on_holder: !item.is_newtype(),
        descends: !item.is_newtype(),
        part: None,
        probing: None,
    };
    let (runtime, is_newtype) = (&item.runtime, item.is_newtype());
    let mut impls = if is_newtype { emitter.newtype(plan) } else { emitter.record(plan) };
    impls.extend([
        emitter.value(),
        emitter.stand_in(),
        view::aliases(item),
        emitter.aliases(),
        emitter.type_checks(),
    ]);
    #[cfg(feature = "describe")]
    impls.extend(emitter.describe());
    #[cfg(feature = "cel")]
    impls.extend([emitter.cel_outline(), emitter.cel_checks(false)]);
    code! {
        #[doc(hidden)]
        #[allow(deprecated)]
        const _: () = {
            use #runtime::__private as __rt;
            #impls
        };
    }
}

impl Emitter<'_> {
    /// `impl Trait for Type`, with the bounds that its fields need.
    fn header(&self, name: impl ToTokens) -> TokenStream {
        let (subject, (parameters, _, bounds)) = (self.subject, self.generics.split_for_impl());
        code!(#[automatically_derived] impl #parameters __rt::#name for #subject #bounds)
    }

    /// What the type's own attributes say about it, each as `.and(…)`.
    fn traits(&self, more: &[(bool, &str)]) -> TokenStream {
        let own = [
            (any(&self.holder.tags, &Tag::is_sensitive), "SENSITIVE"),
            (self.item.is_converted, "CONVERTED"),
        ];
        let names =
            own.iter().chain(more).filter(|it| it.0).map(|it| ident(it.1, Span::call_site()));
        code!(#(.and(__rt::Traits::#names))*)
    }

    /// A newtype is the value inside, with tags of its own.
    fn newtype(&self, plan: &Plan) -> TokenStream {
        let (lens, field) = (self.lens, &self.holder.fields[0]);
        let (header, member, inner) =
            (self.header(code!(Peel<#lens>)), &field.name.0, self.as_trait(field, "Peel"));
        let traits = self.traits(&[
            (true, "NEWTYPE"),
            (plan.local.tasks.len() + plan.hoisted.len() > 1, "WRAPPED"),
            (rule::judges_text(&self.holder.tags), "JUDGES_TEXT"),
        ]);
        let (checks, rules) = (self.generic_checks(), self.plan(plan));
        // Another crate's type must have no more than the one field.
        let rest = self.holder.skips_fields.then(|| code!(..));
        code! {
            #header {
                type Kind = #inner::Kind;
                type Presence = #inner::Presence;

                const TRAITS: __rt::Traits = #inner::TRAITS #traits;

                #[inline]
                fn leaf(Self { #member: field, #rest }: &Self) -> __rt::Option<&__rt::Leaf<Self, #lens>> {
                    #inner::leaf(field)
                }

                #[inline]
                fn check_wrappers<__Mode: __rt::Mode>(pair: __rt::Pair<'_, __rt::Leaf<Self, #lens>>) -> __rt::Flow {
                    let slot = __rt::SlotOf::<Self, #lens, __Mode> { pair };
                    #checks
                    let mut flow = __rt::Flow::SKIP;
                    #rules
                    flow
                }
            }
        }
    }

    fn value(&self) -> TokenStream {
        let lens = self.lens;
        let header = self.header(code!(Value<#lens>));
        let own = self.item.bodies().any(|body| body.has(Tag::is_transition));
        let is_settled =
            |tag: &Tag| matches!(tag.kind, Kind::Opaque | Kind::ListType(ListType::Atomic));
        let fields = self
            .item
            .fields()
            .filter(|(tags, field)| !own && !field.is_primitive() && !any(tags, &is_settled));
        let types = Vec::from_iter(fields.map(|(tags, field)| {
            let (ty, lens) = (self.ty(field), view::lens(tags));
            code!(<#ty as __rt::Value<#lens>>)
        }));
        let inherited = types.iter().filter(|_| self.item.is_newtype());
        // A newtype has made sure of this itself.
        let strands = self.item.is_newtype().then(|| {
            code!(
                const STRANDS_TRANSITIONS: __rt::bool = false;
            )
        });
        code! {
            #header {
                #strands
                const OWN_TRANSITIONS: __rt::bool = #own #(| #inherited::OWN_TRANSITIONS)*;
                const NEAR_TRANSITIONS: __rt::bool = #own #(| #types::NEAR_TRANSITIONS)*;
                const FAR_TRANSITIONS: __rt::bool = #own #(| #types::FAR_TRANSITIONS)*;
            }
        }
    }

    /// The id of a tag, which errors carry so that tools can find it in the description.
    fn rule_id(&self, tag: &Tag) -> TokenStream {
        let (name, index) = (format!("::{}", self.item.ident), tag.index);
        code!(__rt::RuleId { owner: ::core::concat!(::core::module_path!(), #name), index: #index })
    }
}

fn ident(name: &str, span: Span) -> syn::Ident {
    syn::Ident::new(name, span.resolved_at(Span::mixed_site()))
}

fn step(step: &PathStep) -> TokenStream {
    match step {
        PathStep::Stay => code!(__rt::Step::Stay),
        PathStep::Field(name) => code!(__rt::Step::Field(#name)),
        PathStep::Index(index) => code!(__rt::Step::Index(#index)),
    }
}

fn option(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or(code!(__rt::None), |value| code!(__rt::Some(#value)))
}

/// `(first, (second, last))`.
fn nested(items: impl DoubleEndedIterator<Item = TokenStream>) -> TokenStream {
    items.rev().reduce(|rest, first| code!((#first, #rest))).unwrap_or_else(|| code!(()))
}
