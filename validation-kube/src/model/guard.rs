//! What must hold for a constraint to apply.

use std::rc::Rc;

use validation_language::wording::{self, AND, CERTAIN_VALUE, OR, joined};
use validation_runtime::describe::{Condition, Literal};

use super::{Constraint, Place};

#[derive(Clone, PartialEq)]
pub(crate) enum Guard {
    Set(Place),
    Is(Place, Vec<Literal>),
    Contains(Place, Literal),
    /// An item of the list meets the condition.
    Some(Place, Rc<Condition>),
    /// The request is to this subresource, which has no leading slash.
    Subresource(String),
    Allowed(Rc<Allowance>),
    Not(Box<Guard>),
    All(Vec<Guard>),
    Any(Vec<Guard>),
}

/// The stored value at a place fails some constraints and passes others.
pub(crate) struct Allowance {
    pub place: Place,
    pub fails: Vec<Constraint>,
    pub passes: Vec<Constraint>,
    /// Whether it is that of `relaxed`, and not of `tightened`.
    pub is_relaxed: bool,
}

/// Each wrapper has its own.
impl PartialEq for Allowance {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Guard {
    /// A condition whose paths start at `base`.
    pub fn of(condition: &Condition, base: &Place) -> Option<Self> {
        let each = |parts: &[Condition]| {
            parts.iter().map(|part| Self::of(part, base)).collect::<Option<_>>()
        };
        Some(match condition {
            Condition::Set(path) => Self::Set(base.field(path)?),
            Condition::Is(path, values) => Self::Is(base.field(path)?, values.clone()),
            Condition::Contains(path, value) => Self::Contains(base.field(path)?, value.clone()),
            Condition::Some(path, inner) => {
                Self::Some(base.field(path)?, Rc::new(Condition::clone(inner)))
            }
            Condition::Not(inner) => Self::of(inner, base)?.is(false),
            Condition::All(parts) => Self::All(each(parts)?),
            Condition::Any(parts) => Self::Any(each(parts)?),
            _ => return None,
        })
    }

    pub fn places(&self) -> Vec<&Place> {
        match self {
            Self::Set(place)
            | Self::Is(place, _)
            | Self::Contains(place, _)
            | Self::Some(place, _) => vec![place],
            Self::Subresource(_) | Self::Allowed(_) => Vec::new(),
            Self::Not(inner) => inner.places(),
            Self::All(guards) | Self::Any(guards) => guards.iter().flat_map(Self::places).collect(),
        }
    }

    /// It, or unless `holds`, its opposite.
    pub fn is(self, holds: bool) -> Self {
        if holds { self } else { Self::Not(Box::new(self)) }
    }

    /// The allowance that it asks about, and whether that must have been earned.
    pub fn allowance(&self) -> Option<(&Allowance, bool)> {
        match self {
            Self::Allowed(allowance) => Some((allowance, true)),
            Self::Not(inner) => {
                inner.allowance().map(|(allowance, is_earned)| (allowance, !is_earned))
            }
            _ => None,
        }
    }

    pub fn subresource(&self) -> Option<&str> {
        match self {
            Self::Subresource(path) => Some(path),
            Self::Not(inner) => inner.subresource(),
            _ => None,
        }
    }

    /// Whether it is about the request, not about one version of the object.
    pub fn is_about_request(&self) -> bool {
        self.places().is_empty()
    }

    /// As an error in process says it, with paths that start at `base`.
    pub fn words(&self, base: &Place) -> String {
        self.words_if(true, base)
    }

    fn words_if(&self, holds: bool, base: &Place) -> String {
        let spelled = |place: &Place, values: &[Literal]| match place.is_sensitive() {
            true => CERTAIN_VALUE.to_owned(),
            false => joined(values.iter(), OR).to_string(),
        };
        match self {
            Self::Set(place) => wording::is_set(place.name_from(base), holds).to_string(),
            Self::Is(place, values) => {
                wording::is(place.name_from(base), holds, spelled(place, values)).to_string()
            }
            Self::Contains(place, value) => wording::contains(
                place.name_from(base),
                holds,
                spelled(place, std::slice::from_ref(value)),
            )
            .to_string(),
            Self::Some(place, condition) => {
                let inner = place
                    .elements()
                    .and_then(|item| Some(Self::of(condition, &item)?.bracketed(true, &item)));
                wording::some_item(place.name_from(base), holds).to_string()
                    + &inner.unwrap_or_default()
            }
            Self::Subresource(path) => {
                wording::is("the subresource", holds, format!("/{path}")).to_string()
            }
            Self::Allowed(_) => String::new(),
            Self::Not(inner) => inner.words_if(!holds, base),
            Self::All(parts) | Self::Any(parts) => {
                let separator = if matches!(self, Self::All(_)) == holds { AND } else { OR };
                joined(parts.iter().map(|part| part.bracketed(holds, base)), separator).to_string()
            }
        }
    }

    fn bracketed(&self, holds: bool, base: &Place) -> String {
        match self {
            Self::Not(inner) => inner.bracketed(!holds, base),
            Self::All(_) | Self::Any(_) => format!("({})", self.words_if(holds, base)),
            _ => self.words_if(holds, base),
        }
    }
}
