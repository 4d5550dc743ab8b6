//! A Rust set reorders its items and drops repeats, so an error's index is not the one written.
//!
//! Only the Rust type knows its order. So the list is cut shorter and judged again, until it is
//! clear with which item the error comes.

use serde_json::Value as Json;
use validation_runtime::{Error, FieldPath, Segment};

use super::layout::Layout;

/// How many times an object may be judged again, so that time stays linear.
const MAX_TRIALS: usize = 64;
/// A small object may be judged more often, up to this many bytes in all.
const MAX_TRIAL_BYTES: usize = 2 << 20;

/// Gives each error the indices of the manifest, or moves it to its list if they cannot be found.
/// `judge` finds the errors of an object, which has about `size` bytes.
pub(super) fn as_written(
    errors: Vec<Error>,
    (layout, object, size): (&Layout, &Json, usize),
    judge: impl Fn(&Json) -> Vec<Error>,
) -> Vec<Error> {
    let mut trials = MAX_TRIALS.max(MAX_TRIAL_BYTES / size);
    let place = |(position, error): (usize, &Error)| {
        let mut path = error.field().segments().to_vec();
        let sets = set_items(layout, &path);
        if sets.is_empty() {
            return error.clone();
        }
        let outside = |it: &Error| {
            let steps = it.field().segments().iter().enumerate();
            let steps = steps.filter(|(depth, _)| !sets.contains(depth)).map(|it| it.1.clone());
            it.clone().at(steps.collect::<FieldPath>())
        };
        let wanted = outside(error);
        let count = |errors: &[Error]| errors.iter().filter(|it| outside(it) == wanted).count();
        // Of the errors that read alike, the second comes with the shortest list that has two.
        let rank = if trials > 0 { count(&errors[..=position]) } else { 0 };
        let mut object = if trials > 0 { object.clone() } else { Json::Null };
        for &depth in &sets {
            let items = list(&mut object, &path[..depth]).map(std::mem::take).unwrap_or_default();
            let mut cut = |last: usize| {
                list(&mut object, &path[..depth])
                    .into_iter()
                    .for_each(|it| *it = items[..=last].to_vec());
                trials = trials.saturating_sub(1);
                trials > 0 && count(&judge(&object)) < rank
            };
            let index = Vec::from_iter(0..items.len()).partition_point(|&last| cut(last));
            if index == items.len() || cut(index) || trials == 0 {
                path.truncate(depth);
                break;
            }
            path[depth] = Segment::Index(index);
        }
        error.clone().at(FieldPath::from_iter(path))
    };
    errors.iter().enumerate().map(place).collect()
}

/// The depths at which `path` enters an item of a Rust set.
fn set_items(layout: &Layout, path: &[Segment]) -> Vec<usize> {
    let way = path.iter().scan(layout, |layout, step| {
        *layout = layout.below(step)?;
        Some(layout.node.place.parent().shape().list().is_some_and(|it| it.is_rust_set))
    });
    way.enumerate().filter_map(|(depth, is_in_set)| is_in_set.then_some(depth)).collect()
}

fn list<'j>(object: &'j mut Json, path: &[Segment]) -> Option<&'j mut Vec<Json>> {
    let found = path.iter().try_fold(object, |value, step| match step {
        Segment::Field(name) => value.get_mut(&**name),
        Segment::Key(key) => value.get_mut(key),
        Segment::Index(index) => value.get_mut(index),
    });
    found?.as_array_mut()
}
