//! A constraint as entries of `x-kubernetes-validations`.

use serde_json::{Value as Json, json};
use validation_cel::is_identifier;
use validation_runtime::Reason;

use super::RULE_BUDGET;
use super::anchor::{Anchor, anchors};
use crate::export::Obstacle;
use crate::export::cel::cost::{self, Size};
use crate::export::cel::{Dialect, Expr, TRUE, printable, word};
use crate::export::render::{Ratchet, Renderer};
use crate::export::report::Loss;
use crate::export::site::{Cap, MANY};
use crate::model::schema::{RULES, node_at};
use crate::model::{self, Constraint, Input, Place, Scalar, Schema, Step, Test};

/// One way to write a constraint.
pub(super) struct Candidate {
    pub cost: f64,
    /// What to say if there is no room for it.
    pub over_budget: Loss,
    place: Place,
    rules: Vec<Json>,
    cap: Option<Loss>,
}

/// A rule, and whether its `oldSelf` is an optional.
type Form = (Expr, bool);

/// Where the rules for a constraint stand. `None` if it is to have none.
pub(super) fn anchor<'a>(
    schema: &'a Json,
    constraint: &Constraint,
    dialect: Dialect,
) -> Option<Anchor<'a>> {
    let mut anchors =
        (!constraint.source.is_native()).then(|| anchors(schema, constraint, dialect))?.into_iter();
    // An error on a single value quotes it.
    let is_discreet = |Anchor { place, value, .. }: &Anchor| {
        !place.has_secret_path()
            && (!place.is_sensitive() || matches!(value.schema.type_name(), "object" | "array"))
    };
    let root = anchors.next();
    anchors.rfind(is_discreet).or(root)
}

/// The ways to write a constraint that the API server would take, the most faithful first. All its
/// runs in one request may take this many `steps`.
pub(super) fn candidates(
    schema: &Json,
    anchor: &Anchor,
    constraint: &Constraint,
    steps: f64,
) -> Result<Vec<Candidate>, Loss> {
    let cap = anchor.site().cap(constraint, steps / anchor.runs().min(MANY));
    let forms = forms(anchor, constraint, cap.as_ref().unwrap_or(&Cap::default()));
    let wordings = if anchor.site().message(constraint, "", anchor.paired).is_some() {
        &[true, false][..]
    } else {
        &[false]
    };
    let written = forms.iter().flat_map(|forms| {
        wordings
            .iter()
            .map(|computed| Candidate::new(Schema(schema), anchor, constraint, forms, *computed))
    });
    let (candidates, failures): (Vec<_>, Vec<_>) = written.partition(Result::is_ok);
    if let Some(Err(loss)) = failures.into_iter().next_back().filter(|_| candidates.is_empty()) {
        return Err(loss);
    }
    let cap = cap?.loss(&anchor.place);
    Ok(candidates.into_iter().flatten().map(|it| Candidate { cap: cap.clone(), ..it }).collect())
}

fn forms(anchor: &Anchor, constraint: &Constraint, cap: &Cap) -> Vec<Vec<Form>> {
    let site = anchor.site();
    let plain = vec![(site.on_create(constraint, cap), false)];
    if !anchor.paired {
        return vec![plain];
    }
    // One rule could do for both, but through an optional `oldSelf` a null field is present and
    // the cost estimator loses all bounds.
    let unless_stored = word("oldSelf").call("hasValue", []) | plain[0].0.clone();
    let ratcheting = [Ratchet::Semantic, Ratchet::Verbatim].map(|ratchet| {
        vec![(unless_stored.clone(), true), (site.on_update(constraint, ratchet, cap), false)]
    });
    // The API server ratchets a rule on its whole node, unless evaluating it fails.
    let reads_only_node = anchor.place == constraint.subject
        && constraint.inputs == [Input::Value(constraint.subject.clone())]
        && !matches!(constraint.test, Test::Unique(_))
        && site.render(constraint, Ratchet::Off) == Renderer::CREATE.check(constraint, &site.new);
    let is_simple = anchor.value.shape.scalar().is_some_and(|it| it != Scalar::Float)
        && anchor.value.is_plain()
        && !matches!(constraint.test, Test::Cel(_));
    match (reads_only_node, is_simple) {
        (true, true) => vec![plain],
        (true, false) => ratcheting.into_iter().chain([plain]).collect(),
        (false, _) => ratcheting.into(),
    }
}

impl Candidate {
    fn new(
        root: Schema,
        anchor: &Anchor,
        constraint: &Constraint,
        forms: &[Form],
        computes_message: bool,
    ) -> Result<Self, Loss> {
        let (site, mut rules, mut costs, mut unbounded) =
            (anchor.site(), Vec::new(), Vec::new(), Vec::new());
        let mut spend = |(expr, text): (Expr, String)| {
            let (cost, open) =
                cost::of(&expr, anchor.value.schema, Size::Estimated(anchor.value.dialect.minor));
            costs.push(cost * anchor.runs());
            unbounded.extend(open);
            Json::from(text)
        };
        for (expr, optional) in forms.iter().filter(|(expr, _)| *expr != TRUE) {
            let mut rule = error(anchor, constraint);
            rule["rule"] = spend(site.print(constraint, expr, *optional)?);
            if *optional {
                rule["optionalOldSelf"] = true.into();
            }
            if computes_message
                && let Some(message) =
                    site.message(constraint, "", !optional && expr.contains(&word("oldSelf")))
            {
                rule["messageExpression"] = spend(message);
            }
            rules.push(rule);
        }
        let over_budget = over_budget(root, anchor, &unbounded);
        if costs.iter().any(|cost| *cost > RULE_BUDGET) {
            return Err(over_budget);
        }
        Ok(Self {
            cost: costs.iter().sum(),
            over_budget,
            place: anchor.place.clone(),
            rules,
            cap: None,
        })
    }

    /// Gives the size up to which it is checked.
    pub fn add_to(&self, schema: &mut Json) -> Option<Loss> {
        let node = node_at(schema, &self.place)?;
        for rule in &self.rules {
            // Server-Side Apply knows a rule by its text, and refuses a CRD that repeats one.
            if Schema(node).rules().all(|other| other["rule"] != rule["rule"]) {
                super::push(node, RULES, rule.clone());
            }
        }
        self.cap.clone()
    }
}

/// Names the values that lack a bound: the collections around a rule, and what it `reads`.
fn over_budget(root: Schema, anchor: &Anchor, reads: &[Schema]) -> Loss {
    let around = (1..anchor.place.depth())
        .map(|depth| anchor.place.prefix(depth))
        .filter(|it| it.shape().is_collection() && root.at(it).is_unbounded());
    let below = reads.iter().filter_map(|node| anchor.value.schema.way_to(*node));
    let below =
        below.map(|way| model::path(anchor.place.steps().chain(way.iter().map(|it| &it.0))));
    let paths = std::collections::BTreeSet::from_iter(around.map(|it| it.to_string()).chain(below));
    Loss {
        obstacle: if paths.is_empty() { Obstacle::Cost } else { Obstacle::Unbounded },
        detail: Vec::from_iter(paths).join(", "),
    }
}

/// A field as a step of a `fieldPath`.
fn path_step(field: &str) -> Option<String> {
    if is_identifier(field) {
        return Some(format!(".{field}"));
    }
    let plain = |c: char| c.is_ascii_graphic() && !matches!(c, '\'' | '\\');
    (!field.is_empty() && field.chars().all(plain)).then(|| format!("['{field}']"))
}

/// The fields of a rule that make up its error.
fn error(anchor: &Anchor, constraint: &Constraint) -> Json {
    // `fieldPath` leads through fields only. The message names what lies beyond.
    let below = &constraint.at.0[anchor.place.depth().min(constraint.at.depth())..];
    let mut schema = anchor.value.schema;
    let mut steps = below
        .iter()
        .map(|(step, _)| step)
        .filter(|step| !step.stays() && !matches!(step, Step::Matching(_) | Step::Total(_)))
        .peekable();
    let mut path = String::new();
    while let Some(name) = steps.peek().and_then(|step| step.field())
        && let Some(step) =
            path_step(name).filter(|_| schema.property(name).is_typed() && name != "metadata")
    {
        (path, schema) = (path + &step, schema.property(name));
        steps.next();
    }
    let message = match steps.next() {
        Some(Step::Keys) => format!("each key {}", constraint.message),
        Some(_) => format!("{} {}", constraint.at, constraint.message),
        None => constraint.message.clone(),
    };
    let mut rule = json!({"message": printable(message.trim())});
    if !path.is_empty() {
        rule["fieldPath"] = path.into();
    }
    // With `Duplicate` the API server would drop the message.
    if matches!(constraint.reason, Reason::Required | Reason::Forbidden) {
        rule["reason"] = constraint.reason.as_str().into();
    }
    rule
}
