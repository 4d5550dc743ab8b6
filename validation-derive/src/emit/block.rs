//! The control flow of a plan. Each nested value shadows the name `slot`.

use proc_macro2::{Span, TokenStream};

use super::{Emitter, code, code_at, field};
use crate::hoist::plan::{Access, Action, Block, Plan, Probe, Refinement, Step};
use crate::model::Tag;

impl Emitter<'_> {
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

    pub(super) fn block(&self, block: &Block) -> TokenStream {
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
}

fn refine(refinements: &[Refinement]) -> TokenStream {
    let refinements = refinements.iter().map(field::refinement);
    code!(#(let slot = slot.refine::<#refinements>();)*)
}
