//! The API of an operator that runs databases.

pub mod parts;
mod storage_class;
pub mod v1;
pub mod v1beta1;

use validation_kube::{Kind, Scheme, SetupError};

/// The feature gate of [`parts::Pooler`].
pub const CONNECTION_POOLING: &str = "ConnectionPooling";

/// Both versions of `Database`.
pub fn scheme() -> Result<Scheme, SetupError> {
    let v1 = Kind::custom_resource::<v1::Database>()
        .convert_from(v1beta1::upgrade)
        .async_check(storage_class::exists(|it: &v1::Database| &it.spec.storage));
    let v1beta1 = Kind::custom_resource::<v1beta1::Database>()
        .convert_from(v1beta1::downgrade)
        .async_check(storage_class::exists(|it: &v1beta1::Database| &it.spec.storage));
    Scheme::builder().register(v1.storage_version()).register(v1beta1).build()
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/builtin.md")]
struct BuiltinPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/scheme.md")]
struct SchemePage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/webhook.md")]
struct WebhookPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/async-checks.md")]
struct AsyncChecksPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/conversion.md")]
struct ConversionPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/changing-rules.md")]
struct ChangingRulesPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/testing.md")]
struct TestingPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/command-line.md")]
struct CommandLinePage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/export.md")]
struct ExportPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/kube.md")]
struct KubePage;
