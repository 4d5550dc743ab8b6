//! Taking an object from one version of its kind to another.

mod json;
mod metadata;
mod partial;

use std::any::{Any, TypeId};
use std::collections::VecDeque;

use validation_runtime::Error;

use super::{Kind, Object, Scheme, internal};

impl Scheme {
    /// The registered versions of a kind, itself among them.
    pub(crate) fn versions<'a>(&'a self, kind: &'a Kind) -> impl Iterator<Item = &'a Kind> {
        self.kinds.iter().filter(|other| other.is_version_of(kind))
    }

    /// `object` as a value of the target's type, unless it is one already.
    pub(super) fn convert(&self, object: &dyn Any, target: &Kind) -> Result<Option<Object>, Error> {
        let source = Object::value_of(object);
        if source.type_id() == target.rust_type.id {
            return Ok(None);
        }
        let route = self.route(source.type_id(), target).ok_or_else(|| {
            internal(format_args!("no conversion of this object to {target} is registered"))
        })?;
        let mut from = self.versions(target).find(|it| it.rust_type.id == source.type_id());
        let mut metadata = from.and_then(|it| (it.rust_type.metadata)(source)).cloned();
        let mut converted = None::<Object>;
        for to in route {
            let mut next = to.convert(converted.as_ref().map_or(source, |it| &*it.0))?;
            if let Some((metadata, from)) = metadata.as_mut().zip(from) {
                metadata::carry_over(metadata, from, to, &mut next);
            }
            (from, converted) = (Some(to), Some(next));
        }
        Ok(converted)
    }

    /// The fewest versions to convert a value to in turn. The last one is the target.
    fn route<'a>(&'a self, source: TypeId, target: &'a Kind) -> Option<Vec<&'a Kind>> {
        let mut unvisited: Vec<_> = self.versions(target).collect();
        let mut routes = VecDeque::from([vec![target]]);
        while let Some(route) = routes.pop_front() {
            let accepts = |type_id| route[0].conversions.contains_key(&type_id);
            if accepts(source) {
                return Some(route);
            }
            let earlier = unvisited.extract_if(.., |it| accepts(it.rust_type.id));
            routes.extend(earlier.map(|first| [&[first], &route[..]].concat()));
        }
        None
    }

    /// Each pair of versions of a kind between which no functions lead, as `v1 to v2`.
    #[cfg(feature = "export")]
    pub(crate) fn missing_conversions(&self, kind: &Kind) -> Vec<String> {
        let versions = || self.versions(kind).filter(|it| it.crd.is_some());
        let pairs = versions().flat_map(|from| versions().map(move |to| (from, to)));
        pairs
            .filter(|(from, to)| from.gvk != to.gvk && self.route(from.rust_type.id, to).is_none())
            .map(|(from, to)| format!("{} to {}", from.gvk.version, to.gvk.version))
            .collect()
    }
}

fn failure(target: &Kind, why: &str) -> Error {
    internal(format_args!("cannot convert to {target}: {}", target.unless_secret(why)))
}

impl Kind {
    /// Calls the function that was registered for the type of `value`.
    fn convert(&self, value: &dyn Any) -> Result<Object, Error> {
        let conversion = self.conversions.get(&value.type_id());
        conversion.ok_or_else(|| failure(self, "no function is registered"))?(value)
            .map_err(|why| failure(self, &why))
    }
}
