//! Collects the definitions that derived types give, and puts wire names in their tags.

use std::any::type_name;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::mem;

use super::names::Names;
use super::{
    Body, DefaultValue, Definition, Description, FORMAT_VERSION, Field, Literal, Representation,
    Tag, Type, Unrecorded, Variant,
};
use crate::kinds::list::{List, Sequence};
use crate::kinds::map::{Map, Mapping};
use crate::kinds::stand_in::{Cloned, Compared, Known};
use crate::kinds::view::{Foreign, Opaque, OptionalForeign, With};
use crate::rules::reach::FieldOf;
use crate::value::presence::Presence;
use crate::value::{Collection, Items, Kind, Leaf, Peel, Plain};
use crate::walk::Atom;

/// A type that can say what it is, when it is seen through `V`.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no validation rules",
    label = "this type is not known to `Validate`"
)]
pub trait Describe<V = Plain> {
    fn describe(builder: &mut Builder) -> Type;
}

#[doc(hidden)]
#[derive(Default)]
pub struct Builder {
    /// From each Rust type's full name to its key.
    keys: BTreeMap<&'static str, String>,
    definitions: BTreeMap<String, Definition>,
    /// Those of the type that is being described.
    readers: Vec<String>,
}

impl Builder {
    /// Defines `T`, unless it already is defined or is being defined.
    pub fn define<T: ?Sized>(
        &mut self,
        name: &str,
        define: impl FnOnce(&mut Self) -> Definition,
    ) -> Type {
        self.define_as(type_name::<T>(), name, Box::new(define))
    }

    fn define_as(
        &mut self,
        id: &'static str,
        name: &str,
        define: Box<dyn FnOnce(&mut Self) -> Definition + '_>,
    ) -> Type {
        if let Some(key) = self.keys.get(id) {
            return Type::Named(key.clone());
        }
        let numbered = (2..).map(|number| format!("{name}.{number}"));
        let mut candidates = [name.to_owned()].into_iter().chain(numbered);
        let key =
            candidates.find(|key| self.keys.values().all(|taken| taken != key)).unwrap_or_default();
        self.keys.insert(id, key.clone());
        let outer = mem::take(&mut self.readers);
        let definition = define(self);
        self.readers = outer;
        self.definitions.insert(key.clone(), definition);
        Type::Named(key)
    }

    /// Notes the reader of the next part of a type.
    pub fn reads(&mut self, reader: &str) -> &mut Self {
        self.readers.push(reader.replace(' ', ""));
        self
    }

    /// Replaces the reader of the last one.
    pub fn narrow(&mut self, reader: &str) {
        self.readers.pop();
        self.reads(reader);
    }

    fn take_readers(&mut self) -> Vec<String> {
        while self.readers.pop_if(|last| last.is_empty()).is_some() {}
        mem::take(&mut self.readers)
    }

    /// Each of these follows the description of the type that it is given.
    pub fn field(
        &mut self,
        name: &str,
        rust_name: &'static str,
        ty: Type,
        tags: Vec<Tag>,
    ) -> Field {
        Field {
            name: name.into(),
            ty,
            flatten: false,
            defaulted: false,
            default: Unrecorded(None),
            steady_default: None,
            aliases: Vec::new(),
            converted: false,
            readers: self.take_readers(),
            tags,
            rust_name: Unrecorded(rust_name),
        }
    }

    pub fn variant(
        &mut self,
        name: &str,
        rust_name: &'static str,
        representation: Representation,
        body: Body,
        tags: Vec<Tag>,
    ) -> Variant {
        let (name, readers, rust_name) = (name.into(), self.take_readers(), Unrecorded(rust_name));
        let aliases = Vec::new();
        Variant {
            name,
            representation,
            other: false,
            aliases,
            converted: false,
            readers,
            tags,
            body,
            rust_name,
        }
    }

    pub fn definition(&mut self, body: Body, tags: Vec<Tag>) -> Definition {
        Definition {
            tags,
            body,
            readers: self.take_readers(),
            converted: false,
            has_unlisted_fields: false,
        }
    }
}

/// The type `T`, seen through `V`. It leads to the type of a field that a tag knows only by name.
#[doc(hidden)]
pub struct At<T: ?Sized, V>(PhantomData<V>, PhantomData<T>);

impl<T: Peel<V> + ?Sized, V> At<T, V> {
    pub const NEW: Self = Self(PhantomData, PhantomData);

    pub fn field<const ID: u64, F: FieldOf<ID, T::Kind, W> + ?Sized, W>(
        self,
        _: fn(&Leaf<T, V>) -> &F,
    ) -> At<F, W> {
        At(PhantomData, PhantomData)
    }

    pub fn item(self) -> At<<T::Kind as Collection>::Item, <T::Kind as Collection>::View>
    where
        T::Kind: Collection,
    {
        At(PhantomData, PhantomData)
    }

    pub fn describe<L>(self, builder: &mut Builder) -> Type
    where
        T: Describe<L>,
    {
        let ty = T::describe(builder);
        builder.take_readers();
        ty
    }
}

/// Completes a stand-in's definition with the fields of `T` that it does not list.
#[doc(hidden)]
pub trait Complete<T> {
    fn complete(_: &mut Builder, definition: &mut Definition) {
        definition.has_unlisted_fields = true;
    }
}

impl<T> Complete<T> for Cloned {}
impl<T> Complete<T> for Compared {}

impl<T: Describe> Complete<T> for Known {
    fn complete(builder: &mut Builder, definition: &mut Definition) {
        let Type::Named(key) = T::describe(builder) else { return };
        let known = builder.definitions.get(&key).map(|it| &it.body);
        let (Some(Body::Struct(known)), Body::Struct(listed)) = (known, &mut definition.body)
        else {
            return;
        };
        let merged = known.iter().map(|field| {
            match listed.iter().find(|it| it.rust_name.0 == field.rust_name.0).cloned() {
                Some(Field { ty, readers, tags, .. }) => {
                    Field { ty, readers, tags, ..field.clone() }
                }
                None => Field { tags: Vec::new(), ..field.clone() },
            }
        });
        *listed = merged.collect();
    }
}

impl<T: Describe<V> + ?Sized, V> Describe<Opaque<V>> for T {
    fn describe(builder: &mut Builder) -> Type {
        T::describe(builder)
    }
}

impl<T: ?Sized> Describe<Foreign> for T {
    fn describe(builder: &mut Builder) -> Type {
        builder.reads("");
        Type::Any
    }
}

impl<T> Describe<OptionalForeign> for Option<T> {
    fn describe(builder: &mut Builder) -> Type {
        <T as Describe<Foreign>>::describe(builder).optional_if(true)
    }
}

impl<T: Peel<With<V, Items<W>>, Kind: Describe> + ?Sized, V, W> Describe<With<V, Items<W>>> for T {
    fn describe(builder: &mut Builder) -> Type {
        T::Kind::describe(builder).optional_if(T::Presence::OPTIONAL)
    }
}

impl<L: Sequence<Item: Describe<V>> + ?Sized, I, V> Describe for List<L, I, V> {
    fn describe(builder: &mut Builder) -> Type {
        let item = Box::new(L::Item::describe(builder.reads("")));
        if L::SET { Type::Set(item) } else { Type::List(item) }
    }
}

impl<M: Mapping<Key: Describe, Value: Describe<V>>, V> Describe for Map<M, V> {
    fn describe(builder: &mut Builder) -> Type {
        let key = Box::new(<M::Key as Describe>::describe(builder.reads("")));
        Type::Map { key, value: Box::new(M::Value::describe(builder)) }
    }
}

impl Description {
    /// Describes `T`.
    ///
    /// ```
    /// use validation_runtime::{Validate, describe::Description};
    ///
    /// #[derive(Validate)]
    /// struct Spec {
    ///     #[k8s(max_length = 8)]
    ///     name: String,
    /// }
    ///
    /// let json = serde_json::to_string(&Description::of::<Spec>()).unwrap();
    /// assert!(json.contains(r#"{"name":"name","type":"string","tags":[{"size":["maxLength",8]}]}"#));
    /// ```
    pub fn of<T: Describe + ?Sized>() -> Self {
        let mut builder = Builder::default();
        let root = T::describe(&mut builder);
        let readers = builder.take_readers();
        let mut definitions = builder.definitions.clone();
        definitions
            .values_mut()
            .for_each(|definition| Names(&builder.definitions).definition(definition));
        Self { format_version: FORMAT_VERSION, root, readers, definitions }
    }
}

impl Type {
    fn without_option(&self) -> &Self {
        if let Self::Optional(inner) = self { inner } else { self }
    }

    pub(crate) fn optional_if(self, optional: bool) -> Self {
        if optional && !matches!(self, Self::Optional(_)) {
            Self::Optional(Box::new(self))
        } else {
            self
        }
    }
}

impl Literal {
    /// The value of a constant expression in a tag.
    #[doc(hidden)]
    pub fn of<T: Peel + ?Sized>(constant: &T) -> Self {
        T::leaf(constant).and_then(Self::of_leaf::<T::Kind>).unwrap_or(Self::String(String::new()))
    }

    fn of_leaf<K: Kind>(leaf: &K::Leaf) -> Option<Self> {
        Some(match K::atom(leaf) {
            Some(Atom::Bool(flag)) => Self::Bool(flag),
            Some(Atom::Integer(number)) => Self::Integer(number),
            Some(Atom::Float(number)) => Self::Float(number),
            Some(Atom::Single(number)) => Self::Float(number.to_string().parse().ok()?),
            Some(Atom::Text(text)) => Self::String(text.to_owned()),
            Some(Atom::Duration(nanoseconds)) => Self::String(format!("{nanoseconds}ns")),
            _ => Self::String(K::show(leaf)?.into_text()),
        })
    }
}

impl Field {
    /// Notes the default, which `make` gives.
    #[doc(hidden)]
    pub fn default_to<T: Peel<V>, V>(&mut self, make: fn() -> T) {
        let [default, again] = [make(), make()].map(|it| DefaultValue::of::<T, V>(&it));
        let is_steady =
            default == again && !matches!(self.ty.without_option(), Type::Time | Type::Date);
        (self.steady_default, self.default) =
            (is_steady.then_some(again), Unrecorded(Some(default)));
    }
}

impl DefaultValue {
    fn of<T: Peel<V>, V>(value: &T) -> Self {
        match T::leaf(value).filter(|leaf| !T::Kind::is_empty(leaf)) {
            Some(leaf) if T::Kind::COMPOSITE && T::Kind::show(leaf).is_none() => Self::Composite,
            Some(leaf) => Literal::of_leaf::<T::Kind>(leaf).map_or(Self::Composite, Self::Single),
            None => Self::Unset,
        }
    }
}
