//! Puts on a field what other tags of its struct say about it.

use super::tags::merge;
use crate::model::{Argument, Body, Kind, Name, Reach, Tag, any};

pub fn body(body: &mut Body) {
    move_descents(body);
    share_secrecy(body);
}

/// `subfield(status, opaque)` on a type is the only way to tag a field that a macro generates.
fn move_descents(body: &mut Body) {
    let names: Vec<Name> = body.named_fields().iter().map(|field| field.name.clone()).collect();
    body.tags.retain_mut(|tag| {
        let Kind::Reach(Reach::Subfield(name)) = &tag.kind else { return true };
        let Some(position) = names.iter().position(|own| own == name) else { return true };
        let (field, moved) = (&mut body.fields[position], take_descents(&mut tag.tags));
        field.tags = merge(std::mem::take(&mut field.tags).into_iter().chain(moved));
        !tag.tags.is_empty()
    });
}

fn take_descents(tags: &mut Vec<Tag>) -> Vec<Tag> {
    let mut taken = Vec::from_iter(tags.extract_if(.., |tag| tag.steers_descent()));
    tags.retain_mut(|tag| {
        if tag.kind == Kind::Reach(Reach::EachVal) {
            let inner = take_descents(&mut tag.tags);
            taken.extend((!inner.is_empty()).then(|| Tag { tags: inner, ..tag.clone() }));
            return !tag.tags.is_empty();
        }
        true
    });
    taken
}

/// A failed `neq` says that two fields are equal, so neither may be shown if one is a secret.
fn share_secrecy(body: &mut Body) {
    let differs_from = |tags: &[Tag], other: &Name| {
        any(tags, &|tag| match &tag.kind {
            Kind::Rule(rule, Argument::Field { path, .. }) => {
                *rule == validation_language::tags::ValueTag::Neq && *path == [other.clone()]
            }
            _ => false,
        })
    };
    for secret in 0..body.fields.len() {
        let Some(tag) = body.fields[secret].tags.iter().find(|tag| tag.is_sensitive()).cloned()
        else {
            continue;
        };
        for other in 0..body.fields.len() {
            let (a, b) = (&body.fields[secret], &body.fields[other]);
            let are_tied = differs_from(&a.tags, &b.name) || differs_from(&b.tags, &a.name);
            if are_tied && !any(&b.tags, &Tag::is_sensitive) {
                body.fields[other].tags.push(tag.clone());
            }
        }
    }
}
