//! Running a hand-written validator beside the tags that are to replace it.

use std::any::Any;

use foldhash::HashSet;
use validation_runtime::{Error, ErrorList, Operation, Reason, Report};

use super::Kind;
use super::telemetry::{self, catch_panic};

/// Collects the errors of a [hand-written validator](super::Registration::hand_written).
#[derive(Debug, Default)]
pub struct HandWritten(Vec<Finding>);

#[derive(Debug)]
struct Finding {
    error: Error,
    is_covered: bool,
}

impl HandWritten {
    /// Reports an error that no tag gives. It always stands.
    pub fn report(&mut self, error: Error) {
        self.0.push(Finding { error, is_covered: false });
    }

    /// Reports an error that a tag should give too, with the same reason, path and origin.
    pub fn covered(&mut self, error: Error) {
        self.0.push(Finding { error, is_covered: true });
    }

    fn covered_errors(&self) -> impl Iterator<Item = &Error> {
        self.0.iter().filter(|finding| finding.is_covered).map(|finding| &finding.error)
    }

    fn into_errors(self, replace: impl Fn(&Error) -> bool) -> ErrorList {
        let stands = |finding: &Finding| !(finding.is_covered && replace(&finding.error));
        self.0.into_iter().filter(stands).map(|finding| finding.error).collect()
    }
}

/// Runs the tags and the hand-written validator, if there is one, and decides between them.
pub(super) fn validate(
    kind: &Kind,
    new: &dyn Any,
    old: Option<&dyn Any>,
    operation: &Operation,
) -> Result<Report, Error> {
    let declared = catch_panic(kind, || (kind.rust_type.validate)(new, old, operation));
    let Some(validate_by_hand) = &kind.hand_written else { return declared };
    let mut by_hand = HandWritten::default();
    validate_by_hand(new, old, operation, &mut by_hand);

    Ok(match declared {
        Ok(declared) => {
            telemetry::report_mismatches(kind, &mismatches(&by_hand, &declared));
            decide(by_hand, declared, kind.takeover)
        }
        Err(panic) => {
            let mut errors = by_hand.into_errors(|_| false);
            errors.extend(kind.takeover.then_some(panic));
            errors.into()
        }
    })
}

fn decide(by_hand: HandWritten, declared: Report, takeover: bool) -> Report {
    let (declared, warnings, shadowed) = declared.into_parts();
    if !takeover {
        return Report::new(by_hand.into_errors(|_| false), warnings, shadowed);
    }
    // A shadowed tag refuses nothing yet, so the error that it covers has to stay.
    let (enforced, in_shadow) = (Matcher::new(&declared), Matcher::new(&shadowed));
    let mut errors = by_hand.into_errors(|it| !in_shadow.matches(it) || enforced.matches(it));
    errors.extend(declared);
    Report::new(errors, warnings, shadowed)
}

/// Each error that only one side gives, with what to do about it.
fn mismatches<'a>(
    by_hand: &'a HandWritten,
    declared: &'a Report,
) -> Vec<(&'a Error, &'static str)> {
    let found = || declared.errors().iter().chain(declared.shadowed());
    let (by_tags, covered) = (Matcher::new(found()), Matcher::new(by_hand.covered_errors()));
    let is_whole = !found().any(says_cut_short);

    let mut seen = HashSet::default();
    let only_by_hand = (by_hand.covered_errors())
        .filter(|error| is_whole && !by_tags.matches(error) && seen.insert(*error))
        .map(|error| (error, if Matcher::key(error).is_some() { NO_TAG } else { NO_ORIGIN }));
    let only_by_tags = (declared.errors().iter())
        .filter(|error| !says_cut_short(error) && !covered.matches(error))
        .map(|error| (error, NOT_COVERED));
    only_by_hand.chain(only_by_tags).collect()
}

/// Whether this is the runtime's notice of a limit, past which a missing error proves nothing.
fn says_cut_short(error: &Error) -> bool {
    error.rule().is_none()
        && error.field().is_root()
        && matches!(error.reason(), Reason::TooMany | Reason::InternalError)
}

const NO_TAG: &str = "no tag gave this covered error: add or fix the tag, or pass the error to \
    `report` instead of `covered`; on an update, make the hand-written rule skip unchanged values";
const NO_ORIGIN: &str = "a covered Invalid error needs an origin: name its tag with `with_origin`";
const NOT_COVERED: &str = "only the tags gave this error: pass its hand-written twin to `covered`, \
    or fix the tag; leave takeover off until they agree";

/// Finds errors by reason, path and origin.
struct Matcher<'a>(HashSet<Key<'a>>);

/// The path is compared as text, since a hand-written one is often parsed from text.
type Key<'a> = (Reason, String, Option<&'a str>);

impl<'a> Matcher<'a> {
    fn new(errors: impl IntoIterator<Item = &'a Error>) -> Self {
        Self(errors.into_iter().filter_map(Self::key).collect())
    }

    fn matches(&self, error: &Error) -> bool {
        !self.0.is_empty() && Self::key(error).is_some_and(|key| self.0.contains(&key))
    }

    /// Many rules give `Invalid`, so without an origin it matches nothing.
    fn key(error: &Error) -> Option<Key<'_>> {
        let (reason, origin) = (error.reason(), error.origin());
        (reason != Reason::Invalid || origin.is_some())
            .then(|| (reason, error.field().to_string(), origin))
    }
}
