//! Running a kind's async checks, all at once, on the thread of the review.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::{Arc, mpsc};
use std::task::Poll;

use futures_util::future::join_all;
use tokio::runtime::{Builder, Handle};
use tokio::time::timeout;
use validation_runtime::{Error, ErrorList, Operation, Report};

use super::{Webhook, join};
use crate::Kind;
use crate::admission::async_check::{Check, CheckError};
use crate::admission::request::{Call, Facts, Finding};
use crate::admission::review::{TextReview, Write};
use crate::scheme::request::{Request, refusal};
use crate::scheme::telemetry::{self, catch_panic};
use crate::scheme::{internal, panic_hook};

impl Webhook {
    /// Judges a create or an update by the kind's tags and then by its async checks.
    pub(super) fn judge_as(
        &self,
        kind: &Kind,
        operation: &Operation,
        review: &TextReview,
        write: &Write<str>,
    ) -> Result<Report, Error> {
        let request = Request::new(&self.scheme, kind, operation)?;
        let by_tags = request.json(write.new, write.old);
        // The tags have refused an unreadable object, unless only its metadata changed.
        let by_checks = self.run_checks(&request, review, write).unwrap_or_default();
        Ok(join(by_tags, by_checks))
    }

    /// Only async checks have a say in a delete.
    pub(super) fn judge_delete(&self, review: &TextReview) -> Result<Report, Error> {
        let has_a_say = |kind: &&Kind| kind.async_checks.iter().any(|it| it.is_for(review.verb));
        let Some(kind) = review.client_kind(&self.scheme).filter(has_a_say) else {
            return Ok(Report::default());
        };
        let stored = review.old_object.ok_or_else(|| internal("request.oldObject is missing"))?;
        let request = Request::new(&self.scheme, kind, &self.operation(review))?;
        self.run_checks(&request, review, &Write { new: stored.get(), old: None })
    }

    /// # Errors
    /// If the new object cannot be read.
    fn run_checks(
        &self,
        request: &Request,
        review: &TextReview,
        write: &Write<str>,
    ) -> Result<Report, Error> {
        let kind = request.kind;
        if kind.async_checks.is_empty() {
            return Ok(Report::default());
        }
        let facts = Arc::new(Facts {
            object: request.read(write.new)?,
            old: write.old.and_then(|old| request.read(old).ok()),
            verb: review.verb,
            user: review.user_info.clone().unwrap_or_default(),
            is_dry_run: review.dry_run.unwrap_or_default(),
            operation: request.operation.clone(),
            #[cfg(feature = "router")]
            client: self.client.clone(),
        });
        let due = kind.async_checks.iter().filter(|check| check.is_for(facts.verb));
        let reports = block_on(kind, join_all(due.map(|check| run(kind, check, &facts))));
        Ok(reports.map_or_else(refusal, |it| it.into_iter().fold(Report::default(), join)))
    }
}

/// Uses the program's runtime if there is one, since its clients' connections live there.
fn block_on<T>(kind: &Kind, work: impl Future<Output = T>) -> Result<T, Error> {
    let wait = || match Handle::try_current() {
        Ok(runtime) => Ok(runtime.block_on(work)),
        Err(_) => Ok(Builder::new_current_thread().enable_all().build()?.block_on(work)),
    };
    let waited: std::io::Result<T> = panic_hook::catch(kind.has_secrets, wait)
        .map_err(|_| internal("cannot wait for the async checks: call `review_async` here"))?;
    waited.map_err(internal)
}

async fn run(kind: &Kind, check: &Check, facts: &Arc<Facts>) -> Report {
    let (findings, found) = mpsc::channel();
    let mut work = pin!(async {
        if facts.old.as_deref().is_some_and(|old| check.is_ratcheted(&*facts.object, old)) {
            return Ok(());
        }
        let outcome = (check.start)(Call { facts: facts.clone(), findings }).await;
        outcome.map_err(|error| explain(kind, &error))
    });
    let guarded = poll_fn(|context| {
        catch_panic(kind, || work.as_mut().poll(context))
            .unwrap_or_else(|panic| Poll::Ready(Err(panic.detail().to_owned())))
    });
    let late = |_| Err(format!("it took longer than {:?}", check.deadline));
    let outcome = timeout(check.deadline, guarded).await.unwrap_or_else(late);

    let (mut errors, mut warnings) = (ErrorList::new(), ErrorList::new());
    for finding in found.try_iter() {
        match finding {
            Finding::Error(error) => errors.push(without_secrets(kind, error)),
            Finding::Warning(warning) => warnings.push(without_secrets(kind, warning)),
        }
    }
    if let Err(why) = outcome {
        telemetry::report_failed_check(kind, check.name, &why);
        errors.push(internal(format_args!("the check {:?} failed: {why}", check.name)));
    }
    Report::new(errors, warnings, ErrorList::new())
}

/// An error's text could quote whatever the check looked up.
fn explain(kind: &Kind, error: &CheckError) -> String {
    #[cfg(feature = "router")]
    match error.downcast_ref() {
        Some(kube::Error::Api(status)) if kind.has_secrets => {
            return format!("the API server answered {} {}", status.code, status.reason);
        }
        _ if error.is::<crate::admission::request::NoClient>() => return error.to_string(),
        _ => {}
    }
    kind.unless_secret(&error.to_string()).to_owned()
}

/// A check sees the whole object, so any value that it shows could be the secret.
fn without_secrets(kind: &Kind, error: Error) -> Error {
    if !kind.has_secrets {
        return error;
    }
    let bare = Error::new(error.reason(), error.field().clone(), error.detail().to_owned());
    error.origin().into_iter().fold(bare, |bare, origin| bare.with_origin(origin.to_owned()))
}
