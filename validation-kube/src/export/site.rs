//! A constraint as a rule that ends within the steps that the API server allows.
//!
//! Whatever it estimated, the server stops a rule after a million steps and a request after ten
//! million, and refuses the write. So a rule skips what did not change, and what is too large.

use validation_cel::Type;

use super::Obstacle;
use super::cel::cost::{self, Size};
use super::cel::{Dialect, Expr, FALSE, Infix, Macro, NULL, all, any, constant};
use super::render::{Ratchet, Renderer, Scope};
use super::report::Loss;
use crate::model::{self, Constraint, Place, Schema, Step, Test};

const STEPS_PER_RULE: f64 = 900_000.0;
const STEPS_PER_REQUEST: f64 = 9_000_000.0;
/// The length of a long list.
pub(super) const MANY: f64 = 5000.0;
/// The sizes up to which a rule may be checked.
const CAPS: [u32; 20] = [
    100_000, 50_000, 20_000, 10_000, 5000, 2000, 1000, 750, 500, 400, 300, 256, 200, 150, 100, 64,
    50, 32, 16, 8,
];

/// Where a rule stands: what it sees of the new object, and of the stored one.
pub(super) struct Site<'a> {
    pub new: Scope<'a>,
    pub old: Scope<'a>,
}

/// A size above which a rule passes unchecked.
#[derive(Default)]
pub(super) struct Cap<'a> {
    size: u32,
    /// The way to each collection that it is about, outermost first.
    ways: Vec<Vec<(Step, Schema<'a>)>>,
}

/// The most steps that any of these rules may take in one request. Each comes with the steps that
/// one run may need, and the number of runs.
pub(super) fn share(rules: impl Iterator<Item = (f64, f64)>) -> f64 {
    let mut needs = Vec::from_iter(rules.map(|(steps, runs)| steps.min(STEPS_PER_RULE) * runs));
    needs.sort_by(f64::total_cmp);
    let mut left = STEPS_PER_REQUEST;
    for (served, need) in needs.iter().enumerate() {
        match left / (needs.len() - served) as f64 {
            even if *need > even => return even,
            _ => left -= need,
        }
    }
    f64::INFINITY
}

impl<'a> Site<'a> {
    pub fn render(&self, constraint: &Constraint, ratchet: Ratchet) -> Expr {
        Renderer { old: Some(&self.old), ratchet }.check(constraint, &self.new)
    }

    fn schema(&self) -> Schema<'a> {
        self.new.value().schema
    }

    /// The most steps that a valid write takes. It never gets as far as ratcheting.
    pub fn steps(&self, constraint: &Constraint) -> f64 {
        cost::of(&self.render(constraint, Ratchet::Off), self.schema(), Size::AtMost(f64::INFINITY))
            .0
    }

    /// The cap under which a valid write takes no more than `steps`.
    pub fn cap(&self, constraint: &Constraint, steps: f64) -> Result<Cap<'a>, Obstacle> {
        self.cap_for(&self.render(constraint, Ratchet::Off), steps.min(STEPS_PER_RULE))
            .ok_or(Obstacle::Steps)
    }

    fn cap_for(&self, rule: &Expr, steps: f64) -> Option<Cap<'a>> {
        let cost = |size| cost::of(rule, self.schema(), Size::AtMost(size));
        // Without a loop the steps grow only with the request, which the server limits.
        if cost(f64::INFINITY).0 <= steps || cost(0.0).1.is_empty() {
            return Some(Cap::default());
        }
        let (size, (_, collections)) = CAPS
            .into_iter()
            .map(|size| (size, cost(size.into())))
            .find(|(_, cost)| cost.0 <= steps)?;
        let mut ways =
            Vec::from_iter(collections.into_iter().filter_map(|it| self.schema().way_to(it)));
        ways.sort_by_key(Vec::len);
        Some(Cap { size, ways })
    }

    pub fn on_create(&self, constraint: &Constraint, cap: &Cap) -> Expr {
        cap.is_exceeded(&self.new) | Renderer::CREATE.check(constraint, &self.new)
    }

    /// In a policy, it also serves for a create.
    pub fn on_update(&self, constraint: &Constraint, ratchet: Ratchet, cap: &Cap) -> Expr {
        let (valid, rule) =
            (self.render(constraint, Ratchet::Off), self.render(constraint, ratchet));
        let is_too_large = cap.is_exceeded(&self.new)
            | if valid.contains(&self.old.value().wire) {
                cap.is_exceeded(&self.old)
            } else {
                FALSE
            };
        // Each invalid item is looked for among the stored ones, which ends at the first that is new.
        let has_too_many_excuses = match self
            .cap_for(&rule, STEPS_PER_RULE)
            .filter(|_| rule != valid && !constraint.test.is_transition())
        {
            Some(lower) if cap.ways.is_empty() || lower.size < cap.size => {
                lower.is_exceeded(&self.old) & !Renderer::CREATE.check(constraint, &self.old)
            }
            _ => FALSE,
        };
        // A stored list may be far over its bound.
        let is_costly =
            cost::of(&rule, self.schema(), Size::Exactly(MANY)).0 > STEPS_PER_RULE / 4.0;
        let untouched = is_costly
            .then(|| self.is_untouched(constraint))
            .filter(|it| it.find(&|part| matches!(part, Expr::Gap(_)).then_some(())).is_none());
        untouched.unwrap_or(FALSE) | is_too_large | has_too_many_excuses | rule
    }

    /// Whether the outermost collections around what a constraint reads are as they were.
    fn is_untouched(&self, constraint: &Constraint) -> Expr {
        let same = |place: &Place| {
            let collection = (self.new.place().depth()..place.depth())
                .find(|depth| place.0[depth - 1].1.is_collection());
            let place = place.prefix(collection.unwrap_or(place.depth()));
            self.new.get(&place).is_verbatim(&self.old.get(&place))
        };
        self.old.value().reached.clone()
            & all([&constraint.subject].into_iter().chain(constraint.places()).map(same))
    }

    /// The text of a rule, whose errors quote no secret.
    pub fn print(
        &self,
        constraint: &Constraint,
        rule: &Expr,
        old_is_optional: bool,
    ) -> Result<(Expr, String), Obstacle> {
        let rule = match constraint.reads_secret() {
            true => Dialect::discreet(rule.clone(), matches!(constraint.test, Test::Cel(_))),
            false => rule.clone(),
        };
        self.new
            .value()
            .dialect
            .print(&rule, self.schema(), old_is_optional, &Type::Bool)
            .map(|text| (rule, text))
    }

    /// An expression for a message that starts with `prefix`, if one can say more than the plain message.
    pub fn message(
        &self,
        constraint: &Constraint,
        prefix: &str,
        has_old: bool,
    ) -> Option<(Expr, String)> {
        let message = Renderer { old: has_old.then_some(&self.old), ratchet: Ratchet::Off }
            .message(constraint, &self.new)?;
        let message =
            if prefix.is_empty() { message } else { constant(prefix).infix(Infix::Add, message) };
        self.new
            .value()
            .dialect
            .print(&message, self.schema(), false, &Type::String)
            .ok()
            .map(|text| (message, text))
    }
}

impl Cap<'_> {
    fn is_exceeded(&self, scope: &Scope) -> Expr {
        let value = scope.value();
        value.reached.clone()
            & any(self
                .ways
                .iter()
                .map(|way| self.is_exceeded_below(value.wire.clone(), way, value.dialect)))
    }

    fn is_exceeded_below(&self, wire: Expr, way: &[(Step, Schema)], dialect: Dialect) -> Expr {
        let [(step, schema), rest @ ..] = way else {
            return wire.size().infix(Infix::Greater, constant(self.size));
        };
        let inside = |part: Expr| {
            let may_be_null = schema.may_be_null() && !(dialect.is_crd && step.field().is_some());
            let is_null =
                if may_be_null { part.clone().through("dyn").equals(NULL) } else { FALSE };
            !is_null & self.is_exceeded_below(part, rest, dialect)
        };
        match step {
            Step::Field(name) => wire.clone().has(name) & inside(wire.select(name)),
            Step::Values => wire.clone().each(Macro::Exists, |key| inside(wire.clone().index(key))),
            _ => wire.each(Macro::Exists, inside),
        }
    }

    /// What to tell of it, for a rule that stands at `place`.
    pub fn loss(&self, place: &Place) -> Option<Loss> {
        let paths = Vec::from_iter(
            self.ways
                .iter()
                .map(|way| model::path(place.steps().chain(way.iter().map(|it| &it.0)))),
        );
        (!paths.is_empty()).then(|| Loss {
            obstacle: Obstacle::Size,
            detail: format!("{} in {}", self.size, paths.join(", ")),
        })
    }
}
