//! Walks the types of two releases side by side.

use std::collections::HashMap;

use validation_language::parse::Unit;
use validation_language::tags::ValueTag;
use validation_runtime::Operation;
use validation_runtime::describe::{Argument, Description, Literal, Representation};

use super::change::{Change, Class, Diff, Verdict};
use super::claim::{self, Claim};
use super::demand::Demand;
use super::snapshot::Resource;
use super::{Snapshot, default, groups, judge};
use crate::model::{Kind, Node, Opacity, Place, Presence, Scalar, Schema, Settings, Shape, Step};

/// At how many paths a type's contents are compared. They give the same changes at each, and
/// types that hold one another have too many paths to visit.
const MAX_VISITS: usize = 32;

/// How far defaults are followed into a new struct, which could hold itself through a `Box`.
const MAX_DEFAULT_DEPTH: usize = 8;

const NEW_VALUE: Verdict = Verdict::risky(
    Class::Loosening,
    "The last release cannot read it. Tag the variant `relaxed(\"Gate\", from(enum_exclude), to())` \
     with the gate off, and turn the gate on one release later.",
);
const HELD_BACK_VALUE: Verdict =
    Verdict::safe(Class::Loosening, "It is still refused in new objects.");
const LOST_VALUE: Verdict = Verdict::risky(
    Class::Tightening,
    "Keep the variant under `tightened(enum_exclude)` until `audit` finds no object that has it.",
);
const LOST_FIELD: Verdict = Verdict::risky(
    Class::Tightening,
    "Keep the field under `tightened(forbidden)` until `audit` finds no object that sets it.",
);
const LOST_KIND: Verdict = Verdict::risky(
    Class::Tightening,
    "Keep it registered until no client and no stored object uses it.",
);
const NEW_MANDATORY_FIELD: Verdict = Verdict::risky(
    Class::Tightening,
    "Stored objects lack it. Make it an `Option`, with `tightened(required)` if it must be set.",
);
const NEW_TYPE: &str = "One release cannot read what the other stores. Add a new field or version.";

const NEW_ZERO: Verdict = Verdict::risky(
    Class::Unknown,
    "Every rule that reads the field judges a zero differently. Make sure that no client sends one.",
);
const MOVED: Verdict = Verdict::risky(
    Class::Tightening,
    "Stored objects would be out of reach. Add a new kind instead.",
);
const LOST_NAME: Verdict = Verdict::risky(
    Class::Tightening,
    "Stored objects may use it. Keep it until they are rewritten.",
);
const NEW_NAME: Verdict =
    Verdict::safe(Class::Loosening, "What this release writes does not use it.");
const READ_DEFAULT: Verdict = Verdict::risky(
    Class::Unknown,
    "A rule compares it with another value, so a client that leaves the field out may be refused. Keep the default.",
);

pub(super) fn snapshots(old: &Snapshot, new: &Snapshot) -> Diff {
    let mut changes = Vec::new();
    let whole = |kind: &String, summary: &str, verdict| Change {
        kind: kind.clone(),
        path: String::new(),
        summary: summary.into(),
        verdict,
    };
    for (kind, description) in &new.types {
        let Some(released) = old.types.get(kind) else {
            changes.push(whole(kind, "new kind or version", Verdict::NEUTRAL));
            continue;
        };
        // What only one snapshot records is no change.
        let resources = old.resources.get(kind).zip(new.resources.get(kind));
        let moves = resources.into_iter().flat_map(|(old, new)| {
            [("scope", &old.scope, &new.scope), ("plural", &old.plural, &new.plural)]
        });
        changes.extend(moves.filter(|(_, old, new)| old != new).map(|(what, old, new)| {
            whole(kind, &format!("the {what} {old:?} became {new:?}"), MOVED)
        }));
        let has_schema = |it: &Resource| it.schema.is_object();
        let schemas = resources
            .filter(|(old, new)| has_schema(old) && has_schema(new))
            .map_or([Schema::UNKNOWN; 2], |(old, new)| [Schema(&old.schema), Schema(&new.schema)]);
        let knows_reading = released.records_reading() && description.records_reading();
        let mut walk =
            Walk { kind, schemas, knows_reading, changes: &mut changes, visits: HashMap::new() };
        walk.node([&root(old, released), &root(new, description)]);
    }
    let lost = old.types.keys().filter(|kind| !new.types.contains_key(*kind));
    changes.extend(lost.map(|kind| whole(kind, "removed kind or version", LOST_KIND)));
    Diff(changes)
}

fn root(release: &Snapshot, description: &Description) -> Node {
    Node::root(
        description,
        Settings {
            operation: release.enabled.iter().fold(Operation::new(), Operation::enable),
            subresources: None,
        },
    )
}

/// Each pair holds the old release's, then the new one's.
struct Walk<'w> {
    kind: &'w str,
    schemas: [Schema<'w>; 2],
    /// Whether both descriptions say how serde reads their values.
    knows_reading: bool,
    changes: &'w mut Vec<Change>,
    /// How many more times each pair of contents may be entered. Zero while inside it.
    visits: HashMap<(String, String, bool), usize>,
}

impl<'w> Walk<'w> {
    fn node(&mut self, nodes @ [old, new]: [&Node; 2]) {
        let ([was, is], schemas) = (nodes.map(Node::shape), self.schemas_of(nodes));
        let (is_retyped, is_text) =
            (was.type_name() != is.type_name(), is_text(was) && is_text(is));
        let claims = [0, 1].map(|side| {
            let (node, mut claims) =
                (nodes[side], claim::of_tags(nodes[side], Some(&nodes[1 - side].place)));
            claims
                .extend(claim::of_presence(node).or(of_required(self.schemas[side], &node.place)));
            claims.extend(values_of_enum(node.shape()).filter(|_| is_retyped && is_text));
            claims.extend(
                claim::of_reader(node)
                    .into_iter()
                    .filter(|_| self.knows_reading && (is_text || !is_retyped)),
            );
            claims.extend(of_schema(schemas[side], &node.place));
            claims
        });
        let is_converted = |shape: &Shape| shape.hidden == Some(Opacity::Converted);
        if is_retyped && !is_text {
            let summary = format!("the type {} became {}", was.type_name(), is.type_name());
            self.report(new, summary, Verdict::risky(retyping(was, is), NEW_TYPE));
        } else if self.knows_reading && is_converted(was) != is_converted(is) {
            self.report(
                new,
                "serde reads it in another way".into(),
                Verdict::risky(Class::Unknown, NEW_TYPE),
            );
        } else if !is_retyped && was.has_catch_all() != is.has_catch_all() {
            let (verb, class) = if is.has_catch_all() {
                ("added", Class::Loosening)
            } else {
                ("removed", Class::Tightening)
            };
            self.report(
                new,
                format!("{verb} the catch-all variant"),
                Verdict::risky(class, NEW_TYPE),
            );
        }
        if was.zero_is_none != is.zero_is_none {
            let verb = if is.zero_is_none { "added" } else { "removed" };
            self.report(new, format!("{verb} zero_is_none"), NEW_ZERO);
        }
        self.judge(new, &claims[0], &claims[1]);
        self.aliases(nodes);
        if is_retyped {
            return;
        }
        let Some(pair) = old
            .contents()
            .zip(new.contents())
            .map(|(a, b)| (a, b, new.place.keyless_item().is_some()))
        else {
            return self.children(nodes);
        };
        let left = self.visits.insert(pair.clone(), 0).unwrap_or(MAX_VISITS);
        if left > 0 {
            let found = self.changes.len();
            self.children(nodes);
            // Inside itself, a type has nothing new to tell but that it is now in a list.
            if new.shape().hidden == Some(Opacity::Recursive) {
                self.changes.extract_if(found.., |it| it.advice() != judge::PAIR).for_each(drop);
            }
            self.visits.insert(pair, if self.changes.len() > found { left - 1 } else { 0 });
        }
    }

    /// A variant with no field of its own has none: the schema there is that of its enum.
    fn schemas_of(&self, nodes: [&Node; 2]) -> [Schema<'w>; 2] {
        [0, 1].map(|side| {
            if nodes[side].depth > 0 && nodes[side].step().stays() {
                Schema::UNKNOWN
            } else {
                self.schemas[side].at(&nodes[side].place)
            }
        })
    }

    fn children(&mut self, nodes @ [old, new]: [&Node; 2]) {
        let (was, is) = (&old.children(), &new.children());
        self.judge(new, &groups::of(old, was, is), &groups::of(new, is, was));
        for child in is {
            match was.iter().find(|other| is_same(other, child)) {
                Some(released) => {
                    self.node([released, child]);
                    let others = is.iter().chain([new]).flat_map(|it| &it.constraints);
                    self.default([released, child], || {
                        others.clone().any(|it| {
                            it.reads(&child.place)
                                && (it.test.is_transition() || it.subject != child.place)
                        })
                    });
                }
                None => self.added(nodes, child),
            }
        }
        was.iter()
            .filter(|child| is.iter().all(|other| !is_same(child, other)))
            .for_each(|child| self.removed(nodes, child));
        if is.is_empty()
            || new.shape().has_unlisted_parts
            || new.shape().hidden == Some(Opacity::Converted)
        {
            self.undescribed(&new.place, self.schemas_of(nodes), is);
        }
    }

    /// Compares the parts of two schemas that are not among the `described` nodes.
    fn undescribed(&mut self, parent: &Place, [old, new]: [Schema; 2], described: &[Node]) {
        for (step, part) in
            new.parts().filter(|(step, _)| described.iter().all(|it| it.step() != step))
        {
            let place = parent.then(step.clone(), Shape::new(Kind::Unknown).into());
            let released = old.parts().find(|it| it.0 == step).map(|it| it.1);
            let [was, is] = [(0, released), (1, released.and(Some(part)))].map(|(side, schema)| {
                Vec::from_iter(
                    of_required(self.schemas[side], &place)
                        .into_iter()
                        .chain(schema.into_iter().flat_map(|it| of_schema(it, &place))),
                )
            });
            for (summary, verdict) in judge::differences(&was, &is) {
                self.changes.push(Change {
                    kind: self.kind.into(),
                    path: place.to_string(),
                    summary,
                    verdict,
                });
            }
            released
                .into_iter()
                .for_each(|released| self.undescribed(&place, [released, part], &[]));
        }
    }

    fn aliases(&mut self, [old, new]: [&Node; 2]) {
        for (own, other, verb, verdict) in
            [(old, new, "removed", LOST_NAME), (new, old, "added", NEW_NAME)]
        {
            let changed = Vec::from_iter(
                own.aliases.iter().filter(|it| self.knows_reading && !other.aliases.contains(it)),
            );
            changed
                .into_iter()
                .for_each(|alias| self.report(new, format!("{verb} the alias {alias:?}"), verdict));
        }
    }

    /// Judges a change to what a missing field stands for.
    fn default(&mut self, nodes @ [_, new]: [&Node; 2], is_compared: impl Fn() -> bool) {
        let schemas = self.schemas_of(nodes);
        let [was, is] = [0, 1].map(|side| default::of(nodes[side], schemas[side]));
        let Some(before) = was
            .as_ref()
            .filter(|_| new.presence != Presence::Mandatory || is.is_some())
            .map(|it| default::spelled(it, schemas[0]))
        else {
            return;
        };
        let after = is.as_ref().map(|it| default::spelled(it, schemas[1]));
        let is_steady = new.shape().unit() != Some(Unit::Time)
            && (after.is_some() || nodes[0].shape().default.is_none());
        if is_steady && after.as_ref() != Some(&before) {
            let summary =
                format!("the default {before} became {}", after.as_deref().unwrap_or("another"));
            self.report(new, summary, if is_compared() { READ_DEFAULT } else { Verdict::NEUTRAL });
            self.absent(new, MAX_DEFAULT_DEPTH);
        }
    }

    fn added(&mut self, [old, parent]: [&Node; 2], child: &Node) {
        let is_required = of_required(self.schemas[1], &child.place).is_some();
        match child.step() {
            Step::Field(_) if child.presence == Presence::Mandatory || is_required => {
                self.report(child, "new field with no default".into(), NEW_MANDATORY_FIELD)
            }
            Step::Field(_) => {
                self.report(child, "new optional field".into(), Verdict::NEUTRAL);
                self.absent(child, MAX_DEFAULT_DEPTH);
            }
            _ => {
                let held_back = claim::of_tags(child, None)
                    .iter()
                    .any(|it| it.always_demands(&Demand::Excluded));
                let is_readable = old.shape().has_catch_all() && !self.schemas[0].0.is_object();
                let verdict = if is_readable {
                    Verdict::NEUTRAL
                } else if held_back {
                    HELD_BACK_VALUE
                } else {
                    NEW_VALUE
                };
                self.report(parent, format!("new {}", noun(child)), verdict);
            }
        }
    }

    /// Judges the rules of a field that an object without that field may fail.
    fn absent(&mut self, node: &Node, depth: usize) {
        let value = default::of(node, self.schemas[1].at(&node.place));
        let mut claims = claim::of_tags(node, None);
        claims.retain(|claim| default::may_break(value.as_ref(), claim));
        self.judge(node, &[], &claims);
        let fields = &node.children();
        let held =
            Vec::from_iter(fields.iter().filter(|it| default::may_hold(value.as_ref(), node, it)));
        if !held.is_empty() && depth > 0 {
            self.judge(node, &[], &groups::of(node, fields, &[]));
            held.into_iter().for_each(|child| self.absent(child, depth - 1));
        }
    }

    fn removed(&mut self, [parent, _]: [&Node; 2], child: &Node) {
        let (node, summary, ban, verdict) = match child.step() {
            Step::Field(_) => {
                (child, "removed field".into(), Demand::plain(ValueTag::Forbidden), LOST_FIELD)
            }
            _ => (parent, format!("removed {}", noun(child)), Demand::Excluded, LOST_VALUE),
        };
        let unused =
            judge::holds_in_storage(&Claim::of_type(ban, "", ""), &claim::of_tags(child, None));
        self.report(node, summary, if unused { Verdict::NEUTRAL } else { verdict });
    }

    fn judge(&mut self, node: &Node, old: &[Claim], new: &[Claim]) {
        for (summary, verdict) in judge::differences(old, new) {
            self.report(node, summary, verdict);
        }
    }

    fn report(&mut self, node: &Node, summary: String, verdict: Verdict) {
        self.changes.push(Change { kind: self.kind.into(), path: node.label(), summary, verdict });
    }
}

/// The name of an untagged variant is not on the wire, so its position counts.
fn is_same(old: &Node, new: &Node) -> bool {
    match [old, new].map(|it| it.variant().map(|variant| &variant.representation)) {
        [Some(Representation::Untagged), Some(Representation::Untagged)] => {
            old.position == new.position
        }
        [was, is] => was == is && old.step() == new.step(),
    }
}

/// For a node that is no field.
fn noun(node: &Node) -> String {
    match node.step() {
        Step::Variant { name, .. }
            if node.variant().is_some_and(|it| it.representation != Representation::Untagged) =>
        {
            format!("enum value {name:?}")
        }
        Step::Keys => "map keys".into(),
        Step::Values => "map values".into(),
        _ => format!("alternative or item {}", node.position),
    }
}

/// What only a CRD demands of the value at `place`. The names of an enum are compared one by one.
fn of_schema(schema: Schema, place: &Place) -> Vec<Claim> {
    let constraints = schema
        .constraints(place)
        .into_iter()
        .filter(|it| it.source.name != "enum" || place.shape().variants().is_empty());
    constraints.map(|it| Claim::new(&it, Demand::of(&it), place)).collect()
}

fn of_required(root: Schema, place: &Place) -> Option<Claim> {
    let (Step::Field(name), parent) = (place.step(), root.at(&place.parent())) else { return None };
    (parent.required().any(|it| it == name) && parent.property(name).default().is_none())
        .then(|| Claim::of_type(Demand::Present, "required", "the schema's required"))
}

fn is_text(shape: &Shape) -> bool {
    shape.type_name() == "string" || shape.names().is_some()
}

/// An enum of names, as the `enum_values` tag that would do the same for a string.
fn values_of_enum(shape: &Shape) -> Option<Claim> {
    let names = shape.names().filter(|_| !shape.has_catch_all())?;
    let values = Argument::Values(names.iter().map(|&name| Literal::String(name.into())).collect());
    Some(Claim::of_type(
        Demand::Tag(ValueTag::EnumValues, values),
        "enum_values",
        format!("enum {names:?}"),
    ))
}

fn retyping(old: &Shape, new: &Shape) -> Class {
    use Scalar::{Float, Formatted, IntOrString, Integer, Text, Typed};
    let holds = |wide: &Shape, narrow: &Shape| {
        matches!(wide.kind, Kind::Unknown)
            || matches!(
                wide.scalar().zip(narrow.scalar()),
                Some(
                    (Float, Integer)
                        | (IntOrString, Integer | Text | Formatted(_))
                        | (Text, Typed(Unit::Time | Unit::Date | Unit::Bytes | Unit::Duration))
                )
            )
    };
    match (holds(new, old), holds(old, new)) {
        (true, _) => Class::Loosening,
        (_, true) => Class::Tightening,
        _ => Class::Unknown,
    }
}
