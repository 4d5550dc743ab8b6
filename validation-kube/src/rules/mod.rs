//! A description laid out by path, as the release diff, the reference and coverage read it.

mod declared;
mod place;
mod shape;
mod spelling;

use std::collections::HashMap;

pub(crate) use declared::{Declared, Wrapper};
pub(crate) use place::Place;
pub(crate) use shape::{Presence, Shape, Step};
use validation_runtime::describe::Description;

/// Every place of a description, parents first.
///
/// What a type holds is listed where the type first occurs, so recursion ends and the list stays
/// as short as the description. A later occurrence comes with the label of the first.
pub(crate) fn places(description: &Description) -> Vec<(Place<'_>, Option<String>)> {
    let mut first_seen = HashMap::new();
    let mut places = Vec::new();
    let mut pending = vec![Place::root(description)];
    while let Some(place) = pending.pop() {
        let contents = place.contents();
        let first = contents.as_ref().and_then(|contents| first_seen.get(contents)).cloned();
        if first.is_none() {
            first_seen.extend(contents.map(|contents| (contents, place.label())));
            pending.extend(place.children().into_iter().rev());
        }
        places.push((place, first));
    }
    places
}
