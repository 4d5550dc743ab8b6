//! A verdict as a status condition, for a reconciler.

use std::time::SystemTime;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
use k8s_openapi::jiff::Timestamp;
use validation_runtime::{ErrorList, Validate};

const TYPE: &str = "Valid";
const MAX_MESSAGE_BYTES: usize = 32768;
/// Leaves room to say how many errors are left out.
const MAX_ERRORS_BYTES: usize = MAX_MESSAGE_BYTES - 64;

/// The condition `Valid`, which says whether an object of this `generation` passed, and if not why.
///
/// The condition is always valid itself. It keeps the `lastTransitionTime` that it has among the
/// object's `current` conditions while its status stays the same.
///
/// ```
/// # use validation_runtime::Error;
/// let result = Err(Error::required("spec.image", "").into());
/// let condition = validation_kube::valid_condition(&result, Some(3), &[]);
/// assert_eq!((&*condition.status, &*condition.message), ("False", "spec.image: Required value"));
/// ```
pub fn valid_condition(
    result: &Result<(), ErrorList>,
    generation: Option<i64>,
    current: &[Condition],
) -> Condition {
    let (status, reason) = if result.is_ok() { ("True", "Valid") } else { ("False", "Invalid") };
    let fresh = Condition {
        type_: TYPE.into(),
        status: status.into(),
        reason: reason.into(),
        message: result.as_ref().err().map(message).unwrap_or_default(),
        observed_generation: generation.filter(|generation| *generation >= 0),
        last_transition_time: now(),
    };
    let since = |it: &Condition| Condition {
        last_transition_time: it.last_transition_time.clone(),
        ..fresh.clone()
    };
    let same = current.iter().find(|it| it.type_ == TYPE && it.status == status);
    same.map(since).filter(|it| it.validate().is_ok()).unwrap_or(fresh)
}

/// In whole seconds, as it is stored, so that it equals what is read back.
fn now() -> Time {
    let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    Time(Timestamp::from_second(seconds.cast_signed()).unwrap_or_default())
}

fn message(errors: &ErrorList) -> String {
    let mut message = String::new();
    for (shown, error) in errors.iter().enumerate() {
        let text = format!("{}{error}", if shown == 0 { "" } else { "; " });
        if shown > 0 && message.len() + text.len() > MAX_ERRORS_BYTES {
            return format!("{message}; and {} more", errors.len() - shown);
        }
        message += &text[..text.floor_char_boundary(MAX_ERRORS_BYTES)];
    }
    message
}
