//! Collects the definitions that derived types give, and puts wire names in their tags.

use std::any::type_name;
use std::collections::BTreeMap;

use super::names::Names;
use super::{DefaultValue, Definition, Description, FORMAT_VERSION, Literal, Type};
use crate::Validate;
use crate::engine::atom::Atom;
use crate::engine::value::Peel;

use crate::kinds::Kind;

#[doc(hidden)]
#[derive(Default)]
pub struct Builder {
    /// From each Rust type's full name to its key.
    keys: BTreeMap<&'static str, String>,
    definitions: BTreeMap<String, Definition>,
}

impl Builder {
    /// Defines `T`, unless it already is defined or is being defined.
    pub fn define<T: ?Sized>(
        &mut self,
        name: &str,
        define: impl FnOnce(&mut Self) -> Definition,
    ) -> Type {
        if let Some(key) = self.keys.get(type_name::<T>()) {
            return Type::Named(key.clone());
        }
        let mut key = name.to_owned();
        for number in 2.. {
            if !self.keys.values().any(|taken| *taken == key) {
                break;
            }
            key = format!("{name}.{number}");
        }
        self.keys.insert(type_name::<T>(), key.clone());
        let definition = define(self);
        self.definitions.insert(key.clone(), definition);
        Type::Named(key)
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
    pub fn of<T: Validate + ?Sized>() -> Self {
        let mut builder = Builder::default();
        let root = T::describe(&mut builder);
        let mut definitions = builder.definitions.clone();
        definitions
            .values_mut()
            .for_each(|definition| Names(&builder.definitions).definition(definition));
        Self { format_version: FORMAT_VERSION, root, definitions }
    }
}

impl Type {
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

impl DefaultValue {
    #[doc(hidden)]
    pub fn of<T: Peel<V>, V>(value: &T) -> Self {
        match T::leaf(value).filter(|leaf| !T::Kind::is_empty(leaf)) {
            Some(leaf) if T::Kind::COMPOSITE && T::Kind::show(leaf).is_none() => Self::Composite,
            Some(leaf) => Literal::of_leaf::<T::Kind>(leaf).map_or(Self::Composite, Self::Single),
            None => Self::Unset,
        }
    }
}
