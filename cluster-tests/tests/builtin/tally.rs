//! Counts where the two answers agree, and prints where they do not.

use std::fmt::{self, Display};

use serde_json::Value;
use validation_runtime::{Error, ErrorList, FieldPath, Reason, Segment};

use crate::server::Verdict;

#[derive(Default)]
pub struct Tally {
    accepted: usize,
    wrongly_refused: usize,
    known_differences: usize,
    refused: usize,
    missed: usize,
    undecided: usize,
    /// Of the objects that both refuse: the server's causes, and those with no error of ours near.
    causes: usize,
    unmatched_causes: usize,
    /// The same, the other way round.
    errors: usize,
    unmatched_errors: usize,
}

impl Tally {
    pub fn add(&mut self, case: &str, object: &Value, theirs: &Verdict, ours: &ErrorList) {
        let kind = object["kind"].as_str().unwrap();
        match theirs {
            Verdict::Undecided => self.undecided += 1,
            Verdict::Accepted
                if !ours.is_empty() && ours.iter().all(|it| is_known_difference(it, object)) =>
            {
                self.known_differences += 1;
                println!("KNOWN {kind} {}\n  {case}", ours[0]);
            }
            Verdict::Accepted => {
                self.accepted += 1;
                if let Some(error) = ours.first() {
                    self.wrongly_refused += 1;
                    println!("WRONG {kind} {error}\n  {case}\n  {object}");
                }
            }
            Verdict::Refused(causes) if ours.is_empty() => {
                (self.refused, self.missed) = (self.refused + 1, self.missed + 1);
                println!("MISSED {kind} {}: {:.300}\n  {case}", causes[0].0, causes[0].1);
            }
            Verdict::Refused(causes) => {
                self.refused += 1;
                (self.causes, self.errors) = (self.causes + causes.len(), self.errors + ours.len());
                for (path, message) in causes {
                    if !ours.iter().any(|it| are_near(it.field(), &path.as_str().into())) {
                        self.unmatched_causes += 1;
                        println!("ONLY THEIRS {kind} {path}: {message:.200}\n  {case}");
                    }
                }
                for error in ours {
                    if !causes
                        .iter()
                        .any(|(path, _)| are_near(error.field(), &path.as_str().into()))
                    {
                        self.unmatched_errors += 1;
                        println!("ONLY OURS {kind} {error}\n  {case}");
                    }
                }
            }
        }
    }

    pub fn assert_agreement(&self) {
        assert!(self.accepted.min(self.refused) > 4 * self.undecided.max(100), "too few verdicts");
        assert_eq!(self.wrongly_refused, 0);
        assert!(self.missed * 100 <= self.refused, "more than 1% of the refusals are missed");
        assert!(
            self.unmatched_causes * 10 <= self.causes && self.unmatched_errors * 10 <= self.errors
        );
    }
}

/// What the manual lists as refused here and accepted there.
fn is_known_difference(error: &Error, object: &Value) -> bool {
    let value = error.field().segments().iter().fold(object, |value, step| match step {
        Segment::Field(name) => &value[&**name],
        Segment::Index(index) => &value[index],
        Segment::Key(key) => &value[key],
    });
    let is_in_image_volume =
        has_image_volume(object) && error.field().to_string().contains(".volume");
    let is_unreadable = error.reason() == Reason::TypeInvalid;
    let is_loose_quantity = error.origin() == Some("format=k8s-quantity")
        && value.as_str().is_some_and(|it| it.trim() != it || !it.contains(char::is_numeric));
    is_in_image_volume || is_unreadable || is_loose_quantity
}

/// Without the feature gate, the server deletes such a volume and its mounts unread.
pub fn has_image_volume(object: &Value) -> bool {
    object.to_string().contains(r#""image":{"#)
}

/// Whether both are in one struct, or one is inside the other. The server's paths are often
/// vague, and leave out indexes.
fn are_near(ours: &FieldPath, theirs: &FieldPath) -> bool {
    let names = |path: &FieldPath| {
        let fields = path.segments().iter().filter(|it| matches!(it, Segment::Field(_)));
        Vec::from_iter(fields.cloned())
    };
    let (ours, theirs) = (names(ours), names(theirs));
    let shared = ours.iter().zip(&theirs).take_while(|(a, b)| a == b).count();
    shared + 1 >= ours.len().min(theirs.len())
}

impl Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "missed {} of {} refusals, wrongly refused {} of {} accepted, {} known differences, {} undecided; \
             {} of {} causes and {} of {} errors have no counterpart",
            self.missed,
            self.refused,
            self.wrongly_refused,
            self.accepted,
            self.known_differences,
            self.undecided,
            self.unmatched_causes,
            self.causes,
            self.unmatched_errors,
            self.errors
        )
    }
}
