//! Counters and logs. A label holds only names from the program's source.

use foldhash::HashSet;
use metrics::{Label, counter};
use validation_runtime::{Error, ErrorList, Quoted, Report};

use super::{Kind, internal, panic_hook};

/// How many of one request's mismatches are logged. All are counted.
const MAX_LOGGED_MISMATCHES: usize = 20;

/// Runs the user's code. A panic is counted, logged and returned as an `InternalError`.
pub(crate) fn catch_panic<T>(kind: &Kind, run: impl FnOnce() -> T) -> Result<T, Error> {
    panic_hook::catch(kind.has_secrets, run).map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied()).filter(|_| !kind.has_secrets);
        let panic = Quoted(text.unwrap_or("(withheld)"));
        tracing::error!(%kind, %panic, "validation panicked");
        counter!("declarative_validation_panic_total", labels(kind)).increment(1);
        internal("validation panicked: the program's standard error says where")
    })
}

/// Logs no value and no detail, since a hand-written one could be `sensitive`.
pub(super) fn report_mismatches(kind: &Kind, mismatches: &[(&Error, &str)]) {
    for (error, advice) in mismatches.iter().take(MAX_LOGGED_MISMATCHES) {
        tracing::error!(
            %kind,
            reason = %error.reason(),
            field = %error.field(),
            origin = error.origin(),
            mismatches = mismatches.len(),
            "hand-written and declarative validation differ: {advice}",
        );
    }
    add("declarative_validation_mismatch_total", kind, mismatches.len());
}

#[cfg(feature = "webhook")]
pub(crate) fn report_failed_check(kind: &Kind, check: &'static str, why: &str) {
    tracing::error!(%kind, check, why = %Quoted(why), "an async check failed");
    let labels = [labels(kind), vec![Label::new("check", check)]].concat();
    counter!("admission_check_failures_total", labels).increment(1);
}

pub(super) fn count(kind: &Kind, report: &Report) {
    add("duplicate_validation_error_total", kind, repeats(report.errors()));
    count_by_rule("declarative_validation_warning_total", kind, report.warnings());
    count_by_rule("declarative_validation_shadowed_total", kind, report.shadowed());
}

/// How many errors read exactly like an earlier one.
fn repeats(errors: &ErrorList) -> usize {
    // Most errors stand alone at their path, and need not be written out to tell them apart.
    if errors.iter().map(Error::field).collect::<HashSet<_>>().len() == errors.len() {
        return 0;
    }
    let distinct: HashSet<_> = errors.iter().map(|it| (it.to_string(), it.origin())).collect();
    errors.len() - distinct.len()
}

fn count_by_rule(name: &'static str, kind: &Kind, errors: &ErrorList) {
    for error in errors {
        let mut labels = labels(kind);
        labels.push(Label::new("reason", error.reason().as_str()));
        labels.push(Label::new("origin", error.origin().unwrap_or_default().to_owned()));
        counter!(name, labels).increment(1);
    }
}

fn add(name: &'static str, kind: &Kind, amount: usize) {
    if amount > 0 {
        counter!(name, labels(kind)).increment(amount as u64);
    }
}

fn labels(kind: &Kind) -> Vec<Label> {
    let name = kind.gvk();
    [("group", &name.group), ("version", &name.version), ("kind", &name.kind)]
        .map(|(label, value)| Label::new(label, value.clone()))
        .into()
}
