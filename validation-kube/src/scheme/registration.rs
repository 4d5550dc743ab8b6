use std::any::{Any, TypeId};
use std::fmt::Display;
use std::marker::PhantomData;

use kube::core::{ApiResource, ClusterResourceScope, GroupVersionKind};
use kube::{CustomResourceExt, Resource};
use serde::Serialize;
use serde::de::DeserializeOwned;
use validation_runtime::describe::Description;
use validation_runtime::{Operation, Report, Validate};

use super::crd::generate_crd;
use super::kind::RustType;
use super::{HandWritten, Kind, Object};
#[cfg(feature = "webhook")]
use crate::admission::{async_check::AsyncCheck, review::Review};
use crate::model::Survey;

/// A [`Kind`] on its way into a scheme, while its type `T` is still known.
#[derive(Debug)]
#[must_use = "pass it to `SchemeBuilder::register`"]
pub struct Registration<T> {
    pub(super) kind: Kind,
    rust_type: PhantomData<fn() -> T>,
}

impl Kind {
    /// A type that `#[derive(CustomResource)]` generated.
    pub fn custom_resource<T>() -> Registration<T>
    where
        T: Validate + DeserializeOwned + Send + Sync + 'static,
        T: Resource<DynamicType = ()> + CustomResourceExt + Serialize,
    {
        let mut registration = Self::resource();
        registration.kind.rust_type.to_json = Some(|it| serde_json::to_value(cast::<T>(it)));
        match generate_crd::<T>(&registration.kind.description) {
            Ok(crd) => registration.kind.crd = Some(crd),
            Err(failure) => registration.kind.crd_failure = Some(failure),
        }
        registration
    }

    /// A type that knows its names and has no CRD, such as one of k8s-openapi's.
    pub fn resource<T>() -> Registration<T>
    where
        T: Validate + DeserializeOwned + Send + Sync + 'static,
        T: Resource<DynamicType = ()>,
    {
        let resource = ApiResource::erase::<T>(&());
        let gvk = GroupVersionKind::gvk(&resource.group, &resource.version, &resource.kind);
        let mut registration = Self::named(gvk);
        let kind = &mut registration.kind;
        kind.resource = resource;
        kind.is_namespaced = TypeId::of::<T::Scope>() != TypeId::of::<ClusterResourceScope>();
        kind.rust_type.metadata = |object| Some(cast::<T>(object).meta());
        kind.rust_type.set_metadata = |object, metadata| {
            *object.downcast_mut::<T>().expect(TYPE_IS_CHECKED).meta_mut() = metadata;
        };
        registration
    }

    /// Any type, under this name. It counts as namespaced, its plural is guessed, and it has no
    /// annotations for [`Scheme::lift_annotation`](super::Scheme::lift_annotation) to read.
    pub fn named<T>(gvk: GroupVersionKind) -> Registration<T>
    where
        T: Validate + DeserializeOwned + Send + Sync + 'static,
    {
        let rust_type = RustType {
            from_json: |json| serde_json::from_str(json).map(erase::<T>),
            ..RustType::of::<T>(|new, old, operation| {
                cast::<T>(new).validate_with(old.map(cast), operation)
            })
        };
        let description = Description::of::<T>();
        let survey = Survey::of(&description);
        let kind = Self {
            #[cfg(feature = "webhook")]
            read_review: |json| Some(Review::parse_typed(json)?.map(erase::<T>)),
            ..Self::new(gvk, description, survey, rust_type)
        };
        Registration { kind, rust_type: PhantomData }
    }

    pub(super) fn new(
        gvk: GroupVersionKind,
        description: Description,
        survey: Survey,
        rust_type: RustType,
    ) -> Self {
        Self {
            resource: ApiResource::from_gvk(&gvk),
            gvk,
            is_namespaced: true,
            is_builtin: false,
            has_secrets: survey.has_secrets,
            stops: Default::default(),
            survey,
            description,
            crd: None,
            crd_failure: None,
            is_stored: false,
            subresources: Default::default(),
            rust_type,
            conversions: Default::default(),
            hand_written: None,
            takeover: false,
            #[cfg(feature = "webhook")]
            async_checks: Vec::new(),
            #[cfg(feature = "webhook")]
            read_review: |_| None,
        }
    }
}

impl RustType {
    /// It compiles one reader of `T`, at the price of reading JSON more slowly.
    pub(super) fn of<T: DeserializeOwned + Send + Sync + 'static>(
        validate: fn(&dyn Any, Option<&dyn Any>, &Operation) -> Report,
    ) -> Self {
        Self {
            id: TypeId::of::<T>(),
            from_json: |json| {
                let mut input = serde_json::Deserializer::from_str(json);
                let object = erased_serde::deserialize(
                    &mut <dyn erased_serde::Deserializer>::erase(&mut input),
                );
                object.map(erase::<T>).map_err(serde::de::Error::custom)
            },
            deserialize: |input| erased_serde::deserialize(input).map(erase::<T>),
            validate,
            metadata: |_| None,
            set_metadata: |_, _| {},
            to_json: None,
        }
    }
}

impl<T: Send + Sync + 'static> Registration<T> {
    /// Makes this the version in which a custom resource with several versions is stored.
    pub fn storage_version(mut self) -> Self {
        self.kind.is_stored = true;
        self
    }

    /// Accepts objects of another type, such as the stored version, by converting them to this one.
    /// Functions are chained where no single one will do, and the object keeps its metadata.
    ///
    /// The client sees the text of a failure, unless a version has a `sensitive` tag.
    pub fn convert_from<Source: Any, E: Display>(
        mut self,
        convert: impl Fn(&Source) -> Result<T, E> + Send + Sync + 'static,
    ) -> Self {
        let conversion = move |source: &dyn Any| {
            convert(cast(source)).map(erase).map_err(|error| error.to_string())
        };
        self.kind.conversions.insert(TypeId::of::<Source>(), Box::new(conversion));
        self
    }

    /// Says that requests to a subresource carry another kind, as `/scale` carries a `Scale`.
    pub fn subresource<Body>(mut self, path: &str, body: Registration<Body>) -> Self {
        let path = Operation::new().subresource(path).subresource_path().to_owned();
        self.kind.subresources.insert(path, body.kind);
        self
    }

    /// Adds a rule that needs the cluster or the caller. The webhook runs it beside the tags.
    #[cfg(feature = "webhook")]
    pub fn async_check(mut self, check: AsyncCheck<T>) -> Self {
        self.kind.async_checks.push(check.check);
        self
    }

    /// Compares the tags with the hand-written validator that they are to replace. Until
    /// [`takeover`](Self::takeover) its result stands, and **no tag is enforced**.
    ///
    /// To add a rule beside the tags, use a `custom` tag or `async_check` instead.
    pub fn hand_written(
        mut self,
        validate: impl Fn(&T, Option<&T>, &Operation, &mut HandWritten) + Send + Sync + 'static,
    ) -> Self {
        self.kind.hand_written = Some(Box::new(move |new, old, operation, errors| {
            validate(cast(new), old.map(cast), operation, errors);
        }));
        self
    }

    /// Whether the tags' errors replace the [covered](HandWritten::covered) hand-written ones.
    pub fn takeover(mut self, takeover: bool) -> Self {
        self.kind.takeover = takeover;
        self
    }
}

const TYPE_IS_CHECKED: &str = "`Scheme::convert` has checked the type";

fn erase<T: Send + Sync + 'static>(value: T) -> Object {
    Object(Box::new(value))
}

pub(super) fn cast<T: Any>(object: &dyn Any) -> &T {
    object.downcast_ref().expect(TYPE_IS_CHECKED)
}
