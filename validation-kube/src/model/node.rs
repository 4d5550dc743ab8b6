//! The positions in an object, each with every constraint that stands there.

use std::collections::HashMap;
use std::hash::Hash;
use std::rc::Rc;

use validation_runtime::describe::Description;

use super::lower::{Context, Lowering, Settings};
use super::unfold::Unfolder;
use super::{Constraint, Opacity, Place, Shape, Step, Variant};

/// It does not matter where a tag was written: on the field, on its type, on a newtype between
/// them, or on a parent through `subfield` or `each_val`.
pub(crate) struct Node {
    pub place: Place,
    pub presence: Presence,
    pub constraints: Vec<Constraint>,
    /// Its number among its parent's children.
    pub position: usize,
    /// How many nodes lie above it.
    pub depth: usize,
    /// The other names that serde reads it under.
    pub aliases: Vec<String>,
    /// Whether it, or what is flattened into it, is `sensitive`.
    pub sensitive: bool,
    /// The constraints that stand further down.
    aimed: Vec<Constraint>,
    parts: Vec<Part>,
    surroundings: Rc<(Settings, Unfolder)>,
}

/// A child that has not been looked into yet.
pub(super) struct Part {
    pub place: Place,
    pub context: Context,
    pub presence: Presence,
    pub aliases: Vec<String>,
}

/// What serde does when the value is missing.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) enum Presence {
    Mandatory,
    Defaulted,
    Optional,
}

impl Presence {
    pub(super) fn of(shape: &Shape) -> Self {
        match (shape.optional, &shape.default) {
            (true, _) => Self::Optional,
            (false, Some(_)) => Self::Defaulted,
            (false, None) => Self::Mandatory,
        }
    }
}

impl Node {
    pub fn root(description: &Description, settings: Settings) -> Self {
        let unfolder = Unfolder::new(description);
        let place = Place::root(unfolder.root());
        Self::at(&place, Context::new(&place), Rc::new((settings, unfolder)))
    }

    /// The nodes of a description with no feature gate on, as [`survey`](Self::survey) lists them.
    pub fn all(description: &Description) -> Vec<(Self, Option<String>)> {
        Self::root(description, Settings::default()).survey(|_| ())
    }

    pub(super) fn at(
        place: &Place,
        context: Context,
        surroundings: Rc<(Settings, Unfolder)>,
    ) -> Self {
        let part = Part {
            place: place.clone(),
            context,
            presence: Presence::Mandatory,
            aliases: Vec::new(),
        };
        Self::new(&part, Vec::new(), surroundings)
    }

    fn new(part: &Part, mut all: Vec<Constraint>, surroundings: Rc<(Settings, Unfolder)>) -> Self {
        let mut lowering = Lowering::new(&surroundings);
        lowering.descend(&part.place, &part.context);
        let (own, parts) = lowering.finish();
        all.extend(own);
        let (aimed, constraints) =
            all.into_iter().partition(|it| parts.iter().any(|part| part.holds(it)));
        let mut flattened =
            parts.iter().flat_map(|it| &it.place.0[part.place.depth()..it.place.depth() - 1]);
        let sensitive = part.place.shape().sensitive || flattened.any(|(_, shape)| shape.sensitive);
        let (place, presence) =
            (part.place.clone(), part.presence.max(Presence::of(part.place.shape())));
        Self {
            place,
            presence,
            constraints,
            position: 0,
            depth: 0,
            aliases: part.aliases.clone(),
            sensitive,
            aimed,
            parts,
            surroundings,
        }
    }

    pub fn children(&self) -> Vec<Self> {
        let child = |(position, part): (usize, &Part)| {
            let aimed = self.aimed.iter().filter(|it| part.holds(it)).cloned().collect();
            Self {
                position,
                depth: self.depth + 1,
                ..Self::new(part, aimed, self.surroundings.clone())
            }
        };
        self.parts.iter().enumerate().map(child).collect()
    }

    pub fn shape(&self) -> &Shape {
        self.place.shape()
    }

    pub fn step(&self) -> &Step {
        self.place.step()
    }

    /// The first constraint of each tag.
    pub fn tags(&self) -> impl Iterator<Item = &Constraint> {
        let is_first = |(position, it): &(usize, &Constraint)| {
            self.constraints[..*position].iter().all(|other| other.source != it.source)
        };
        self.constraints
            .iter()
            .enumerate()
            .filter(is_first)
            .map(|(_, it)| it)
            .filter(|it| it.source.id.is_some())
    }

    /// What it holds, in a word for people.
    pub fn type_name(&self) -> &'static str {
        if self.shape().names().is_some() { "string" } else { self.shape().type_name() }
    }

    /// The variant that it is.
    pub fn variant(&self) -> Option<&Variant> {
        self.place
            .0
            .iter()
            .rev()
            .nth(1)?
            .1
            .variants()
            .iter()
            .find(|it| it.content.step == *self.step())
    }

    pub fn label(&self) -> String {
        self.place.label()
    }

    /// Equal for two nodes whose children are the same. `None` if it cannot hold itself.
    pub fn contents(&self) -> Option<String> {
        let (name, context) = (self.shape().name.as_ref()?, &self.parts.first()?.context);
        let aimed =
            self.aimed.iter().map(|it| (it.source.place.beyond(&self.place), &it.source.written));
        Some(format!(
            "{name} {} {} {:?}",
            context.is_opaque,
            context.is_partial,
            Vec::from_iter(aimed)
        ))
    }

    /// It and the nodes below it, parents first.
    ///
    /// What a type holds is listed once for each `variety` that it occurs in, so recursion ends
    /// and the list stays about as short as the description. A later occurrence comes with the
    /// label of the first.
    pub fn survey<K: Eq + Hash>(self, variety: impl Fn(&Self) -> K) -> Vec<(Self, Option<String>)> {
        let (mut first_seen, mut nodes, mut pending) = (HashMap::new(), Vec::new(), vec![self]);
        while let Some(node) = pending.pop() {
            let contents = node.contents().map(|contents| (contents, variety(&node)));
            let first = contents.as_ref().and_then(|contents| first_seen.get(contents)).cloned();
            if first.is_none() {
                first_seen.extend(contents.map(|contents| (contents, node.label())));
                pending.extend(node.children().into_iter().rev());
            }
            nodes.push((node, first));
        }
        nodes
    }

    /// It and all the nodes below it, parents first. A type within itself is entered once more,
    /// so that its rules can be reported.
    pub fn every_path(self) -> impl Iterator<Item = Self> {
        let (mut pending, is_recursive) =
            (vec![(self, false)], |node: &Self| node.shape().hidden == Some(Opacity::Recursive));
        std::iter::from_fn(move || {
            let (node, was_in_itself) = pending.pop()?;
            let is_in_itself = was_in_itself || is_recursive(&node);
            let children =
                node.children().into_iter().rev().filter(|it| !(is_in_itself && is_recursive(it)));
            pending.extend(children.map(|it| (it, is_in_itself)));
            Some(node)
        })
    }

    /// The constraints that stand on it, and those that it aims further down.
    pub fn known_constraints(&self) -> impl Iterator<Item = &Constraint> {
        self.constraints.iter().chain(&self.aimed)
    }
}

impl Part {
    fn holds(&self, constraint: &Constraint) -> bool {
        constraint.source.place.beyond(&self.place).is_some()
    }
}
