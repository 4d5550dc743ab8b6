//! The output of `kubectl get -o json`, one object in memory at a time.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{BufReader, Read};

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::Tally;
use crate::text;

/// Reads a `List`, or a single object.
pub(crate) fn read_list(input: impl Read, tally: &mut Tally<'_>) -> serde_json::Result<()> {
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(text::decode(input)));
    json.deserialize_map(Listing(tally))?;
    json.end()
}

struct Listing<'t, 's>(&'t mut Tally<'s>);
struct Items<'t, 's>(&'t mut Tally<'s>);

impl<'de> Visitor<'de> for Listing<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the output of `kubectl get -o json`")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<(), M::Error> {
        let mut fields = BTreeMap::<String, Box<RawValue>>::new();
        let mut is_list = false;
        while let Some(key) = map.next_key::<String>()? {
            if key == "items" {
                is_list = true;
                map.next_value_seed(Items(self.0))?;
            } else {
                fields.insert(key, map.next_value()?);
            }
        }
        if is_list {
            return Ok(());
        }
        let object = serde_json::to_string(&fields).map_err(Error::custom)?;
        self.0.add(&object, None).map_err(Error::custom)
    }
}

impl<'de> DeserializeSeed<'de> for Items<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, items: D) -> Result<(), D::Error> {
        items.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for Items<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of objects")
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut items: S) -> Result<(), S::Error> {
        while let Some(item) = items.next_element::<Box<RawValue>>()? {
            self.0.add(item.get(), None).map_err(Error::custom)?;
        }
        Ok(())
    }
}
