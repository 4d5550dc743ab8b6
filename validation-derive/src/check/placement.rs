//! Tags in places where they mean nothing, and names of fields that do not exist.

use validation_language::tags::{Takes, ValueTag};

use super::{Checker, Holder, List};
use crate::model::{Argument, Condition, Field, Kind, Name, Reach, Style, Tag};
use validation_language::spelling::unknown;

impl Checker<'_> {
    pub(super) fn placement(&self, tag: &Tag, list: &List) {
        let on_field = list.field.is_some() && list.reach().is_none();
        let on_part = |wanted: fn(&Reach) -> bool| on_field || list.reach().is_some_and(wanted);
        let inside = |wanted: fn(&Tag) -> bool| list.around.iter().any(|tag| wanted(tag));
        let in_keys = inside(|tag| tag.kind == Kind::Reach(Reach::EachKey));
        let on_holder = self.is_on_holder(list);
        let on_variant =
            self.holder == Holder::Variant && list.field.is_none() && list.reach().is_none();
        let problem = match &tag.kind {
            Kind::Sensitive if in_keys => {
                "keys are part of paths, so they cannot be hidden: put `sensitive` on the field"
            }
            Kind::ZeroIsNone if list.field.is_none() || !list.around.is_empty() => {
                "`zero_is_none` says what the field's value is, so it goes directly on a field: move it there"
            }
            Kind::EnumExclude if !on_variant => {
                "`enum_exclude` goes on a variant of an enum; on a string, write `neq`"
            }
            Kind::Member { .. } if !on_part(Reach::can_be_unset) => {
                "a member is a field: put the tag on one, or inside `subfield`, `item`, `entry` or `matching`"
            }
            Kind::UnionDiscriminator { .. } | Kind::Dependent { .. }
                if !on_part(|reach| matches!(reach, Reach::Subfield(_))) =>
            {
                "this tag relates a field to its siblings: put it on a field, or inside `subfield`"
            }
            Kind::ModeDiscriminator { .. } if !on_field => {
                "`mode_discriminator` goes directly on a field: move it there"
            }
            Kind::ModeDiscriminator { .. } | Kind::UnionDiscriminator { .. }
                if inside(Tag::is_conditional) =>
            {
                "a discriminator cannot depend on another field: move it out of `when` or `if_mode`"
            }
            Kind::IfMode { .. } if on_holder => {
                "`if_mode` goes on a field; on the type itself, write `when(is(…), …)`"
            }
            _ if tag.is_transition() && in_keys => {
                "a key never changes, so this rule would never fire: write `update(no_add_item, no_remove_item)` on the map"
            }
            _ if tag.is_transition() && on_variant && self.body.style == Style::Unit => {
                "another variant is no counterpart, so this rule would never fire: put it on the enum or on the field"
            }
            _ if tag.is(ValueTag::Optional) && on_holder => {
                "a struct or enum is always set: put `optional` on the field that holds it"
            }
            _ => return,
        };
        self.refuse(tag, problem);
    }

    /// `opaque`, `partial` and `with` become part of a field's type, so they hold always or never.
    pub(super) fn steering(&self, tag: &Tag, list: &List) {
        if !tag.steers_descent() {
            return;
        }
        let (name, is_with) = (&tag.name, matches!(tag.kind, Kind::With(_)));
        let is_direct = list.around.iter().all(|tag| tag.kind == Kind::Reach(Reach::EachVal));
        let is_in_subfield = matches!(
            list.around.last().map(|tag| &tag.kind),
            Some(Kind::Reach(Reach::Subfield(_)))
        );
        if self.is_on_holder(list) {
            self.refuse(tag, format!("`{name}` goes on a field: move it there, or write `subfield(field_name, {name}…)`"));
        } else if !(is_direct || (is_with && is_in_subfield)) {
            let places = "directly on a field, inside `each_val`, or inside a `subfield` on the field's struct";
            self.refuse(tag, format!("`{name}` goes {places}: move it there"));
        } else if let Some(other) =
            list.tags.iter().find(|other| other.index != tag.index && other.steers_descent())
            && tag.kind != Kind::Opaque
            && (other.kind == Kind::Opaque || (other.name == *name && other.index < tag.index))
        {
            self.refuse(
                tag,
                format!("`{name}` has no effect beside this `{}`: keep one of them", other.name),
            );
        }
    }

    /// What `matching` and `total` make is no part of the object, so only some tags suit it.
    pub(super) fn derived_value(&self, tag: &Tag, list: &List) {
        use ValueTag::{Forbidden, MaxItems, MinItems, Required};
        let (suits, advice) = match list.reach() {
            _ if tag.is_wrapper() || tag.is_refused() || matches!(tag.kind, Kind::When(_)) => {
                return;
            }
            Some(Reach::Matching(_)) => (
                matches!(
                    tag.kind,
                    Kind::Rule(MinItems | MaxItems | Required | Forbidden, _)
                        | Kind::UniqueBy(_)
                        | Kind::Reach(Reach::Total(_) | Reach::EachVal)
                        | Kind::Member { .. }
                ),
                "`matching` takes `min_items`, `max_items`, `required`, `forbidden`, `unique_by`, `total`, \
                 `each_val` and group members: for a rule on each matching item, write `each_val(…)`",
            ),
            Some(Reach::Total(_)) => (
                tag.value_tag().is_some_and(|tag| matches!(tag.spec().takes, Takes::Operand(_))),
                "`total` takes bounds on the sum, such as `maximum = 100`",
            ),
            _ => return,
        };
        if !suits {
            self.refuse(tag, advice);
        }
    }

    /// The compiler checks the names of other types' fields. The holder's own are checked here.
    pub(super) fn field_names(&self, tag: &Tag, list: &List) {
        let on_holder = self.is_on_holder(list);
        let on_own_field =
            match list.around.iter().filter(|tag| matches!(tag.kind, Kind::Reach(_))).count() {
                0 => list.field.is_some(),
                1 => list.field.is_none() && self.body.style != Style::Newtype,
                _ => false,
            };
        let (names, other): (Vec<&Name>, _) = match &tag.kind {
            Kind::Rule(_, Argument::Field { path, .. }) | Kind::KeyOf { holder: path, .. } => {
                (vec![&path[0]], Some(path))
            }
            Kind::Dependent { other, .. } if on_own_field => (vec![&other[0]], Some(other)),
            Kind::When(condition) => (subjects(condition), None),
            Kind::Reach(Reach::Subfield(name)) if on_holder => (vec![name], None),
            Kind::Custom { fields, .. } if on_holder => {
                (fields.iter().map(|path| &path[0]).collect(), None)
            }
            #[cfg(feature = "cel")]
            Kind::Cel(cel) if on_holder => (Vec::from_iter(cel.field_path.first()), None),
            _ => return,
        };
        for name in names.into_iter().filter(|name| self.body.field(name).is_none()) {
            self.refuse_at(tag, name.span(), unknown_field(name, self.body.named_fields()));
        }
        let itself =
            list.field.filter(|_| list.reach().is_none()).map(|field| vec![field.name.clone()]);
        if other.is_some() && other == itself.as_ref() {
            self.refuse(tag, "this relates the field to itself: name another field");
        }
    }
}

/// The holder's fields that a condition starts from.
fn subjects(condition: &Condition) -> Vec<&Name> {
    match condition {
        Condition::Set(path)
        | Condition::Is(path, _)
        | Condition::Contains(path, _)
        | Condition::Some(path, _) => vec![&path[0]],
        Condition::Not(inner) => subjects(inner),
        Condition::All(parts) | Condition::Any(parts) => parts.iter().flat_map(subjects).collect(),
    }
}

fn unknown_field(name: &Name, fields: &[Field]) -> String {
    if let Some(field) = fields.iter().find(|field| field.wire_name() == name.text()) {
        return format!(
            "tags name a field by its Rust name: did you mean `{}`?",
            field.name.text()
        );
    }
    let known: Vec<String> = fields.iter().map(|field| field.name.text()).collect();
    unknown("field", &name.text(), &known.iter().map(String::as_str).collect::<Vec<_>>())
}
