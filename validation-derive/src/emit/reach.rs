//! The way from a value to its fields, items and variants.

use proc_macro2::{Span, TokenStream};

use super::{Emitter, code, code_at, constant, field, step};
use crate::hoist::plan::{Access, Block, Plan};
use crate::model::{Field, Reach, Tag, Variant, any};

impl Emitter<'_> {
    pub(super) fn own_field(&self, field: &Field, block: &Block) -> TokenStream {
        let (value, label, member) =
            (self.as_trait(field, "Value"), field::label(field), &field.name.0);
        let (arguments, inside) =
            (code!(parent, #label, &new.#member, &old.#member), Self { on_holder: false, ..*self });
        // The last task descends, which both of these do.
        match &block.tasks[..block.tasks.len() - 1] {
            [] => return code!(#value::untagged(#arguments);),
            tasks => {
                if let Some(rules) = inside.as_rules(block, tasks) {
                    return code!(#value::field(#arguments, #rules););
                }
            }
        }
        let inside = inside.block(block);
        let rules = code!(if let __rt::Some(slot) = #value::open(#arguments) { #inside });
        // A debug build gives every temporary its own stack space. In a recursive type, a frame for each
        // field keeps that from adding up at every level.
        if self.is_recursive { code!((|| #rules)();) } else { rules }
    }

    pub(super) fn reach(&self, access: Access, block: &Block, span: Span) -> TokenStream {
        let on_holder = self.on_holder && matches!(access, Access::Here);
        let part = match access {
            Access::Reach(reach) => Some(reach),
            Access::Here => self.part,
            Access::Field(_) => None,
        };
        let inside = Emitter { on_holder, part, ..*self }.block(block);
        match access {
            Access::Here => code!({ #inside }),
            Access::Reach(Reach::EachVal) => code_at!(span => slot.each_val(|slot| { #inside })),
            Access::Reach(Reach::EachKey) => code_at!(span => slot.each_key(|slot| { #inside })),
            Access::Reach(Reach::IfInt) => {
                code_at!(span => if let __rt::Some(slot) = slot.if_int() { #inside })
            }
            Access::Reach(Reach::IfString) => {
                code_at!(span => if let __rt::Some(slot) = slot.if_string() { #inside })
            }
            Access::Field(_)
            | Access::Reach(
                Reach::Item(_) | Reach::Entry(_) | Reach::Matching(_) | Reach::Total(_),
            ) => {
                let part = self.part(access, span);
                code!(if let __rt::Some(slot) = #part.changed() { #inside })
            }
            Access::Reach(Reach::Subfield(_)) => {
                let part = self.part(access, span);
                code!(if let __rt::Some(slot) = slot.present() { if let __rt::Some(slot) = #part.changed() { #inside } })
            }
        }
    }

    /// The slot of one part of `slot`.
    pub(super) fn part(&self, access: Access, span: Span) -> TokenStream {
        let slot = code_at!(span => slot);
        match access {
            Access::Field(field) => self.field_slot(&slot, field),
            Access::Reach(Reach::Subfield(name)) => field::subfield(&slot, name),
            Access::Reach(Reach::Item(keys)) => {
                let tests = keys.iter().map(|(name, value)| {
                    let (member, id, value) = (&name.0, name.id(), constant::operand(value));
                    code_at!(name.span() => item.has::<#id, _, _>(&item.0.#member, #value))
                });
                code_at!(span => slot.item(|item| #(#tests)&&*))
            }
            Access::Reach(Reach::Entry(key)) => {
                let key = constant::operand(key);
                code_at!(span => slot.entry(#key))
            }
            Access::Reach(Reach::Matching(condition)) => {
                let test = self.item_condition(condition);
                code_at!(span => __rt::Filtered::slot(&__rt::Filter::select(&slot.matching(#test))))
            }
            Access::Reach(Reach::Total(path)) => {
                let bind = self.bind_path(&code!(addend), &code!(item), false, path);
                let addend = code_at!(path.last().map_or(span, |it| it.span()) => __rt::Slot::addend(addend, teller));
                code_at!(span => __rt::Total::slot(&slot.total(|item, teller| { #bind #addend })))
            }
            Access::Here | Access::Reach(_) => slot,
        }
    }

    pub(super) fn variant(
        &self,
        variant: &Variant,
        exclusion: &Plan,
        content: &Plan,
    ) -> TokenStream {
        let (name, inside) = (&variant.ident, self.in_variant(variant));
        let hide = any(&variant.body.tags, &Tag::is_sensitive)
            .then(|| code!(let slot = slot.sensitive();));
        let plans = [(variant.name_step(), exclusion), (variant.content_step(), content)];
        let plans = plans.iter().filter(|(_, plan)| !plan.is_empty()).map(|(at, plan)| {
            let (at, plan) = (step(at), inside.holder_plan(plan));
            code!({ let slot = slot.variant(#at); #hide #plan })
        });
        let plans: TokenStream = plans.collect();
        if plans.is_empty() {
            plans
        } else {
            code!(if let __rt::Some(Self::#name { .. }) = slot.value() { #plans })
        }
    }
}
