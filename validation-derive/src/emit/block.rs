//! The control flow of a plan. Each nested value shadows the name `slot`.

use proc_macro2::{Span, TokenStream};

use super::{Emitter, code, code_at, constant, nested, view};
use crate::hoist::plan::{Access, Action, Block, Hoisted, Input, Plan, Probe, Refinement, Task};
use crate::model::{Field, Tag};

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

    /// The plan of the type itself. Most structs have tags only on their fields, and need no slot.
    pub(super) fn record_plan(&self, plan: &Plan) -> TokenStream {
        if plan.hoisted.is_empty()
            && plan.local.tasks.iter().all(|task| self.own_field_of(task).is_some())
        {
            return self.plan(plan);
        }
        let (lens, plan) = (self.lens, self.holder_plan(plan));
        code!(let slot = parent.slot::<__rt::Fields<Self, #lens>>(new, old); #plan)
    }

    /// A hoisted rule behind its conditions, with the other field that it reads.
    fn hoisted(&self, Hoisted { conditions, input, block }: &Hoisted) -> TokenStream {
        let block = self.block(block);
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
            let condition = self.condition(condition);
            code!(if let __rt::Some(slot) = slot.when(&#condition) { #inside })
        })
    }

    /// The field that a task checks, with all of its tags and its type.
    fn own_field_of<'a>(&self, task: &'a Task) -> Option<(&'a Field, &'a Block<'a>)> {
        match &task.action {
            Action::Into(Access::Field(field), block)
                if self.variant.is_none() && block.descends() =>
            {
                Some((field, block))
            }
            _ => None,
        }
    }

    fn tasks(&self, block: &Block) -> TokenStream {
        let (gates, mut rules): (Vec<_>, Vec<_>) =
            block.tasks.iter().partition(|task| task.is_gate());
        // A `cel` rule keeps quiet about a string that its `format` has already refused.
        rules.sort_by_key(|task| task.tag.is_some_and(Tag::is_cel));
        let has_fields = rules.iter().any(|task| self.own_field_of(task).is_some());
        let rules = rules.iter().map(|task| match self.own_field_of(task) {
            Some((field, block)) => self.own_field(field, block),
            None => self.task(task),
        });
        if gates.is_empty() {
            return code!(#(#rules)*);
        }
        let gates = gates.iter().map(|task| self.gate(task));
        let fields = has_fields
            .then(|| code!(let __rt::Some((parent, new, old)) = slot.fields() else { return };));
        code!(if let __rt::Some(slot) = slot.after(#(#gates)|*) { #fields #(#rules)* })
    }

    /// The gates and the other tasks of a block as two values, if they all are rules that always run.
    pub(super) fn as_rules(&self, block: &Block, tasks: &[Task]) -> Option<TokenStream> {
        if !block.refinements.is_empty()
            || !block.forks.is_empty()
            || tasks.iter().any(|task| !task.guards.is_empty())
        {
            return None;
        }
        let rules = |gates: bool| {
            let rules =
                tasks.iter().filter(|task| task.is_gate() == gates).map(|task| self.as_rule(task));
            rules.collect::<Option<Vec<_>>>().map(|rules| nested(rules.into_iter()))
        };
        let (gates, others) = (rules(true)?, rules(false)?);
        Some(code!(#gates, #others))
    }

    pub(super) fn block(&self, block: &Block) -> TokenStream {
        let forked =
            block.forks.iter().rfold(self.tasks(block), |otherwise, (guards, identity)| {
                let (guards, refine) =
                    (self.guards(guards), refine(std::slice::from_ref(identity)));
                let tasks = Self { descends: true, ..*self }.tasks(block);
                code!(if slot.enforces(#guards) { #refine #tasks } else { #otherwise })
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

    fn gate(&self, task: &Task) -> TokenStream {
        let (refine, action) = (refine(&task.refinements), self.action(task));
        if task.guards.is_empty() {
            return action;
        }
        let guards = self.guards(&task.guards);
        code!(match slot.under(#guards) { __rt::Some(slot) => { #refine slot.staged(#action) } _ => __rt::Flow::GO })
    }

    fn task(&self, task: &Task) -> TokenStream {
        let (refine, action) = (refine(&task.refinements), self.action(task));
        if task.guards.is_empty() {
            return code!(#action;);
        }
        let guards = self.guards(&task.guards);
        code!(if let __rt::Some(slot) = slot.under(#guards) { #refine #action; })
    }

    fn action(&self, task: &Task) -> TokenStream {
        let span = task.tag.map_or_else(Span::call_site, |tag| tag.span);
        if let Some(rule) = self.as_rule(task) {
            return code_at!(span => slot.apply(#rule));
        }
        let slot = self.marked_slot(task);
        match (&task.action, task.tag) {
            (Action::Rule(_), Some(tag)) => self.call(&slot, tag),
            (Action::Expect(expectation), _) => super::rule::expect_key(expectation),
            (Action::Into(access, block), _) => self.reach(*access, block, span),
            (Action::Group(group), _) => self.group(&slot, group, span),
            (Action::Dependency { trigger, other, required }, _) => {
                self.dependency(&slot, *trigger, other, *required, span)
            }
            (Action::Unlisted { discriminator, modes }, _) => {
                self.unlisted(&slot, discriminator, modes)
            }
            (Action::With(name, stand_in), _) => {
                let (member, id) = (&name.0, name.id());
                code_at!(span => slot.subfield(|parent| &parent.#member).check_with::<#id, #stand_in, _>())
            }
            (Action::Descend(field), _) => {
                let (ty, view) = (self.ty(field), self.view(field));
                if self.descends {
                    code!(slot.descend::<#ty, #view>())
                } else {
                    code!(flow = slot.unwrap::<#ty, #view>())
                }
            }
            (Action::Variant { variant, exclusion, content }, _) => {
                self.variant(variant, exclusion, content)
            }
            (
                Action::Rule(_)
                | Action::SkipUnset
                | Action::Unique
                | Action::When(..)
                | Action::Relation(_),
                _,
            ) => code!(),
        }
    }
}

fn refine(refinements: &[Refinement]) -> TokenStream {
    let refinements = refinements.iter().map(view::refinement);
    code!(#(let slot = slot.refine::<#refinements>();)*)
}
