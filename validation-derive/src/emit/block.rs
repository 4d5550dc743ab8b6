//! The control flow of a plan. Each nested value shadows the name `slot`.

use proc_macro2::{Span, TokenStream};

use super::{Emitter, code, code_at, constant, field, ident, step};
use crate::hoist::plan::{
    Access, Action, Block, Guard, Hoisted, Input, Plan, Probe, Refinement, Step,
};
use crate::model::{Condition, Constant, Field, Literal, Reach, Tag, Variant, Wrapper, any};

impl<'a> Emitter<'a> {
    pub(super) fn plan(&self, plan: &Plan) -> TokenStream {
        let local = self.block(&plan.local);
        if plan.hoisted.is_empty() {
            return local;
        }
        let hoisted = plan.hoisted.iter().map(|hoisted| self.hoisted(hoisted));
        code!({ #local } #({ #hoisted })*)
    }

    /// The plan of a struct or variant, whose slot stays at hand as `holder`.
    pub(super) fn holder_plan(&self, plan: &Plan) -> TokenStream {
        let plan = self.plan(plan);
        code!(let holder = slot; #plan)
    }

    fn hoisted(&self, Hoisted { conditions, input, block }: &Hoisted) -> TokenStream {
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

    fn steps(&self, block: &Block) -> TokenStream {
        let (gates, mut rules): (Vec<_>, Vec<_>) =
            block.steps.iter().partition(|step| step.is_gate());
        // A `cel` rule keeps quiet about a string that its `format` has already refused.
        rules.sort_by_key(|step| step.tag.is_some_and(Tag::is_cel));
        // A struct's own fields are by far the most steps, so they get the shortest code.
        let own_field = |step: &Step<'_>| {
            step.tag.is_none() && self.variant.is_none() && matches!(step.action, Action::Into(..))
        };
        let fields = rules
            .iter()
            .any(|step| own_field(step))
            .then(|| code!(let __rt::Some((parent, new, old)) = slot.fields() else { return };));
        let rules = fields.into_iter().chain(rules.iter().map(|step| match &step.action {
            Action::Into(Access::Field(field), block) if own_field(step) => {
                self.own_field(field, block)
            }
            _ => self.step(step),
        }));
        if gates.is_empty() {
            return code!(#(#rules)*);
        }
        let gates = gates.iter().map(|step| self.gate(step));
        code!(if let __rt::Some(slot) = slot.after(#(#gates)|*) { #(#rules)* })
    }

    fn own_field(&self, field: &Field, block: &Block) -> TokenStream {
        let (view, label, member) = (self.view(field), self.label(field), &field.name.0);
        let (value, arguments) = (
            code!(<_ as __rt::Value<#view>>),
            code!((&parent, &#label, &new.#member, &old.#member)),
        );
        if let [Step { action: Action::Descend(_), .. }] = block.steps.as_slice() {
            let check = self.generic_type_check(field);
            return code!(#check #value::check_field #arguments;);
        }
        let inside = Self { on_holder: false, ..*self }.block(block);
        let rules = code!(if let __rt::Some(slot) = #value::field #arguments { #inside });
        // A debug build gives every temporary its own stack space. In a recursive type, a frame for each
        // field keeps that from adding up at every level.
        if self.is_recursive { code!((|| #rules)();) } else { rules }
    }

    fn block(&self, block: &Block) -> TokenStream {
        let forked =
            block.forks.iter().rfold(self.steps(block), |otherwise, (guards, identity)| {
                let (guards, refine) =
                    (self.guards(guards), refine(std::slice::from_ref(identity)));
                let steps = Self { descends: true, ..*self }.steps(block);
                code!(if slot.enforces(#guards) { #refine #steps } else { #otherwise })
            });
        let used = |probe: &&Probe| {
            self.probing.is_none() && (block.uses(probe.id) || !block.forks.is_empty())
        };
        let (refine, probes) = (
            refine(&block.refinements),
            block.probes.iter().filter(used).map(|probe| self.probe(probe)),
        );
        code!(#refine #(#probes)* #forked)
    }

    fn probe(&self, probe: &Probe) -> TokenStream {
        let side = |loose| {
            let plan = Emitter { probing: Some((probe.id, loose)), conditions: &[], ..*self }
                .plan(&probe.plan);
            let holder = (!probe.plan.hoisted.is_empty() && !self.item.is_newtype())
                .then(|| code!(let holder = holder.as_stored();));
            code!(|slot| { #holder #plan })
        };
        let (allowance, strict) = (allowance(probe.id), side(false));
        match probe.option.map(|_| side(true)) {
            Some(loose) => code!(let #allowance = slot.relaxed(#strict, #loose);),
            None => code!(let #allowance = slot.tightened(#strict);),
        }
    }

    pub(super) fn guards(&self, guards: &[Guard]) -> TokenStream {
        let allowance = |probe| match self.probing {
            Some(_) => code!(__rt::Allowance(false)),
            None => allowance(probe),
        };
        let guards = guards.iter().map(|guard| match guard {
            Guard::Relaxed { probe, loose, .. }
                if self.probing.is_some_and(|(id, _)| id == *probe) =>
            {
                let on = self.probing == Some((*probe, *loose));
                code!(Assumed(#on))
            }
            Guard::Relaxed { probe, option, loose } => {
                let allowance = allowance(*probe);
                code!(Relaxed(#option, #allowance, #loose))
            }
            Guard::Tightened { probe } => {
                let allowance = allowance(*probe);
                code!(Tightened(#allowance))
            }
            Guard::Plain(Wrapper::IfEnabled(option)) => code!(IfEnabled(#option)),
            Guard::Plain(Wrapper::IfDisabled(option)) => code!(IfDisabled(#option)),
            Guard::Plain(Wrapper::IfSubresource(path)) => code!(IfSubresource(#path)),
            Guard::Plain(Wrapper::IfNotSubresource(path)) => code!(IfNotSubresource(#path)),
            Guard::Plain(Wrapper::Alpha { .. }) => code!(Alpha),
            Guard::Plain(Wrapper::Beta { .. }) => code!(Beta),
            Guard::Plain(Wrapper::Warn) => code!(Warn),
            Guard::Plain(Wrapper::Tightened | Wrapper::From | Wrapper::To) => code!(Assumed(true)),
        });
        code!(&[#(__rt::Guard::#guards),*])
    }

    fn gate(&self, step: &Step) -> TokenStream {
        let (refine, action) = (refine(&step.refinements), self.action(step));
        if step.guards.is_empty() {
            return action;
        }
        let guards = self.guards(&step.guards);
        code!(match slot.under(#guards) { __rt::Some(slot) => { #refine slot.staged(#action) } _ => __rt::Flow::GO })
    }

    fn step(&self, step: &Step) -> TokenStream {
        let (refine, action) = (refine(&step.refinements), self.action(step));
        if step.guards.is_empty() {
            return code!(#action;);
        }
        let guards = self.guards(&step.guards);
        code!(if let __rt::Some(slot) = slot.under(#guards) { #refine #action; })
    }

    fn action(&self, step: &Step) -> TokenStream {
        let span = step.tag.map_or_else(Span::call_site, |tag| tag.span);
        let slot =
            match step.tag.filter(|_| cfg!(feature = "describe")).map(|tag| self.rule_id(tag)) {
                Some(id) => code_at!(span => slot.rule(&#id)),
                None => code_at!(span => slot),
            };
        match (&step.action, step.tag) {
            (Action::Rule(setting), Some(tag)) => self.rule(&slot, tag, *setting, &step.guards),
            (Action::SkipUnset, _) => code!(slot.optional()),
            (Action::Unique, _) => code_at!(span => #slot.unique()),
            (Action::Expect(expectation), _) => super::rule::expect(expectation, span),
            (Action::Into(access, block), _) => self.reach(*access, block, span),
            (Action::Group(group), _) => self.group(&slot, group, span),
            (Action::Dependency { trigger, other, required }, _) => {
                self.dependency(&slot, *trigger, other, *required, span)
            }
            (Action::Unlisted { discriminator, modes }, _) => {
                self.unlisted(&slot, discriminator, modes)
            }
            (Action::Descend(field), _) => {
                let (check, value) =
                    (self.generic_type_check(field), self.as_trait(field, "Value"));
                if self.descends {
                    code!(#check #value::descend(slot))
                } else {
                    code!(#check flow = #value::unwrap(slot))
                }
            }
            (Action::Variant { variant, exclusion, content }, _) => {
                self.variant(variant, exclusion, content)
            }
            (Action::Rule(_) | Action::When(..) | Action::Relation(_), _) => code!(),
        }
    }

    fn reach(&self, access: Access, block: &Block, span: Span) -> TokenStream {
        let on_holder = self.on_holder && matches!(access, Access::Here);
        let inside = Self { on_holder, ..*self }.block(block);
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
            Access::Field(_) | Access::Reach(Reach::Item(_) | Reach::Entry(_)) => {
                let part = self.part(access, span);
                code!(if let __rt::Some(slot) = #part.changed() { #inside })
            }
            Access::Reach(Reach::Subfield(_)) => {
                let part = self.part(access, span);
                code!(if let __rt::Some(slot) = slot.present() { if let __rt::Some(slot) = #part.changed() { #inside } })
            }
        }
    }

    /// The slot of one field, item or entry of `slot`.
    pub(super) fn part(&self, access: Access, span: Span) -> TokenStream {
        let slot = code_at!(span => slot);
        match access {
            Access::Field(field) => self.field_slot(&slot, field),
            Access::Reach(Reach::Subfield(name)) => field::subfield(&slot, name),
            Access::Reach(Reach::Item(keys)) => {
                let tests = keys.iter().map(|(name, value)| {
                    let (member, id, value) = (&name.0, name.id(), constant::operand(value));
                    code_at!(name.span() => __rt::key_is::<#id, _, _>(item, &item.#member, #value))
                });
                code_at!(span => slot.item(|item| #(#tests)&&*))
            }
            Access::Reach(Reach::Entry(key)) => {
                let key = constant::operand(key);
                code_at!(span => slot.entry(#key))
            }
            Access::Here | Access::Reach(_) => slot,
        }
    }

    fn variant(&self, variant: &Variant, exclusion: &Plan, content: &Plan) -> TokenStream {
        let (name, inside) = (&variant.ident, Emitter { ..*self }.in_variant(variant));
        let hide = any(&variant.body.tags, &Tag::is_sensitive)
            .then(|| code!(let slot = slot.sensitive();));
        let plans = [(variant.name_step(), exclusion), (variant.content_step(), content)];
        let plans = plans.iter().filter(|(_, plan)| !plan.is_empty()).map(|(at, plan)| {
            let (at, plan) = (step(at), inside.holder_plan(plan));
            code!({ let slot = slot.variant(#at); let slot = slot.anchored(); #hide #plan })
        });
        let plans: TokenStream = plans.collect();
        if plans.is_empty() {
            plans
        } else {
            code!(if let __rt::Some(Self::#name { .. }) = slot.value() { #plans })
        }
    }
}

fn refine(refinements: &[Refinement]) -> TokenStream {
    let refinements = refinements.iter().map(field::refinement);
    code!(#(let slot = slot.refine::<#refinements>();)*)
}

fn allowance(probe: u32) -> TokenStream {
    let name = ident(&format!("allowance{probe}"), Span::call_site());
    code!(#name)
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
