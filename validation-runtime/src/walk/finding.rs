//! From a failed rule to its error.

use std::borrow::Cow;
use std::fmt::{self, Write};

use validation_language::tags::ValueTag;
use validation_language::wording::{self, AND, WHEN, WHOSE};

use super::{Flow, Scope, Step};
use crate::error::{Shown, sentence};
use crate::{Error, Reason};

/// An error, but for its path and what it demands.
pub(crate) struct Finding<'a> {
    pub reason: Reason,
    /// Empty where the reason alone names the rule.
    pub origin: &'static str,
    pub value: Option<Shown>,
    /// What follows the demand and its conditions, such as `, but has 6`.
    pub aside: Option<fmt::Arguments<'a>>,
    pub is_transition: bool,
}

impl Finding<'_> {
    #[inline]
    pub fn new(reason: Reason, origin: &'static str) -> Self {
        Self { reason, origin, value: None, aside: None, is_transition: false }
    }

    #[inline]
    pub fn of(tag: ValueTag, value: Option<Shown>) -> Self {
        let spec = tag.spec();
        Self { value, is_transition: spec.is_transition, ..Self::new(spec.reason, spec.origin) }
    }
}

impl Scope<'_> {
    pub(crate) fn report(&self, finding: Finding, demand: fmt::Arguments) {
        self.report_with(finding, || sentence(demand));
    }

    #[inline]
    pub(crate) fn report_with(&self, finding: Finding, demand: impl FnOnce() -> Cow<'static, str>) {
        if finding.is_transition || !self.facts.has(Flow::CLEARED) {
            self.run().add(self.stage, || self.error(finding, demand()));
        }
    }

    fn error(&self, finding: Finding, demand: Cow<'static, str>) -> Error {
        let is_told = |step| matches!(step, Step::When(_) | Step::Among(_) | Step::Total(_));
        let is_plain = self.wording.is_none()
            && finding.aside.is_none()
            && !self.trail.back().any(|it| is_told(it.step));
        let detail =
            if is_plain { demand } else { self.detail(finding.reason, demand, finding.aside) };
        let mut error = Error::new(finding.reason, self.sent_path(), detail);
        error.value = finding.value.filter(|_| !self.is_sensitive());
        error.rule = self.rule;
        if finding.origin.is_empty() { error } else { error.with_origin(finding.origin) }
    }

    /// The demand, with the conditions under which it is made.
    pub(crate) fn detail(
        &self,
        reason: Reason,
        demand: Cow<'static, str>,
        aside: Option<fmt::Arguments>,
    ) -> Cow<'static, str> {
        if let Some(message) = self.wording.and_then(|it| it.message) {
            return message.into();
        }
        let item = self.wording.and_then(|it| it.item);
        let mut detail = item.map_or(demand, |name| wording::has_item(name()).to_string().into());
        if let Step::Total(addend) = self.trail.step {
            detail = wording::total(self.trail.words(addend), detail).into();
        }
        let conditions = self.conditions(reason);
        if !conditions.is_empty() {
            if detail.is_empty() && reason == Reason::Required {
                detail = ValueTag::Required.spec().words.into();
            }
            detail.to_mut().push_str(&conditions);
        }
        if let Some(aside) = aside {
            _ = detail.to_mut().write_fmt(aside);
        }
        detail
    }

    fn conditions(&self, reason: Reason) -> String {
        let (mut selection, mut clauses) = (String::new(), Vec::new());
        let mut is_on_list = true;
        for trail in self.trail.back() {
            match trail.step {
                Step::When(condition) => clauses.push(trail.words(condition)),
                Step::Among(condition) if is_on_list => {
                    use Reason::{Forbidden, Required, TooFew, TooMany};
                    let names_items = matches!(reason, Forbidden | Required | TooFew | TooMany);
                    let lead = if names_items { " whose " } else { WHOSE };
                    selection = format!("{lead}{}", trail.words(condition));
                }
                Step::Among(condition) => clauses.push(trail.words(condition)),
                _ => is_on_list &= matches!(trail.step, Step::Stay | Step::Total(_)),
            }
        }
        clauses.reverse();
        clauses.extend(self.wording.and_then(|it| it.circumstance).map(str::to_owned));
        if clauses.is_empty() { selection } else { selection + WHEN + &clauses.join(AND) }
    }
}
