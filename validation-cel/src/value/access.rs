//! Looks into values.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Budget, Fault, Key, Result, Value};
use crate::tree::{Literal, Member};

impl Value {
    /// The value as a rule gets it out of a variable or a container.
    #[inline]
    pub(crate) fn read(&self) -> Result<Self> {
        match self {
            Self::Quantity(text) => Ok(Self::String(text.clone())),
            Self::Malformed(_) => Err(Fault::Malformed),
            Self::Opaque => Err(Fault::Opaque),
            _ => Ok(self.clone()),
        }
    }

    #[inline]
    pub(crate) fn field(&self, member: &Member) -> Result<Option<&Self>> {
        match self {
            Self::Object(fields) => Ok(fields.get(&*member.field)),
            Self::Map(entries) => Ok(entries.get(&Key::String(member.written.clone()))),
            Self::List(..) => Err(self.is_not("an object")),
            _ => self.read().map(|_| None),
        }
    }

    /// Numbers of any type are one index if they are equal.
    pub(crate) fn item(&self, index: &Self, budget: &Budget) -> Result<Option<&Self>> {
        budget.spend_bytes(index.bytes())?;
        Ok(match (self, index) {
            (Self::List(items, _), _) => {
                let index = index.whole().ok_or_else(|| index.is_not("an int"))?;
                usize::try_from(index).ok().and_then(|index| items.get(index))
            }
            (Self::Map(entries), _) => index.keys().find_map(|key| entries.get(&key)),
            (Self::Object(fields), Self::String(name)) => fields.get(&**name),
            _ => None,
        })
    }

    /// The number, if it is a whole one.
    pub(super) fn whole(&self) -> Option<i128> {
        match *self {
            Self::Int(number) => Some(number.into()),
            Self::Uint(number) => Some(number.into()),
            Self::Double(number) if number.fract() == 0.0 => Some(number as i128),
            Self::Zero => Some(0),
            _ => None,
        }
    }

    pub(crate) fn key(&self) -> Result<Key> {
        match self {
            Self::Bool(value) => Ok(Key::Bool(*value)),
            Self::Int(number) => Ok(Key::Int(*number)),
            Self::Uint(number) => Ok(Key::Uint(*number)),
            Self::String(text) => Ok(Key::String(text.clone())),
            Self::Zero => Ok(Key::Int(0)),
            _ => Err(self.is_not("a key")),
        }
    }

    /// The keys that equal it, its own first.
    fn keys(&self) -> impl Iterator<Item = Key> {
        let int = self.whole().and_then(|number| number.try_into().ok()).map(Key::Int);
        let uint = self.whole().and_then(|number| number.try_into().ok()).map(Key::Uint);
        [self.key().ok(), int, uint].into_iter().flatten()
    }

    /// A map's entries, or the fields of an object that is used as a map.
    pub(crate) fn entries(&self, budget: &Budget) -> Result<Rc<BTreeMap<Key, Self>>> {
        match self {
            Self::Map(entries) => Ok(entries.clone()),
            Self::Object(fields) => {
                fields.keys().try_for_each(|name| budget.spend(1 + name.len()))?;
                let key = |name: &str| Key::String(name.into());
                Ok(Rc::new(fields.iter().map(|(name, it)| (key(name), it.clone())).collect()))
            }
            _ => Err(self.is_not("a list or a map")),
        }
    }

    #[inline]
    /// It as a rule's verdict.
    pub fn bool(&self) -> Result<bool> {
        match self {
            Self::Bool(value) => Ok(*value),
            _ => Err(self.is_not("a bool")),
        }
    }

    /// What an optional holds, not yet [read](Self::read).
    pub(crate) fn option(&self) -> Result<Option<&Self>> {
        match self {
            Self::Optional(value) => Ok(value.as_deref()),
            _ => Err(self.is_not("an optional")),
        }
    }

    /// A timestamp's instant and offset.
    pub(crate) fn instant(&self) -> Option<(i128, i32)> {
        match self {
            Self::Timestamp(instant) => Some((*instant, 0)),
            Self::LocalTime(time) => Some(**time),
            _ => None,
        }
    }

    pub(crate) fn literal(&self) -> Option<Literal> {
        Some(match self {
            Self::Bool(value) => Literal::Bool(*value),
            Self::Int(number) => Literal::Int(*number),
            Self::Uint(number) => Literal::Uint(*number),
            Self::Double(number) => Literal::Double(*number),
            Self::String(text) => Literal::String(text.clone()),
            Self::Bytes(bytes) => Literal::Bytes(bytes.clone()),
            _ => return None,
        })
    }

    /// What [`Value::Zero`] is beside it.
    pub(crate) fn zero(&self) -> Self {
        match self {
            Self::Uint(_) => Self::Uint(0),
            Self::Double(_) => Self::Double(0.0),
            Self::Duration(_) | Self::Timestamp(_) | Self::LocalTime(..) => Self::Duration(0),
            _ => Self::Int(0),
        }
    }

    /// The length of its text, which is what using it costs.
    #[inline]
    pub(crate) fn bytes(&self) -> usize {
        match self {
            Self::String(text) | Self::Quantity(text) | Self::Malformed(text) => text.len(),
            Self::Bytes(bytes) => bytes.len(),
            Self::Abstract(value) => value.bytes(),
            _ => 0,
        }
    }

    pub(crate) fn is_not(&self, wanted: &'static str) -> Fault {
        Fault::Expected { wanted, found: self.type_name() }
    }
}
