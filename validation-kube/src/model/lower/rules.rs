//! The tags that hold no others: what each one tests, and the error that it gives.

use std::rc::Rc;

use validation_language::formats::Format;
use validation_language::parse::Unit;
use validation_language::tags::{Counted, Relation, Takes, ValueTag};
use validation_language::wording::{self, AND, ANOTHER_VALUE, WHEN, joined};
use validation_runtime::Reason;
use validation_runtime::describe::{Argument, Cel, KeyPart, ListType, Literal, Rule, Tag, Type};

use super::{Context, Lowering};
use crate::model::{
    Constraint, Gate, Guard, Identity, Input, Node, Place, Scalar, Source, Step, Test, UserRule,
};

impl Lowering<'_> {
    pub(super) fn rule(&mut self, place: &Place, tag: &Tag, context: &Context, gates: &[Gate]) {
        let (source, behind) = (&context.source(tag, place), &context.behind(gates));
        let nothing = || Some(context.constraint(source, Test::Nothing, ""));
        let constraint = match &tag.rule {
            rule if let Some((tag, argument)) = rule.on_value() => {
                on_value(tag, argument, source, context, gates)
            }
            Rule::ListType(ListType::Atomic) => nothing(),
            Rule::ListType(_) | Rule::Unique(_)
                if place.shape().list().is_some_and(|it| it.lenient) =>
            {
                nothing()
            }
            Rule::ListType(_) => Some(unique(Identity::ListType, source, behind)),
            Rule::Unique(_) => Some(unique(Identity::Unique, source, behind)),
            Rule::UniqueBy(parts) => Some(unique(Identity::By(parts.clone()), source, behind)),
            Rule::KeyOf(_) | Rule::DependentRequired(_) | Rule::DependentForbidden(_)
                if context.is_partial =>
            {
                nothing()
            }
            Rule::KeyOf(path) => key_of(true, path, source, &context.referring(gates)),
            Rule::NotKeyOf(path) => key_of(false, path, source, &context.referring(gates)),
            Rule::DependentRequired(path) => dependency(true, path, source, &context.hoisted()),
            Rule::DependentForbidden(path) => dependency(false, path, source, &context.hoisted()),
            Rule::EnumExclude => exclusion(source, context),
            Rule::Cel(cel) => user_rule(cel, source, behind),
            Rule::Custom { function, fields } => custom(function, fields, source, behind),
            Rule::Member { .. } | Rule::UnionDiscriminator { .. } => {
                self.groups.add(&tag.rule, source, context);
                nothing()
            }
            Rule::With(stand_in) => return self.stand_in(stand_in, place, behind),
            // All that it held was `with`, which became part of the type.
            Rule::EachVal(_) | Rule::Subfield { .. } => return,
            Rule::ListMapKey(_)
            | Rule::CustomUnique
            | Rule::ModeDiscriminator { .. }
            | Rule::Opaque
            | Rule::Partial
            | Rule::ZeroIsNone
            | Rule::Sensitive => nothing(),
            _ => None,
        };
        match constraint {
            Some(constraint) => self.constraints.push(constraint),
            None => self.unknown(place, tag, context),
        }
    }

    /// What a single value's type demands without a tag.
    pub(super) fn of_type(&mut self, place: &Place, context: &Context) {
        if place.shape().scalar() == Some(Scalar::Typed(Unit::Quantity)) && !context.is_opaque {
            let format = Argument::Text(Format::of(Unit::Quantity).name.into());
            self.constraints.extend(on_value(
                ValueTag::Format,
                format,
                &Source::implicit("format", place),
                context,
                &[],
            ));
        }
    }

    /// The rules that a stand-in adds to those of the value's own type.
    fn stand_in(&mut self, ty: &Type, place: &Place, context: &Context) {
        let (place, mut context) =
            (place.reshaped(self.surroundings.1.shape(ty, &mut [].iter())), context.clone());
        context.is_opaque = false;
        self.constraints.extend(
            Node::at(&place, context, self.surroundings.clone())
                .every_path()
                .flat_map(|it| it.constraints)
                .filter(|it| it.source.id.is_some()),
        );
    }
}

fn on_value(
    tag: ValueTag,
    argument: Argument,
    source: &Source,
    context: &Context,
    gates: &[Gate],
) -> Option<Constraint> {
    let (place, spec) = (&source.place, tag.spec());
    let is_least = matches!(spec.takes, Takes::Size(Relation::AtLeast, _));
    if tag == ValueTag::Optional
        || (context.is_partial
            && (tag == ValueTag::Required || (is_least && place.shape().is_collection())))
    {
        return Some(context.constraint(source, Test::Nothing, ""));
    }
    let spelled = match &argument {
        Argument::Field { path, or } => {
            let other = context.holder.field(path)?;
            let test = Test::Related(tag, other.clone(), or.clone());
            return Some(
                context
                    .referring(gates)
                    .constraint(source, test, tag.demand(&other))
                    .reading(Input::Value(other)),
            );
        }
        Argument::Nothing => String::new(),
        Argument::Constant(value) => value.to_string(),
        Argument::Size(size) => size.to_string(),
        Argument::Text(name) if tag == ValueTag::Format => Format::named(name)?.expected.to_owned(),
        Argument::Text(pattern) => pattern.clone(),
        Argument::Values(values) => joined(values.iter(), ", ").to_string(),
    };
    let demand = match (tag, place.step()) {
        (ValueTag::Neq, _) if place.is_sensitive() => ANOTHER_VALUE.to_owned(),
        (ValueTag::Required | ValueTag::Forbidden, Step::Matching(_)) => {
            wording::some_items(tag == ValueTag::Required).to_owned()
        }
        _ => tag.demand(spelled).to_string(),
    };
    let mut gates = if spec.is_gate { Vec::new() } else { gates.to_vec() };
    if is_least && context.is_partial && tag.counted() == Some(Counted::Characters) {
        gates.push(Gate {
            place: place.clone(),
            tag: ValueTag::Optional,
            stage: context.wrapping.stage,
            conditions: Vec::new(),
        });
    }
    let constraint = context.behind(&gates).constraint(source, Test::Value(tag, argument), demand);
    Some(if is_least && place.shape().empty_counts {
        constraint.reading(Input::IsThere(place.value()))
    } else {
        constraint
    })
}

impl Constraint {
    pub(super) fn because(self, reason: Reason) -> Self {
        Self { reason, ..self }
    }

    pub(super) fn reading(mut self, input: Input) -> Self {
        self.inputs.push(input);
        self
    }
}

fn unique(identity: Identity, source: &Source, context: &Context) -> Constraint {
    let keys = match &identity {
        Identity::By(parts) => parts
            .iter()
            .map(|KeyPart { path, .. }| path.join("."))
            .filter(|it| !it.is_empty())
            .collect(),
        _ => source.place.shape().list().map(|list| list.keys.clone()).unwrap_or_default(),
    };
    let demand = if keys.is_empty() {
        "items must be unique".into()
    } else {
        format!("no two items may have the same {}", keys.join(AND))
    };
    context.constraint(source, Test::Unique(identity), demand).because(Reason::Duplicate)
}

fn key_of(wanted: bool, path: &[String], source: &Source, context: &Context) -> Option<Constraint> {
    let holder = context.holder.field(path)?;
    let constraint = context.constraint(
        source,
        Test::KeyOf { wanted, holder: holder.clone() },
        wording::names_item(wanted, &holder),
    );
    Some(constraint.reading(Input::Names(holder)))
}

fn dependency(
    required: bool,
    path: &[String],
    source: &Source,
    context: &Context,
) -> Option<Constraint> {
    let (trigger, holder) = (&source.place, source.place.parent());
    let other = holder.field(path)?;
    let demand = format!(
        "{}{WHEN}{}",
        wording::presence(required),
        Guard::Set(trigger.clone()).words(&holder)
    );
    let constraint =
        context.constraint(source, Test::Dependency { other: other.clone(), required }, demand);
    let inputs = vec![Input::IsSet(trigger.clone()), Input::IsSet(other.clone())];
    Some(Constraint {
        inputs,
        at: other,
        ..constraint.because(if required { Reason::Required } else { Reason::Forbidden })
    })
}

/// It stands on a variant, and is about the enum.
fn exclusion(source: &Source, context: &Context) -> Option<Constraint> {
    let (Step::Variant { name, .. }, whole) = (source.place.step(), source.place.parent()) else {
        return None;
    };
    let (is_other, value) = (
        whole.shape().variants().iter().any(|it| it.other && it.name == *name),
        Literal::String(name.clone()),
    );
    let demand =
        if is_other { "is not a supported value".into() } else { format!("may not be {value}") };
    let constraint = context.constraint(
        &Source { place: whole.clone(), ..source.clone() },
        Test::Excludes(name.clone()),
        demand,
    );
    Some(Constraint {
        source: source.clone(),
        inputs: vec![Input::Is(whole, vec![value])],
        ..constraint
    })
}

fn user_rule(cel: &Cel, source: &Source, context: &Context) -> Option<Constraint> {
    let (rule, value) = (UserRule::new(cel).ok()?, source.place.value());
    let inputs = rule.inputs(&value);
    let reasons = [
        ("Forbidden", Reason::Forbidden),
        ("Required", Reason::Required),
        ("Duplicate", Reason::Duplicate),
    ];
    let reason = reasons
        .iter()
        .find(|(name, _)| cel.reason.as_deref() == Some(name))
        .map_or(Reason::Invalid, |it| it.1);
    let demand = cel.message.clone().unwrap_or_else(|| wording::failed_rule(&cel.rule));
    Some(Constraint {
        inputs,
        reason,
        at: value.field(&cel.field_path)?,
        ..context.constraint(source, Test::Cel(Rc::new(rule)), demand)
    })
}

fn custom(
    function: &str,
    fields: &[Vec<String>],
    source: &Source,
    context: &Context,
) -> Option<Constraint> {
    let constraint = context.constraint(source, Test::Custom(function.to_owned()), "");
    let inputs = fields
        .iter()
        .map(|path| source.place.field(path).map(Input::Value))
        .collect::<Option<Vec<_>>>()?;
    Some(if inputs.is_empty() { constraint } else { Constraint { inputs, ..constraint } })
}
