//! From Rust values to what the API server would make of their JSON.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use validation_cel::{Budget, Identity, Key, Reads, Value as Cel};
use validation_language::parse::{self, Unit};

use crate::error::Shown;
use crate::kinds::record::Fields;
use crate::kinds::sort_key;
use crate::value::{
    Compare, Contents, Inspector, Kind, Label, ListOrder, Record, Sealed, Value, Visitor,
};
use crate::walk::{Atom, Comparison, Step};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

/// Holds what has no name but counts for equality. It sorts last, as it is the costliest to compare.
const NAMELESS: &str = "\u{10FFFF}";

type Members = BTreeMap<Cow<'static, str>, Cel>;

/// Converts what is read of a value. Past the depth limit or the budget it gives `Opaque`, and
/// the run is refused.
#[derive(Clone, Copy)]
pub(super) struct Converter<'a> {
    pub reads: &'a Reads,
    pub comparison: Comparison<'a>,
    pub budget: &'a Budget<'a>,
    pub saw_malformed: &'a Cell<bool>,
}

impl<'a> Converter<'a> {
    fn deeper(self, counts: bool, convert: impl FnOnce(Self) -> Cel) -> Cel {
        let inside = self.comparison.of_items(counts);
        inside.map_or(Cel::Opaque, |comparison| convert(Self { comparison, ..self }))
    }

    /// `None` if the value is.
    fn value<T: Value<V> + ?Sized, V>(self, value: &T, reads: &'a Reads) -> Option<Cel> {
        let leaf = T::leaf(value)?;
        Some(
            self.budget
                .spend(1)
                .map_or(Cel::Opaque, |()| T::Kind::inspect(leaf, Self { reads, ..self })),
        )
    }

    /// A field or an entry. Of one that is only tested for, just that it is there.
    fn member<T: Value<V> + ?Sized, V>(self, value: &T, reads: &'a Reads) -> Option<Cel> {
        let leaf = T::leaf(value)?;
        // This is how a bare `String` with such a format is left out.
        if matches!(T::Kind::UNIT, Some(Unit::Duration | Unit::Date | Unit::Time))
            && T::Kind::is_zero(leaf)
        {
            return None;
        }
        if reads.is_presence() { Some(Cel::Bool(true)) } else { self.value::<T, V>(value, reads) }
    }

    /// In JSON every key is a string.
    fn key<K: Value>(self, key: &K) -> Option<Arc<str>> {
        match self.value::<K, _>(key, Reads::whole())? {
            Cel::String(text) | Cel::Quantity(text) => Some(text),
            _ => K::leaf(key).and_then(K::Kind::show).map(|shown| shown.into_text().into()),
        }
    }

    /// What a struct or a variant holds.
    pub(super) fn contents<R: Record<L>, L>(self, record: &R) -> Cel {
        self.deeper(true, |converter| {
            let mut parts =
                Parts { converter, named: Members::new(), unnamed: Vec::new(), is_tuple: false };
            R::zip(record, record, &mut parts);
            match Fields::<R, L>::variant(record).map(|it| (it.contents, it.name)) {
                Some((Contents::Name | Contents::AnyName, name)) => Cel::String(name.into()),
                Some((Contents::Null, _)) => Cel::Null,
                Some((Contents::Newtype, _)) => parts.unnamed.pop().unwrap_or(Cel::Null),
                _ if parts.is_tuple => Cel::list(parts.unnamed),
                _ => {
                    parts.unnamed.into_iter().for_each(|part| flatten(part, &mut parts.named));
                    Cel::Object(Rc::new(parts.named))
                }
            }
        })
    }
}

impl Inspector for Converter<'_> {
    type Output = Cel;

    fn single(self, atom: Option<Atom>, show: &dyn Fn() -> Option<Shown>) -> Cel {
        let text = || {
            if let Some(Shown::Text(text)) = show() { Some(Cel::String(text.into())) } else { None }
        };
        let value = match atom {
            Some(Atom::Bool(value)) => Some(Cel::Bool(value)),
            // A UUID is compared as a number, but written as a string.
            Some(Atom::Integer(value)) => text().or_else(|| {
                value.try_into().map(Cel::Int).or(value.try_into().map(Cel::Uint)).ok()
            }),
            Some(Atom::Float(value)) => Some(Cel::Double(value)),
            // By way of its digits, so that 0.1 stays 0.1.
            Some(Atom::Single(value)) => value.to_string().parse().ok().map(Cel::Double),
            Some(Atom::Text(value)) => return self.text(value, None),
            Some(Atom::Duration(nanoseconds)) => Some(Cel::Duration(nanoseconds)),
            Some(Atom::Time(nanoseconds)) => Some(Cel::Timestamp(nanoseconds)),
            Some(Atom::Char(_) | Atom::Huge(_) | Atom::Quantity(_)) | None => text(),
        };
        value.unwrap_or(Cel::Opaque)
    }

    fn text(self, text: &str, unit: Option<Unit>) -> Cel {
        if self.budget.spend_bytes(text.len()).is_err() {
            return Cel::Opaque;
        }
        let value = match unit {
            None => Some(Cel::String(text.into())),
            Some(Unit::Quantity) => parse::quantity(text).map(|_| Cel::Quantity(text.into())),
            Some(Unit::Duration) => parse::duration(text).map(Cel::Duration),
            Some(Unit::Time) => parse::date_time(text).map(Cel::Timestamp),
            Some(Unit::Date) => parse::date(text).map(Cel::Timestamp),
            Some(Unit::Bytes) => BASE64.decode(text).ok().map(|bytes| Cel::Bytes(bytes.into())),
        };
        self.saw_malformed.set(self.saw_malformed.get() || (value.is_none() && !text.is_empty()));
        value.unwrap_or_else(|| match unit {
            // A rule can ask `isQuantity`.
            Some(Unit::Quantity) => Cel::String(text.into()),
            _ => Cel::Malformed(text.into()),
        })
    }

    fn bytes(self, bytes: &[u8]) -> Cel {
        self.budget.spend_bytes(bytes.len()).map_or(Cel::Opaque, |()| Cel::Bytes(bytes.into()))
    }

    fn null(self) -> Cel {
        Cel::Null
    }

    fn list<'a, T: Value<V> + 'a, V>(
        self,
        items: impl Iterator<Item = &'a T>,
        order: ListOrder,
    ) -> Cel {
        let mut items: Vec<_> = items.collect();
        let identity = match order {
            ListOrder::Counts => Identity::Ordered,
            ListOrder::Set => Identity::Set,
            ListOrder::Hashed => {
                items.sort_by_cached_key(|item| sort_key::<T, V>(item, self.comparison));
                Identity::Set
            }
            ListOrder::Keyed(is_key) => {
                let mut keys = KeyNames(is_key, Vec::new());
                items
                    .iter()
                    .find_map(|item| T::leaf(item))
                    .map(|it| T::Kind::zip(it, it, &mut keys));
                Identity::Keys(keys.1.into())
            }
        };
        self.deeper(T::Kind::NESTS, |inside| {
            let item =
                |item| inside.value::<T, V>(item, self.reads.of_items()).unwrap_or(Cel::Null);
            Cel::List(Rc::new(items.into_iter().map(item).collect()), identity)
        })
    }

    fn map<'a, K: Value + 'a, T: Value<V> + 'a, V>(
        self,
        entries: impl Iterator<Item = (&'a K, &'a T)>,
    ) -> Cel {
        self.deeper(T::Kind::NESTS, |inside| {
            let mut read = Vec::new();
            for (key, value) in entries {
                let Some(key) = inside.key(key) else { return Cel::Opaque };
                if let Some(reads) = self.reads.of_member(&key) {
                    read.push((key, inside.member::<T, V>(value, reads).unwrap_or(Cel::Null)));
                }
            }
            Cel::map(read)
        })
    }

    fn record<R: Record<L>, L>(self, record: &R) -> Cel {
        let Some(variant) =
            Fields::<R, L>::variant(record).filter(|it| it.tag.or(it.content).is_some())
        else {
            return self.contents::<R, L>(record);
        };
        let mut fields = Members::new();
        match variant.content {
            Some(name) => {
                let contents = |reads| Self { reads, ..self }.contents::<R, L>(record);
                fields
                    .extend(self.reads.of_member(name).map(|reads| (name.into(), contents(reads))));
            }
            None => flatten(self.contents::<R, L>(record), &mut fields),
        }
        let tag = variant.tag.filter(|field| self.reads.of_member(field).is_some());
        fields.extend(tag.map(|field| (field.into(), Cel::String(variant.name.into()))));
        Cel::Object(Rc::new(fields))
    }
}

/// Moves the fields or entries of `part` into its parent.
fn flatten(part: Cel, parent: &mut Members) {
    match part {
        Cel::Object(fields) => parent.extend(Rc::unwrap_or_clone(fields)),
        Cel::Opaque => _ = parent.insert(NAMELESS.into(), Cel::Opaque),
        Cel::Map(entries) => parent.extend(entries.iter().filter_map(|(key, value)| match key {
            Key::String(name) => Some((name.to_string().into(), value.clone())),
            _ => None,
        })),
        _ => {}
    }
}

struct KeyNames(fn(u64) -> bool, Vec<Cow<'static, str>>);

impl Visitor for KeyNames {
    fn field<T: Value<V> + ?Sized, V>(&mut self, label: &Label, _: &T, _: &T) -> bool {
        if let (true, Step::Field(name)) = (self.0(label.id), label.step) {
            self.1.push(name.into());
        }
        true
    }
}

/// Converts the fields that are read.
struct Parts<'a> {
    converter: Converter<'a>,
    named: Members,
    /// Numbered or flattened.
    unnamed: Vec<Cel>,
    is_tuple: bool,
}

impl Visitor for Parts<'_> {
    fn field<T: Value<V> + ?Sized, V>(&mut self, label: &Label, value: &T, _: &T) -> bool {
        let (converter, reads) = (self.converter, self.converter.reads);
        if let Step::Field(name) = label.step {
            let value = reads.of_member(name).and_then(|it| converter.member::<T, V>(value, it));
            self.named.extend(value.map(|value| (name.into(), value)));
        } else {
            self.is_tuple = matches!(label.step, Step::Index(_));
            let reads = if self.is_tuple { reads.of_items() } else { reads };
            self.unnamed.push(converter.value::<T, V>(value, reads).unwrap_or(Cel::Null));
        }
        true
    }

    fn unlisted(
        &mut self,
        _: impl FnOnce() -> bool,
        copy: impl FnOnce() -> Option<Sealed>,
    ) -> bool {
        if self.converter.reads.whole {
            let rest = copy().map_or(Cel::Opaque, |it| Cel::Sealed(it.into()));
            self.named.insert(NAMELESS.into(), rest);
        }
        true
    }
}
