//! Tags in places where they mean nothing, and names of fields that do not exist.

use super::{Checker, Holder, List};
use crate::errors::unknown;
use crate::model::{Argument, Condition, Field, Kind, Name, Reach, Style, Tag};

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
            Kind::Opaque if on_holder => {
                "`opaque` goes on a field: move it to the fields that are not to be checked"
            }
            Kind::Opaque if inside(|tag| tag.kind != Kind::Reach(Reach::EachVal)) => {
                "`opaque` goes directly on a field, or inside `each_val`: move it there"
            }
            Kind::Sensitive if in_keys => {
                "keys are part of paths, so they cannot be hidden: put `sensitive` on the field"
            }
            Kind::EnumExclude if !on_variant => {
                "`enum_exclude` goes on a variant of an enum; on a string, write `neq`"
            }
            Kind::Member { .. }
                if !on_part(|reach| {
                    matches!(reach, Reach::Subfield(_) | Reach::Item(_) | Reach::Entry(_))
                }) =>
            {
                "a member is a field: put the tag on one, or inside `subfield`, `item` or `entry`"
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
            _ if tag.is("optional") && on_holder => {
                "a struct or enum is always set: put `optional` on the field that holds it"
            }
            _ => return,
        };
        self.refuse(tag, problem);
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
            Kind::Rule(_, Argument::Field { path, .. }) | Kind::KeyOf(path) => {
                (vec![&path[0]], Some(path))
            }
            Kind::Dependent { other, .. } if on_own_field => (vec![&other[0]], Some(other)),
            Kind::When(condition) => (vec![subject(condition)], None),
            Kind::Reach(Reach::Subfield(name)) if on_holder => (vec![name], None),
            Kind::Custom { fields, .. } if on_holder => {
                (fields.iter().map(|path| &path[0]).collect(), None)
            }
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

fn subject(condition: &Condition) -> &Name {
    match condition {
        Condition::Set(path) | Condition::Is(path, _) => &path[0],
        Condition::Not(inner) => subject(inner),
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
