//! Where a value stands in an object.

use std::fmt;
use std::rc::Rc;

use validation_language::wording::Printable;
use validation_runtime::describe::{Condition, Literal, Representation, Tag};

use super::refine::Refinement;
use super::shape::Member;
use super::{Kind, Scalar, Shape, ShapeRef};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Step {
    Field(String),
    Flattened(String),
    /// To a field of a tuple.
    Position(usize),
    /// Into an `Option` or a newtype.
    Inner,
    /// Into an enum, if it is this variant. Its contents may stand in a `field`.
    Variant {
        name: String,
        field: Option<String>,
    },
    /// To an `IntOrString`, if it is of this CEL type.
    Is(&'static str),
    /// To each item whose fields have these values. There may be none.
    Items(Vec<(String, Literal)>),
    Values,
    Keys,
    /// To whether an item has the key. Its value is reached by `Items`.
    Item(Vec<(String, Literal)>),
    Entry(Literal),
    /// To the list of the items that meet a condition.
    Matching(Rc<Condition>),
    /// To the sum of this field of the items.
    Total(Vec<String>),
}

impl Step {
    /// Whether it leads to the field that tags call `name`.
    pub fn is_named(&self, name: &str) -> bool {
        match self {
            Self::Field(own) | Self::Flattened(own) => own == name,
            Self::Position(position) => position.to_string() == name,
            _ => false,
        }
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

    /// Whether it leads to a choice of a collection's elements, which has no path of its own.
    pub fn picks(&self) -> bool {
        matches!(self, Self::Item(_) | Self::Entry(_) | Self::Matching(_) | Self::Total(_))
    }
}

/// The steps from the object to a value, each with the shape that it leads to.
/// The first is `Inner`, and leads to the object.
#[derive(Clone)]
pub(crate) struct Place(pub Vec<(Step, ShapeRef)>);

impl Place {
    pub fn root(shape: ShapeRef) -> Self {
        Self(vec![(Step::Inner, shape)])
    }

    pub fn shape(&self) -> &ShapeRef {
        &self.0[self.depth() - 1].1
    }

    /// The last step.
    pub fn step(&self) -> &Step {
        &self.0[self.depth() - 1].0
    }

    pub fn depth(&self) -> usize {
        self.0.len()
    }

    pub fn steps(&self) -> impl DoubleEndedIterator<Item = &Step> + Clone {
        self.0.iter().map(|(step, _)| step)
    }

    /// Whether it is `other`, or inside that.
    pub fn is_within(&self, other: &Self) -> bool {
        let mut own = self.steps().filter(|step| !step.stays());
        other.steps().filter(|step| !step.stays()).all(|step| own.next() == Some(step))
    }

    /// The steps that lead on from `other`, if they do. Options and newtypes do not count.
    pub fn beyond(&self, other: &Self) -> Option<Vec<&Step>> {
        let mut own = self.steps().filter(|step| **step != Step::Inner);
        other
            .steps()
            .filter(|step| **step != Step::Inner)
            .all(|step| own.next() == Some(step))
            .then(|| own.collect())
    }

    pub fn prefix(&self, depth: usize) -> Self {
        Self(self.0[..depth].to_vec())
    }

    pub fn parent(&self) -> Self {
        self.prefix(self.depth().max(2) - 1)
    }

    pub fn then(&self, step: Step, shape: ShapeRef) -> Self {
        let mut place = self.value();
        place.0.push((step, shape));
        place
    }

    pub(super) fn member(&self, member: &Member) -> Self {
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
        let step =
            if self.shape().list().is_some() { Step::Items(Vec::new()) } else { Step::Values };
        Some(self.then(step, self.shape().element()?.clone()))
    }

    pub fn keys(&self) -> Option<Self> {
        let Kind::Map { key, .. } = &self.shape().kind else { return None };
        Some(self.then(Step::Keys, key.clone()))
    }

    /// This `IntOrString`, if it is an integer.
    pub fn if_int(&self) -> Self {
        self.alternative("int", Scalar::Integer)
    }

    pub fn if_string(&self) -> Self {
        self.alternative("string", Scalar::Text)
    }

    fn alternative(&self, name: &'static str, scalar: Scalar) -> Self {
        let shape = Shape { optional: true, ..Shape::new(Kind::Scalar(scalar)) };
        self.then(Step::Is(name), shape.into())
    }

    /// Takes a step that [picks](Step::picks).
    pub(super) fn pick(&self, step: Step) -> Option<Self> {
        let shape = match &step {
            Step::Matching(_) => Shape {
                optional: false,
                empty_counts: false,
                zero_is_none: false,
                ..Shape::clone(self.shape())
            },
            Step::Total(path) => {
                let addend = self.elements()?.field(path)?;
                let scalar = addend.shape().unit().map(Scalar::Typed).or(addend.shape().scalar());
                Shape {
                    sensitive: addend.is_sensitive(),
                    ..Shape::new(Kind::Scalar(scalar.unwrap_or(Scalar::Integer)))
                }
            }
            _ => Shape { optional: true, ..Shape::clone(self.shape().element()?) },
        };
        Some(self.then(step, shape.into()))
    }

    /// The place from which the value here can be read.
    pub fn value(&self) -> Self {
        let mut place = self.clone();
        if let Step::Item(key) = self.step() {
            place.0[self.depth() - 1].0 = Step::Items(key.clone());
        }
        place
    }

    pub(super) fn reshaped(&self, shape: ShapeRef) -> Self {
        let mut place = self.clone();
        place.0[self.depth() - 1].1 = shape;
        place
    }

    /// The same place, as tags other than the field's own describe it.
    pub(super) fn refined<'t>(&self, tags: impl IntoIterator<Item = &'t Tag>) -> Self {
        let (original, refinement) = (self.shape().clone(), Refinement::of(tags));
        self.reshaped(self.shape().map(|shape| Shape {
            declared: shape.declared.clone().or(Some(original)),
            ..shape.refined(refinement)
        }))
    }

    /// The lists whose items lie on the way here, each with the depth of its item.
    pub fn lists(&self) -> impl Iterator<Item = (&super::List, usize)> {
        let items =
            self.0.windows(2).zip(2..).filter(|(pair, _)| matches!(pair[1].0, Step::Items(_)));
        items.filter_map(|(pair, depth)| Some((pair[0].1.list()?, depth)))
    }

    /// The outermost item on the way here whose list has no keys.
    pub fn keyless_item(&self) -> Option<Self> {
        self.lists().find(|(list, _)| list.keys.is_empty()).map(|(_, depth)| self.prefix(depth))
    }

    /// The path for people, with the variants on the way that it does not show.
    pub fn label(&self) -> String {
        let hidden = Vec::from_iter(self.0.windows(2).filter_map(|pair| match &pair[1].0 {
            Step::Keys => Some("keys"),
            Step::Variant { name, field } => {
                let is_key = field.is_some()
                    && pair[0]
                        .1
                        .variants()
                        .iter()
                        .any(|it| it.representation == Representation::External);
                (!is_key).then_some(name.as_str())
            }
            _ => None,
        }));
        let path = Some(self.to_string()).filter(|it| !it.is_empty()).unwrap_or("(root)".into());
        if hidden.is_empty() { path } else { format!("{path} ({})", Printable(&hidden.join(", "))) }
    }

    /// What a message about `above` calls it.
    pub fn name_from(&self, above: &Self) -> String {
        Self(self.0[above.depth().min(self.depth())..].to_vec()).to_string()
    }

    /// Whether its path holds a key of a `sensitive` map.
    pub fn has_secret_path(&self) -> bool {
        self.steps().enumerate().any(|(depth, step)| {
            *step == Step::Values && self.0[..depth].iter().any(|it| it.1.sensitive)
        })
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

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&path(self.steps()))
    }
}

/// As in an error, with `[*]` for any item or entry.
pub(crate) fn path<'s>(steps: impl Iterator<Item = &'s Step>) -> String {
    let segment = |step: &Step| match step {
        Step::Items(key) | Step::Item(key) if !key.is_empty() => {
            format!(
                "[{}]",
                Vec::from_iter(key.iter().map(|(name, value)| format!("{name}={value}"))).join(",")
            )
        }
        Step::Items(_) | Step::Values => "[*]".to_owned(),
        Step::Entry(key) => format!("[{key}]"),
        Step::Position(position) => format!("[{position}]"),
        _ => step.field().map(|name| format!(".{name}")).unwrap_or_default(),
    };
    let path: String = steps.map(segment).collect();
    Printable(path.strip_prefix('.').unwrap_or(&path)).to_string()
}
