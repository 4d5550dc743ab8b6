//! From Rust values to what the API server would make of their JSON.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use cel::Value as Single;
use cel::objects::Key;

use super::data::{Data, Members};
use super::fault::Budget;
use super::program::Reads;
use crate::engine::atom::Atom;
use crate::engine::equality::Depth;
use crate::engine::record::{Label, Record, Visitor};
use crate::engine::scope::Step;
use crate::engine::value::Value;
use crate::engine::view::Plain;
use crate::error::Shown;
use crate::kinds::text::{Key as TextKey, Reading};
use crate::kinds::{Compare, Kind};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

/// Stands for the entries that a rule does not read. No real key is a bool.
const UNREAD: Key = Key::Bool(true);

/// How a struct or a variant is written on the wire.
pub struct Layout {
    /// The field that holds a variant's name, and that name.
    pub tag: Option<(&'static str, &'static str)>,
    /// The field that holds what the variant holds.
    pub content: Option<&'static str>,
    pub body: Body,
}

pub enum Body {
    /// Named or numbered fields.
    Fields,
    /// The value of its one field.
    Newtype,
    /// A variant's name.
    Name(&'static str),
    Null,
}

impl Layout {
    pub const STRUCT: Self = Self { tag: None, content: None, body: Body::Fields };
}

/// Past the depth limit or the budget it gives [`Data::Opaque`], and the run is refused.
#[derive(Clone, Copy)]
pub struct Converter<'a> {
    pub(super) depth: Depth<'a>,
    pub(super) budget: &'a Budget,
}

impl Converter<'_> {
    pub(crate) fn deeper(self, convert: impl FnOnce(Self) -> Data) -> Data {
        self.depth.deeper().map_or(Data::Opaque, |depth| convert(Self { depth, ..self }))
    }

    /// `None` if the value is.
    fn value<T: Value<V> + ?Sized, V>(self, value: &T, reads: &Reads) -> Option<Data> {
        let leaf = T::leaf(value)?;
        if self.budget.spend(1).is_err() {
            return Some(Data::Opaque);
        }
        Some(T::Kind::to_cel(leaf, reads, self))
    }

    /// A field or an entry. Of one that is only tested for, just as much as equality needs.
    fn member<T: Value<V> + ?Sized, V>(self, value: &T, reads: &Reads) -> Option<Data> {
        let leaf = T::leaf(value)?;
        if reads.is_presence() && !T::Kind::is_zero(leaf) {
            return Some(if T::Kind::is_empty(leaf) { Data::NULL } else { true.into() });
        }
        match self.value::<T, V>(value, reads)? {
            // This is how a bare `String` with a format is left out.
            Data::Malformed(text) if text.is_empty() => None,
            _ if reads.is_presence() => Some(true.into()),
            data => Some(data),
        }
    }

    fn for_items<T: Value<V>, V>(self, convert: impl FnOnce(Self) -> Data) -> Data {
        if T::Kind::COLLECTION { self.deeper(convert) } else { convert(self) }
    }

    pub(crate) fn list<'a, T: Value<V> + 'a, V>(
        self,
        items: impl Iterator<Item = &'a T>,
        ordered: bool,
        reads: &Reads,
    ) -> Data {
        self.for_items::<T, V>(|inside| {
            let item = |item| inside.value::<T, V>(item, reads.of_items()).unwrap_or(Data::NULL);
            Data::List { items: Rc::new(items.map(item).collect()), ordered }
        })
    }

    pub(crate) fn map<'a, K: Value + 'a, T: Value<V> + 'a, V>(
        self,
        entries: impl Iterator<Item = (&'a K, &'a T)>,
        reads: &Reads,
    ) -> Data {
        self.for_items::<T, V>(|inside| {
            let (mut map, mut has_unread) = (BTreeMap::new(), false);
            for (key, value) in entries {
                let Some(key) = inside.key(key) else { return Data::Opaque };
                let read = reads.of_member(&key);
                has_unread |= read.is_none();
                let value = read.and_then(|it| inside.member::<T, V>(value, it));
                map.extend(value.map(|value| (Key::String(key), value)));
            }
            // An empty map would equal one that is not set.
            if has_unread && map.is_empty() {
                map.insert(UNREAD, Data::NULL);
            }
            Data::Map(Rc::new(map))
        })
    }

    /// In JSON every key is a string.
    fn key<K: Value>(self, key: &K) -> Option<Arc<String>> {
        match self.value::<K, Plain>(key, &Reads::WHOLE)? {
            Data::Single(Single::String(text)) | Data::Quantity(text, _) => Some(text),
            _ => K::leaf(key).and_then(K::Kind::show).map(|shown| Arc::new(shown.into_text())),
        }
    }

    pub(crate) fn record<T: Record>(self, record: &T, reads: &Reads) -> Data {
        let Layout { tag, content, .. } = T::layout(record);
        let mut fields = Members::new();
        match content {
            Some(name) => {
                let content = reads.of_member(name).map(|reads| self.content(record, reads));
                fields.extend(content.map(|content| (name.into(), content)));
            }
            None if tag.is_none() => return self.content(record, reads),
            None => flatten(self.content(record, reads), &mut fields),
        }
        let tag = tag.filter(|(field, _)| reads.of_member(field).is_some());
        fields.extend(tag.map(|(field, name)| (field.into(), name.into())));
        Data::Object(Rc::new(fields))
    }

    /// What a struct or a variant holds.
    pub(super) fn content<T: Record>(self, record: &T, reads: &Reads) -> Data {
        self.deeper(|converter| {
            let mut parts = Parts {
                converter,
                reads,
                named: Members::new(),
                unnamed: Vec::new(),
                is_tuple: false,
            };
            T::zip(record, record, &mut parts);
            match T::layout(record).body {
                Body::Name(name) => name.into(),
                Body::Null => Data::NULL,
                Body::Newtype => parts.unnamed.pop().unwrap_or(Data::NULL),
                Body::Fields if parts.is_tuple => Data::list(parts.unnamed),
                Body::Fields => {
                    parts.unnamed.into_iter().for_each(|part| flatten(part, &mut parts.named));
                    Data::Object(Rc::new(parts.named))
                }
            }
        })
    }

    #[cfg(feature = "k8s-openapi")]
    pub(crate) fn bytes(self, bytes: &[u8]) -> Data {
        self.budget.spend_bytes(bytes.len()).map_or(Data::Opaque, |()| bytes.to_vec().into())
    }

    pub(crate) fn text<R: Reading>(self, text: &str) -> Data {
        if self.budget.spend_bytes(text.len()).is_err() {
            return Data::Opaque;
        }
        match R::key(text) {
            Some(TextKey::Atom(Atom::Quantity(value))) => {
                Some(Data::Quantity(Arc::new(text.into()), Box::new(value)))
            }
            Some(TextKey::Atom(value)) => atom(value),
            Some(TextKey::Bytes(_)) => BASE64.decode(text).ok().map(Data::from),
            None => R::IS_CEL_STRING.then(|| text.into()),
        }
        .unwrap_or_else(|| Data::Malformed(text.into()))
    }
}

/// A leaf that has no conversion of its own.
pub(crate) fn single<K: Kind>(leaf: &K::Leaf) -> Data {
    let text = || match K::show(leaf) {
        Some(Shown::Text(text)) => Some(text.into()),
        _ => None,
    };
    match K::atom(leaf) {
        // A UUID is compared as a number, but written as a string.
        Some(value @ (Atom::Integer(_) | Atom::Huge(_))) => text().or_else(|| atom(value)),
        Some(value) => atom(value),
        None => text(),
    }
    .unwrap_or(Data::Opaque)
}

fn atom(atom: Atom) -> Option<Data> {
    match atom {
        Atom::Bool(value) => Some(value.into()),
        Atom::Char(value) => Some(value.to_string().into()),
        Atom::Text(value) => Some(value.into()),
        Atom::Integer(value) => {
            i64::try_from(value).map(Data::from).or(u64::try_from(value).map(Data::from)).ok()
        }
        Atom::Float(value) => Some(value.into()),
        // By way of its digits, so that 0.1 stays 0.1.
        Atom::Single(value) => value.to_string().parse::<f64>().ok().map(Data::from),
        Atom::Duration(nanoseconds) => Data::duration(nanoseconds),
        Atom::Time(nanoseconds) => Data::timestamp(nanoseconds),
        Atom::Huge(_) | Atom::Quantity(_) => None,
    }
}

/// Moves the fields or entries of `part` into its parent.
fn flatten(part: Data, parent: &mut Members) {
    match part {
        Data::Object(fields) => parent.extend(Rc::unwrap_or_clone(fields)),
        Data::Map(entries) => {
            let entries =
                Rc::unwrap_or_clone(entries).into_iter().filter(|(key, _)| *key != UNREAD);
            parent.extend(entries.map(|(key, value)| (Cow::Owned(key.to_string()), value)));
        }
        // It has no name, but must not pass for equal.
        Data::Opaque => _ = parent.insert("".into(), Data::Opaque),
        _ => {}
    }
}

/// Converts the fields that are read.
struct Parts<'a> {
    converter: Converter<'a>,
    reads: &'a Reads,
    named: Members,
    /// Numbered or flattened.
    unnamed: Vec<Data>,
    is_tuple: bool,
}

impl Visitor for Parts<'_> {
    fn field<T: Value<V> + ?Sized, V>(&mut self, label: Label, value: &T, _: &T) -> bool {
        let Self { converter, reads, .. } = *self;
        if let Step::Field(name) = label.step {
            let data = reads.of_member(name).and_then(|it| converter.member::<T, V>(value, it));
            self.named.extend(data.map(|data| (name.into(), data)));
        } else {
            self.is_tuple = matches!(label.step, Step::Index(_));
            let reads = if self.is_tuple { reads.of_items() } else { reads };
            self.unnamed.push(converter.value::<T, V>(value, reads).unwrap_or(Data::NULL));
        }
        true
    }
}
