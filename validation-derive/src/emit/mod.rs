//! Stage 4: writes the impls. Everything that they do is a call into the runtime.

mod block;
mod bounds;
#[cfg(feature = "cel")]
mod cel;
mod constant;
#[cfg(feature = "describe")]
mod describe;
mod field;
mod guard;
mod hoisted;
mod reach;
mod record;
mod relation;
mod rule;
mod type_checks;

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;

use crate::hoist::plan::Plan;
use crate::model::{Body, Condition, Item, PathStep, Reach, Tag, any};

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
    is_recursive: bool,
    /// The struct or variant whose fields tags name.
    holder: &'a Body,
    variant: Option<&'a syn::Ident>,
    /// Whether the slot is the holder itself.
    on_holder: bool,
    /// Whether a field's block ends by descending. A newtype leaves that to the field that holds
    /// it, unless only the newtype knows how the items pair.
    descends: bool,
    /// The conditions of the hoisted rule being written.
    conditions: &'a [Condition],
    /// The `item` or `entry` that the slot is. When it is absent, its path does not name it.
    part: Option<&'a Reach>,
    /// Inside a probe: its id, and whether it tries the looser side of `relaxed`.
    probing: Option<(u32, bool)>,
}

pub fn item(item: &Item, plan: &Plan) -> TokenStream {
    let emitter = Emitter {
        item,
        generics: &bounds::generics(item),
        is_recursive: bounds::is_recursive(item),
        holder: &item.body,
        variant: None,
        on_holder: !item.is_newtype(),
        descends: !item.is_newtype(),
        conditions: &[],
        part: None,
        probing: None,
    };
    let (runtime, ident) = (&item.runtime, &item.ident);
    let remote = item.remote.as_ref().map(|remote| code!(use #remote as #ident;));
    let impls = if item.is_newtype() { emitter.newtype(plan) } else { emitter.record(plan) };
    let (value, views, checks) = (emitter.value(), emitter.view_aliases(), emitter.type_checks());
    code! {
        #[doc(hidden)]
        #[allow(deprecated)]
        const _: () = {
            use #runtime::__private as __rt;
            #remote
            #views
            #impls
            #value
            #checks
        };
    }
}

impl Emitter<'_> {
    /// `impl Trait for Type`, with the bounds that its fields need.
    fn header(&self, name: impl ToTokens) -> TokenStream {
        let (ident, (parameters, arguments, bounds)) =
            (&self.item.ident, self.generics.split_for_impl());
        code!(#[automatically_derived] impl #parameters __rt::#name for #ident #arguments #bounds)
    }

    /// A newtype is the value inside, with tags of its own.
    fn newtype(&self, plan: &Plan) -> TokenStream {
        let (header, field, tags) =
            (self.header(code!(Peel)), &self.holder.fields[0], &self.holder.tags);
        let (member, inner) = (&field.name.0, self.as_trait(field, "Peel"));
        let (sensitive, wrapped) =
            (any(tags, &Tag::is_sensitive), plan.local.steps.len() + plan.hoisted.len() > 1);
        let cel_checks = self.cel_checks(true);
        let hide = sensitive.then(|| code!(let slot = slot.sensitive();));
        let (judges_empty, judges_text, rules) =
            (rule::judges_empty(tags), rule::judges_text(tags), self.plan(plan));
        code! {
            #header {
                type Kind = #inner::Kind;
                type Presence = #inner::Presence;

                const SENSITIVE: __rt::bool = #sensitive || #inner::SENSITIVE;
                const OPAQUE: __rt::bool = #inner::OPAQUE;
                const WRAPPED: __rt::bool = #wrapped || #inner::WRAPPED;
                const JUDGES_EMPTY: __rt::bool = #judges_empty || #inner::JUDGES_EMPTY;
                const JUDGES_TEXT: __rt::bool = #judges_text || #inner::JUDGES_TEXT;

                #[inline]
                fn leaf(this: &Self) -> __rt::Option<&__rt::Leaf<Self>> {
                    #inner::leaf(&this.#member)
                }

                #[inline]
                fn check_wrappers<__Mode: __rt::Mode>(pair: __rt::Pair<'_, __rt::Leaf<Self>>) -> __rt::Flow {
                    let slot = __rt::SlotOf::<Self, __rt::Plain, __Mode>::new(pair);
                    #cel_checks
                    #hide
                    let mut flow = __rt::Flow::SKIP;
                    #rules
                    flow
                }
            }
        }
    }

    fn value(&self) -> TokenStream {
        let header = self.header(code!(Value));
        let own = self.item.bodies().any(|body| body.has(Tag::is_transition));
        let checked = |body: &'_ Body| {
            let fields = body.fields.iter().filter(|field| !field::is_opaque(body.tags_of(field)));
            fields.map(|field| self.as_plain_value(field)).collect::<Vec<_>>()
        };
        let types: Vec<_> = self.item.bodies().flat_map(checked).filter(|_| !own).collect();
        let inherited = types.iter().filter(|_| self.item.is_newtype());
        #[cfg(feature = "describe")]
        let describe = self.describe();
        #[cfg(not(feature = "describe"))]
        let describe = code!();
        code! {
            #header {
                const OWN_TRANSITIONS: __rt::bool = #own #(| #inherited::OWN_TRANSITIONS)*;
                const TRANSITIONS: __rt::bool = #own #(| #types::TRANSITIONS)*;
                #describe
            }
        }
    }

    /// The id of a tag, which errors carry so that tools can find it in the description.
    fn rule_id(&self, tag: &Tag) -> TokenStream {
        let (name, index) = (format!("::{}", self.item.ident), tag.index);
        code!(__rt::RuleId { owner: ::core::concat!(::core::module_path!(), #name), index: #index })
    }
}

#[cfg(not(feature = "cel"))]
impl Emitter<'_> {
    fn cel_outline(&self) -> TokenStream {
        code!()
    }

    fn cel_checks(&self, _generic: bool) -> TokenStream {
        code!()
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
