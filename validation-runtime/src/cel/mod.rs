//! `cel`: a rule written in the Common Expression Language.
//!
//! The compiler checks what a rule reads against the types' [`outline`]. At run time [`convert`]
//! turns just that into CEL's values, and `validation-cel` runs the rule on them.

mod convert;
pub mod outline;

use std::cell::Cell;
use std::sync::OnceLock;

use convert::Converter;
use validation_cel::{Budget, Fault, Program, Reads, Rule, Value};
use validation_language::Stage;
use validation_language::wording::failed_rule;

use crate::Reason;
use crate::error::Shown;
use crate::kinds::record::Fields;
use crate::value::{Compare, Kind, Record, Site, Slot};
use crate::walk::{Finding, Flow, Likeness, Scope};

/// The API server's limit on the result of a `message_expression`.
const MAX_MESSAGE_BYTES: usize = 5 << 10;

/// A `cel` tag, which is compiled on first use.
pub struct LazyRule {
    pub rule: &'static str,
    pub message: Option<&'static str>,
    pub message_expression: Option<&'static str>,
    pub reason: Reason,
    pub optional_old_self: bool,
    pub compiled: OnceLock<(Program, Option<Program>)>,
}

impl LazyRule {
    fn programs(&self) -> &(Program, Option<Program>) {
        let compile =
            |source| Program::new(Rule::new(source).expect("the derive checked this rule"));
        self.compiled.get_or_init(|| (compile(self.rule), self.message_expression.map(compile)))
    }
}

impl<S: Site> Slot<'_, S> {
    /// An error stands `at` that slot.
    pub fn cel(self, rule: &LazyRule, at: Slot<impl Site>) {
        self.run_cel(rule, at, &|leaf, converter| S::Kind::inspect(leaf, converter));
    }

    /// On a variant, `self` is what the variant holds.
    pub fn cel_in_variant<L>(self, rule: &LazyRule, at: Slot<impl Site>)
    where
        S: Site<Kind = Fields<<S as Site>::Leaf, L>, Leaf: Record<L>>,
    {
        self.run_cel(rule, at, &|variant, converter| converter.contents::<_, L>(variant));
    }

    fn run_cel(
        self,
        rule: &LazyRule,
        at: Slot<impl Site>,
        convert: &dyn Fn(&S::Leaf, Converter) -> Value,
    ) {
        let scope = self.pair.scope;
        let side = |leaf: Option<&S::Leaf>, converter: Converter| {
            let mut value = leaf.map(|leaf| convert(leaf, converter));
            if value.is_none() {
                S::Kind::with_empty(|empty| value = Some(convert(empty, converter)));
            }
            value
        };
        let is_transition = rule.programs().0.rule().is_transition;
        let stored = if is_transition { self.predecessor() } else { self.baseline() };
        let trial = Trial {
            tag: rule,
            scope,
            new: &|converter| side(self.value(), converter),
            old: &|converter| side(stored?, converter),
            is_repair: &|| stored.is_some_and(|old| self.is(Likeness::Repaired, old)),
            may_ratchet: self.baseline().is_some(),
        };
        scope.run_costly::<S::Mode>(|| {
            if let Some(fault) = trial.failure()
                && scope.explains::<S::Mode>()
            {
                let value = at.shown().filter(|_| !at.pair.scope.is_sensitive());
                trial.refuse(
                    fault,
                    Scope { trail: at.pair.scope.trail, ..scope },
                    value,
                    self.sees_secret(),
                );
            }
        });
    }
}

/// One run of a rule, with all that depends on the value's type behind functions.
struct Trial<'a> {
    tag: &'a LazyRule,
    scope: Scope<'a>,
    new: &'a dyn Fn(Converter) -> Option<Value>,
    old: &'a dyn Fn(Converter) -> Option<Value>,
    /// Whether all that changed was malformed.
    is_repair: &'a dyn Fn() -> bool,
    may_ratchet: bool,
}

impl Trial<'_> {
    /// Rules that are not enforced have their own budget, so that they cannot cause an error.
    fn budget(&self) -> Budget<'_> {
        Budget::new(&self.scope.run().work[usize::from(self.scope.stage != Stage::Enforced)])
    }

    /// The two sides as far as they are read, and whether the stored one is malformed there.
    fn sides(&self, reads: &Reads, budget: &Budget) -> (Option<Value>, Option<Value>, bool) {
        let (comparison, is_malformed) = (self.scope.comparison(Likeness::Equal), Cell::new(false));
        let converter = Converter { reads, comparison, budget, saw_malformed: &is_malformed };
        let old = (self.old)(converter);
        let is_malformed = is_malformed.get();
        ((self.new)(converter), old, is_malformed)
    }

    fn evaluate(
        &self,
        program: &Program,
        new: &Value,
        old: Option<&Value>,
        budget: &Budget,
    ) -> Result<Value, Fault> {
        let old = match old.cloned() {
            old if self.tag.optional_old_self => Some(Value::Optional(old.map(Into::into))),
            old => old,
        };
        program.evaluate(new.clone(), old, budget)
    }

    /// `Some` if the rule refuses the value, with the fault if it gave no verdict.
    fn failure(&self) -> Option<Option<Fault>> {
        let (program, budget) = (&self.tag.programs().0, &self.budget());
        let Rule { reads, is_transition, .. } = program.rule();
        if !is_transition && self.scope.facts.has(Flow::CLEARED) {
            return None;
        }
        let (new, old, old_is_malformed) = self.sides(reads, budget);
        let (new, excuse) = (new?, old.as_ref().filter(|_| self.may_ratchet));
        let lacks_counterpart = *is_transition && old.is_none() && !self.tag.optional_old_self;
        if lacks_counterpart || excuse.is_some_and(|old| new.is_identical(old)) {
            return None;
        }
        let failure =
            |new, old| match self.evaluate(program, new, old, budget).and_then(|it| it.bool()) {
                Ok(passes) => (!passes).then_some(None),
                Err(fault) => Some(Some(fault)),
            };
        let fault = failure(&new, old.as_ref())?;
        if *is_transition
            && old_is_malformed
            && (fault == Some(Fault::Malformed) || (self.is_repair)())
        {
            return self.tag.optional_old_self.then(|| failure(&new, None))?;
        }
        // A value that is only respelled is refused if the rule cares about the spelling.
        let is_excused = excuse.is_some_and(|old| {
            new.equals(old, budget) == Ok(true) && failure(old, Some(old)).is_some()
        });
        // The object is refused in any case, most likely by the `format` or the rule that caused
        // this. A list's `cel` rules run last so that they can tell.
        let is_consequence = matches!(fault, Some(Fault::Malformed | Fault::TooCostly))
            && self.scope.run().has_errors.get();
        (!is_excused && !is_consequence).then_some(fault)
    }

    fn refuse(&self, fault: Option<Fault>, at: Scope, value: Option<Shown>, sees_secret: bool) {
        let aside = fault.as_ref().map(|fault| format!(" (could not be evaluated: {fault})"));
        let aside = format_args!("{}", aside.as_deref().unwrap_or_default());
        let reason = if fault.is_some() { Reason::Invalid } else { self.tag.reason };
        let is_transition = self.tag.programs().0.rule().is_transition;
        let value = value.filter(|_| matches!(reason, Reason::Invalid | Reason::Duplicate));
        let finding =
            Finding { value, aside: Some(aside), is_transition, ..Finding::new(reason, "cel") };
        at.report_with(finding, || {
            let computed =
                (fault.is_none() && !sees_secret).then(|| self.computed_message()).flatten();
            let fixed =
                || self.tag.message.map_or_else(|| failed_rule(self.tag.rule).into(), Into::into);
            computed.map_or_else(fixed, Into::into)
        });
    }

    /// As in the API server, one that fails, or is not one line of text, gives way to `message`.
    fn computed_message(&self) -> Option<String> {
        let (program, budget) = (self.tag.programs().1.as_ref()?, &self.budget());
        let (new, old, _) = self.sides(&program.rule().reads, budget);
        let Value::String(text) = self.evaluate(program, &new?, old.as_ref(), budget).ok()? else {
            return None;
        };
        let text = text.trim();
        (!text.is_empty() && !text.contains('\n') && text.len() <= MAX_MESSAGE_BYTES)
            .then(|| text.into())
    }
}
