//! Where a value stands in an object.

use std::fmt;
use std::rc::Rc;

use validation_runtime::describe::{Literal, Tag};

use super::cel::print::one_line;
use super::check::show;
use super::shape::{Kind, Member, Shape};

/// The fields by which `item` picks an item, with their values.
pub(super) type Key = Vec<(String, Literal)>;

#[derive(Clone, PartialEq)]
pub(super) enum Step {
    Field(String),
    Flattened(String),
    /// Into an `Option` or a newtype.
    Inner,
    /// Into an enum, if it is this variant. Its contents may stand in a `field`.
    Variant {
        name: String,
        field: Option<String>,
    },
    /// To an `IntOrString`, if it is of this CEL type.
    Is(&'static str),
    /// To each item that has the key, which may be empty.
    Items(Key),
    Values,
    Keys,
    /// To whether an item has the key. Its value is reached by `Items`.
    Item(Key),
    Entry(Literal),
}

impl Step {
    /// What tags call the field that this step leads to.
    pub fn name(&self) -> Option<&str> {
        if let Self::Field(name) | Self::Flattened(name) = self { Some(name) } else { None }
    }

    /// The field that this step enters on the wire.
    pub fn field(&self) -> Option<&str> {
        match self {
            Self::Field(name) | Self::Variant { field: Some(name), .. } => Some(name),
            _ => None,
        }
    }

    /// Whether this step leads to the same JSON value.
    pub fn stays(&self) -> bool {
        matches!(
            self,
            Self::Flattened(_) | Self::Inner | Self::Is(_) | Self::Variant { field: None, .. }
        )
    }
}

/// The steps from the object to a value, each with the shape that it leads to.
/// The first is `Inner`, and leads to the object.
#[derive(Clone)]
pub(super) struct Place(pub Vec<(Step, Rc<Shape>)>);

impl Place {
    pub fn root(shape: Rc<Shape>) -> Self {
        Self(vec![(Step::Inner, shape)])
    }

    pub fn shape(&self) -> &Rc<Shape> {
        &self.0[self.depth() - 1].1
    }

    pub fn depth(&self) -> usize {
        self.0.len()
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.0.iter().map(|(step, _)| step)
    }

    /// How many steps the two places have in common.
    pub fn shared(&self, other: &Self) -> usize {
        self.steps().zip(other.steps()).take_while(|(a, b)| a == b).count()
    }

    /// Whether it is `other`, or inside that.
    pub fn is_within(&self, other: &Self) -> bool {
        let on_wire =
            |place: &Self| place.steps().filter(|step| !step.stays()).cloned().collect::<Vec<_>>();
        on_wire(self).starts_with(&on_wire(other))
    }

    pub fn prefix(&self, depth: usize) -> Self {
        Self(self.0[..depth].to_vec())
    }

    pub fn parent(&self) -> Self {
        self.prefix(self.depth().max(2) - 1)
    }

    pub fn then(&self, step: Step, shape: Rc<Shape>) -> Self {
        let mut place = self.value();
        place.0.push((step, shape));
        place
    }

    pub fn member(&self, member: &Member) -> Self {
        self.then(member.step.clone(), member.shape.clone())
    }

    /// The field at `path` below this place.
    pub fn field(&self, path: &[String]) -> Option<Self> {
        path.iter().try_fold(self.clone(), |place, name| {
            let route = place.shape().route(name)?;
            Some(route.into_iter().fold(place.clone(), |place, member| place.member(member)))
        })
    }

    /// Each item of this list, or each value of this map.
    pub fn elements(&self) -> Option<Self> {
        match &self.shape().kind {
            Kind::List(list) => Some(self.then(Step::Items(Key::new()), list.item.clone())),
            Kind::Map { value, .. } => Some(self.then(Step::Values, value.clone())),
            _ => None,
        }
    }

    pub fn keys(&self) -> Option<Self> {
        let Kind::Map { key, .. } = &self.shape().kind else { return None };
        Some(self.then(Step::Keys, key.clone()))
    }

    /// The one element that `step` picks, as an optional field.
    pub fn pick(&self, step: Step) -> Option<Self> {
        let element = Shape::clone(self.elements()?.shape());
        Some(self.then(step, Rc::new(Shape { optional: true, ..element })))
    }

    /// The place from which the value here can be read.
    pub fn value(&self) -> Self {
        let mut place = self.clone();
        if let Some((step, _)) = place.0.last_mut()
            && let Step::Item(key) = step
        {
            *step = Step::Items(key.clone());
        }
        place
    }

    /// The same place, as tags other than the field's own describe it.
    pub fn refined<'t>(&self, tags: impl IntoIterator<Item = &'t Tag> + Clone) -> Self {
        let declared = self.shape().declared.clone().or_else(|| Some(self.shape().clone()));
        let mut place = self.clone();
        place.0[self.depth() - 1].1 =
            Rc::new(Shape { declared, ..Shape::clone(self.shape()).refined(tags) });
        place
    }

    /// The outermost item on the way here whose list has no keys.
    pub fn keyless_item(&self) -> Option<Self> {
        let is_keyless = |(_, shape): &(Step, Rc<Shape>)| matches!(&shape.kind, Kind::List(list) if list.keys.is_empty());
        let list = self
            .0
            .windows(2)
            .position(|pair| is_keyless(&pair[0]) && matches!(pair[1].0, Step::Items(_)))?;
        Some(self.prefix(list + 2))
    }

    /// What a message about its parent calls it.
    pub fn label(&self) -> String {
        Self(self.0[self.depth() - 1..].to_vec()).to_string()
    }

    pub fn is_sensitive(&self) -> bool {
        self.0.iter().any(|(_, shape)| shape.sensitive)
    }
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        self.steps().eq(other.steps())
    }
}

/// As in an error, with `[*]` for any item or entry.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let segment = |step: &Step| match step {
            Step::Items(key) | Step::Item(key) if !key.is_empty() => {
                let pairs = key.iter().map(|(name, value)| format!("{name}={}", show(value)));
                format!("[{}]", pairs.collect::<Vec<_>>().join(","))
            }
            Step::Items(_) | Step::Values => "[*]".to_owned(),
            Step::Entry(key) => format!("[{}]", show(key)),
            _ => step.field().map(|name| format!(".{name}")).unwrap_or_default(),
        };
        let path: String = self.steps().map(segment).collect();
        f.write_str(&one_line(path.strip_prefix('.').unwrap_or(&path)))
    }
}
