use std::any::Any;

use validation_runtime::{Error, ErrorList, Operation, Quoted, Report};

use super::repair::{self, Salvage};
use super::{Kind, Object, Scheme, decode, internal, migration, telemetry};

/// A well-formed request for a registered kind, waiting for its objects.
pub(crate) struct Request<'a> {
    scheme: &'a Scheme,
    pub kind: &'a Kind,
    pub operation: Operation,
}

impl<'a> Request<'a> {
    pub fn new(scheme: &'a Scheme, kind: &'a Kind, operation: &Operation) -> Result<Self, Error> {
        let path = operation.subresource_path();
        if !path.is_empty() && !is_well_formed(path) {
            let path = Quoted(path);
            return Err(internal(format_args!("the subresource path {path} has an empty segment")));
        }
        let operation = scheme.complete(operation.clone()).map_err(internal)?;
        Ok(Self { scheme, kind, operation })
    }

    pub fn typed(&self, new: &dyn Any, old: Option<&dyn Any>) -> Report {
        self.conclude(|| self.judge(new, old))
    }

    pub fn json(&self, new: &str, old: Option<&str>) -> Report {
        self.conclude(|| {
            let Some(old) = old else {
                return self.judge(&self.version_of(new)?.parse(new)?, None);
            };
            match self.version_of(old)?.parse(old) {
                Ok(old) => self.judge(&self.version_of(new)?.parse(new)?, Some(&old)),
                Err(_) if repair::differ_only_in_metadata(new, old) => Ok(Report::default()),
                Err(_) => self.judge_repair(new, old),
            }
        })
    }

    /// An object of any version, as a value of the kind's type.
    #[cfg(feature = "webhook")]
    pub fn read(&self, json: &str) -> Result<Box<dyn Any + Send + Sync>, Error> {
        telemetry::catch_panic(self.kind, || {
            let object = self.version_of(json)?.parse(json)?;
            Ok(self.scheme.convert(&object, self.kind)?.unwrap_or(object).0)
        })?
    }

    /// Turns every failure into a refusal, and counts the result.
    fn conclude(&self, judge: impl FnOnce() -> Result<Report, Error>) -> Report {
        let report = telemetry::catch_panic(self.kind, judge).flatten().unwrap_or_else(refusal);
        telemetry::count(self.kind, &report);
        report
    }

    fn judge(&self, new: &dyn Any, old: Option<&dyn Any>) -> Result<Report, Error> {
        let (mut new_slot, mut old_slot) = (None, None);
        let new = self.convert(new, &mut new_slot)?;
        let old = old.map(|old| self.convert(old, &mut old_slot)).transpose()?;
        let lifted = self.is_lifted(new).then(|| self.operation.clone().lift_new_rules());
        migration::validate(self.kind, new, old, lifted.as_ref().unwrap_or(&self.operation))
    }

    /// `object` as a value of the kind's type. A converted value is kept in `slot`.
    fn convert<'o>(
        &self,
        object: &'o dyn Any,
        slot: &'o mut Option<Object>,
    ) -> Result<&'o dyn Any, Error> {
        *slot = self.scheme.convert(object, self.kind)?;
        Ok(Object::value_of(slot.as_ref().map_or(object, |converted| converted)))
    }

    /// Judges an update of a stored object that no longer deserialises.
    fn judge_repair(&self, new: &str, old: &str) -> Result<Report, Error> {
        let (version, stored) = (self.version_of(new)?, self.version_of(old)?);
        let object = version.parse(new)?;
        if version.gvk != stored.gvk {
            let advice = format!("the stored object cannot be read: repair it as {stored}");
            return Err(internal(advice));
        }
        let salvage = Salvage::new(version, new, old)?;
        let as_update = self.judge(&object, Some(&salvage.old))?;
        Ok(salvage.combine(self.kind, as_update, self.judge(&object, None)?))
    }

    /// The version that an object is written in.
    fn version_of(&self, json: &str) -> Result<&'a Kind, Error> {
        let wanted = self.kind;
        match decode::peek::<String>(json, &["apiVersion"]) {
            Some(written) if written != wanted.resource.api_version => {
                self.scheme.kind_in(&written, &wanted.gvk.kind)
            }
            _ => Ok(wanted),
        }
    }

    fn is_lifted(&self, object: &dyn Any) -> bool {
        let annotation =
            self.scheme.lift_annotation.as_ref().and_then(|key| {
                (self.kind.rust_type.metadata)(object)?.annotations.as_ref()?.get(key)
            });
        annotation.is_some_and(|value| value == "true")
    }
}

/// Whether a subresource's path, without its leading slash, has no empty segment.
pub(super) fn is_well_formed(path: &str) -> bool {
    !path.split('/').any(str::is_empty)
}

pub(crate) fn refusal(error: Error) -> Report {
    ErrorList::from(error).into()
}
