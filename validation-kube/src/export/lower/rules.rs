//! The tags that hold no others: what each one tests, and the error that it gives.

use std::rc::Rc;

use validation_runtime::Reason;
use validation_runtime::describe::{
    self, Limit, ListType, Literal, Rule, Tag, Transition, Variant,
};

use super::{Context, Gate, Lowering, pattern, source};
use crate::export::check::{Check, Guard, Input, Operand, Source, Test, show};
use crate::export::place::{Place, Step};
use crate::export::render::UserRule;
use crate::export::shape::Kind;
use crate::export::{Obstacle, formats};

impl Lowering<'_> {
    pub(super) fn rule(&mut self, place: &Place, tag: &Tag, context: &Context, gates: &[Gate]) {
        let (source, behind) = (&source(tag, place), &context.behind(gates));
        let referring = &context.referring(gates);
        let bound = |sign, words, operand: &describe::Operand| {
            let test = |operand| {
                if sign == "%" { Test::MultipleOf(operand) } else { Test::Compare(sign, operand) }
            };
            match operand {
                describe::Operand::Literal(value) => {
                    let shown = if place.is_sensitive() && sign == "!=" {
                        "a fixed value".into()
                    } else {
                        show(value)
                    };
                    Some(behind.check(
                        source,
                        test(Operand::Literal(value.clone())),
                        format!("must {words} {shown}"),
                    ))
                }
                describe::Operand::Field { path, or } => {
                    let other = context.holder.field(path)?;
                    let test = test(Operand::Field { place: other.clone(), or: or.clone() });
                    let check = referring.check(source, test, format!("must {words} {other}"));
                    Some(check.reading(Input::Value(other)))
                }
            }
        };
        let check = match &tag.rule {
            Rule::Required => Some(
                context.check(source, Test::Set(true), "must be set").because(Reason::Required),
            ),
            Rule::Forbidden => Some(
                context
                    .check(source, Test::Set(false), "may not be set")
                    .because(Reason::Forbidden),
            ),
            Rule::Minimum(operand) => bound(">=", "be at least", operand),
            Rule::Maximum(operand) => bound("<=", "be at most", operand),
            Rule::ExclusiveMinimum(operand) => bound(">", "be greater than", operand),
            Rule::ExclusiveMaximum(operand) => bound("<", "be less than", operand),
            Rule::MultipleOf(operand) => bound("%", "be a multiple of", operand),
            Rule::Neq(operand) => bound("!=", "differ from", operand),
            Rule::Size(limit, size) => Some(size_check(*limit, *size, source, context, behind)),
            Rule::Format(name) => return self.format(name, source, behind),
            Rule::Pattern(text) => Some(behind.check(
                source,
                pattern::test(text, true),
                format!("must match '{text}'"),
            )),
            Rule::NotPattern(text) => Some(behind.check(
                source,
                pattern::test(text, false),
                format!("must not match '{text}'"),
            )),
            Rule::EnumValues(values) => {
                let message = format!("supported values: {}", listed(values));
                Some(behind.check(source, Test::Among(values.clone(), true), message))
            }
            Rule::ListType(ListType::Set | ListType::Map) | Rule::Unique(_) => {
                if matches!(&place.shape().kind, Kind::List(list) if list.lenient) {
                    return;
                }
                let test = Test::Unique { native: matches!(tag.rule, Rule::ListType(_)) };
                Some(behind.check(source, test, "items must be unique").because(Reason::Duplicate))
            }
            Rule::Immutable => return self.immutable(source, context),
            Rule::Update(transition) => Some(update(*transition, source, context)),
            Rule::Monotonic => Some(behind.check(source, Test::Monotonic, "may not decrease")),
            Rule::DependentRequired(path) => dependent(path, true, source, context),
            Rule::DependentForbidden(path) => dependent(path, false, source, context),
            Rule::KeyOf(path) => context.holder.field(path).map(|names| {
                let message = format!("must name an item of {names}");
                referring
                    .check(source, Test::KeyOf(names.clone()), message)
                    .reading(Input::Value(names))
            }),
            Rule::Member { .. } | Rule::UnionDiscriminator { .. } => {
                return self.groups.add(&tag.rule, source, context);
            }
            Rule::Custom { .. } => Some(behind.check(source, Test::Impossible(Obstacle::Rust), "")),
            Rule::Cel { rule, message } => user_rule(rule, message.as_deref(), source, behind),
            // These shape the value, or what other tags do. Wrappers never get here.
            Rule::Optional
            | Rule::ListType(_)
            | Rule::ListMapKey(_)
            | Rule::CustomUnique
            | Rule::EnumExclude
            | Rule::ModeDiscriminator { .. }
            | Rule::Opaque
            | Rule::Sensitive => return,
            _ => None,
        };
        match check {
            Some(check) => self.checks.push(check),
            None => self.refuse(place, tag, Obstacle::Unsupported),
        }
    }

    pub(super) fn format(&mut self, name: &str, source: &Source, context: &Context) {
        let on_keys = source.place.steps().any(|step| *step == Step::Keys);
        let unknown = || (vec![Test::Impossible(Obstacle::Unsupported)], "");
        let (tests, message) = formats::tests(name, on_keys).unwrap_or_else(unknown);
        self.checks.extend(tests.into_iter().map(|test| context.check(source, test, message)));
    }

    /// Lowers the `enum_exclude` tags of a variant of the enum at `place`.
    pub(super) fn excluded(&mut self, place: &Place, variant: &Variant) {
        let context = Context::new(place);
        for entry in self.unwrap(place, &variant.tags, &context) {
            if entry.tag.rule == Rule::EnumExclude {
                let name = vec![Literal::String(variant.name.clone())];
                let message = if variant.other {
                    "is not a supported value".into()
                } else {
                    format!("may not be {}", listed(&name))
                };
                let check = entry.context(&context).check(
                    &source(entry.tag, place),
                    Test::Among(name.clone(), false),
                    message,
                );
                self.checks.push(Check { inputs: vec![Input::Is(place.clone(), name)], ..check });
            }
        }
    }

    fn immutable(&mut self, source: &Source, context: &Context) {
        use Transition::*;
        // Whether an item is there and what it holds are read from different places.
        let tests = match source.place.steps().last() {
            Some(Step::Item(_)) => [NoSet, NoUnset, NoModify].map(Test::Update).to_vec(),
            _ => vec![Test::Immutable],
        };
        self.checks.extend(
            tests.into_iter().map(|test| context.check(source, test, "field is immutable")),
        );
    }
}

impl Check {
    pub(super) fn because(self, reason: Reason) -> Self {
        Self { reason, ..self }
    }

    fn reading(mut self, input: Input) -> Self {
        self.inputs.push(input);
        self
    }
}

fn size_check(limit: Limit, size: u64, source: &Source, gate: &Context, behind: &Context) -> Check {
    let (context, words, unit) = match limit {
        Limit::MinLength => (behind, "least", "characters"),
        Limit::MaxLength => (behind, "most", "characters"),
        Limit::MaxBytes => (behind, "most", "bytes"),
        Limit::MinItems => (behind, "least", "items"),
        Limit::MaxItems => (gate, "most", "items"),
        Limit::MinProperties => (behind, "least", "entries"),
        Limit::MaxProperties => (gate, "most", "entries"),
    };
    context.check(source, Test::Size(limit, size), format!("must have at {words} {size} {unit}"))
}

fn update(transition: Transition, source: &Source, context: &Context) -> Check {
    let (reason, message) = match transition {
        Transition::NoSet => (Reason::Invalid, "can be set only on create"),
        Transition::NoUnset => (Reason::Invalid, "cannot be cleared once set"),
        Transition::NoModify => (Reason::Invalid, "cannot be changed once set"),
        Transition::NoAddItem => (Reason::Forbidden, "items may not be added"),
        Transition::NoRemoveItem => (Reason::Forbidden, "items may not be removed"),
    };
    context.check(source, Test::Update(transition), message).because(reason)
}

fn dependent(path: &[String], required: bool, source: &Source, context: &Context) -> Option<Check> {
    let (trigger, other) = (&source.place, source.place.parent().field(path)?);
    let (reason, verb) =
        if required { (Reason::Required, "must") } else { (Reason::Forbidden, "may not") };
    let holds = Guard::Any(vec![
        Guard::Set(trigger.clone()).is(false),
        Guard::Set(other.clone()).is(required),
    ]);
    let check = context.hoisted().check(
        source,
        Test::Holds(holds),
        format!("{verb} be set when {trigger} is set"),
    );
    let inputs = vec![Input::IsSet(trigger.clone()), Input::IsSet(other.clone())];
    Some(Check { inputs, at: other, reason, ..check })
}

fn user_rule(
    text: &str,
    message: Option<&str>,
    source: &Source,
    context: &Context,
) -> Option<Check> {
    let rule = UserRule::parse(text)?;
    let inputs = [rule.inputs(&source.place.value()), context.modes.clone()].concat();
    let message = message.filter(|text| !text.trim().is_empty());
    let message = message.map_or_else(|| format!("failed rule: {text}"), str::to_owned);
    Some(Check { inputs, ..context.check(source, Test::Cel(Rc::new(rule)), message) })
}

pub(super) fn listed(values: &[Literal]) -> String {
    values.iter().map(show).collect::<Vec<_>>().join(", ")
}
