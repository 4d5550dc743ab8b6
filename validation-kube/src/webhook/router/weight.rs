//! How much memory a body may take once it is parsed. Its length says little: the two bytes `{}`
//! can become a `Container` of over 1 kB.

use crate::webhook::BadReview;

/// About the size of Kubernetes' largest structs.
const OBJECT_WEIGHT: usize = 2 << 10;
const VALUE_WEIGHT: usize = 64;

/// The heaviest object that fits in etcd's 1.5 MiB is a list of `{}`, and an update holds two.
const MAX_WEIGHT: usize = (3 << 20) / "{},".len() * (OBJECT_WEIGHT + VALUE_WEIGHT + 8);

pub(super) fn weigh(json: &[u8]) -> Result<usize, BadReview> {
    // Telling text from structure is slow, so only a body that would be refused pays for it.
    let rough = weight(json.len(), count(json, b'{'), count(json, b',') + count(json, b'['));
    let weight = if rough > MAX_WEIGHT { weigh_structure(json) } else { rough };
    if weight > MAX_WEIGHT { Err(BadReview::TooManyValues) } else { Ok(weight) }
}

fn weight(length: usize, objects: usize, values: usize) -> usize {
    let structure = objects.saturating_mul(OBJECT_WEIGHT);
    structure.saturating_add(values.saturating_mul(VALUE_WEIGHT)).saturating_add(2 * length)
}

fn count(json: &[u8], byte: u8) -> usize {
    memchr::memchr_iter(byte, json).count()
}

fn weigh_structure(json: &[u8]) -> usize {
    let (mut objects, mut values, mut is_text) = (0, 0, false);
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_text = !is_text,
            b'\\' => _ = bytes.next(),
            b'{' if !is_text => objects += 1,
            b',' | b'[' if !is_text => values += 1,
            _ => {}
        }
    }
    weight(json.len(), objects, values)
}
