//! What the generated types refer to.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use validation_runtime::{Context, Error, Validate};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema, PartialEq, Serialize, Validate)]
pub enum Tier {
    #[default]
    Hot,
    Warm,
    Cold,
    #[k8s(enum_exclude)]
    Retired,
}

/// Written in seconds.
#[derive(Clone, Debug, Deserialize, JsonSchema, PartialEq, Serialize, Validate)]
#[serde(from = "i32")]
pub struct Millis(#[k8s(minimum = 1000)] i64);

impl From<i32> for Millis {
    fn from(seconds: i32) -> Self {
        Self(i64::from(seconds) * 1000)
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema, PartialEq, Serialize, Validate)]
#[serde(try_from = "String")]
pub struct HostPort {
    host: String,
    #[k8s(minimum = 1)]
    port: u16,
}

impl TryFrom<String> for HostPort {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let (host, port) = text.split_once(':').ok_or(FAILURE)?;
        Ok(Self { host: host.into(), port: port.parse().or(Err(FAILURE))? })
    }
}

const FAILURE: &str = "cannot convert the text";

pub mod as_text {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(number: &u64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(number)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(|_| Error::custom(super::FAILURE))
    }
}

pub fn lower_case<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(String::deserialize(deserializer)?.to_lowercase())
}

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub fn unlucky<T: std::fmt::Debug + ?Sized>(value: &T, _: Option<&T>, context: &Context) {
    if format!("{value:?}").contains("100") {
        context.report(Error::invalid(context.path(), "is unlucky"));
    }
}
