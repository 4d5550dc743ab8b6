//! An object to judge a scale on when the stored one is out of reach.
//!
//! Ratcheting skips whatever an update leaves alone. So if no rule reads the replicas together
//! with another field, any object that deserialises gives the verdict of the real one.

use serde_json::Value;

use crate::Kind;
use crate::model::{Constraint, Guard, Node, Place, Settings, Step, Test};

/// The smallest object that has the field at `path`, unless that field's rules need the real one.
pub(super) fn object(kind: &Kind, path: &[&str]) -> Option<Value> {
    let mut nodes = vec![Node::root(kind.description(), Settings::default())];
    for name in path {
        nodes.push(
            nodes
                .last()?
                .children()
                .into_iter()
                .find(|it| *it.step() == Step::Field((*name).into()))?,
        );
    }
    let (replicas, mut object) = (&nodes.last()?.place, Value::from(1));
    for (node, name) in nodes.iter().zip(path).rev() {
        let inner =
            std::mem::replace(&mut object, node.shape().smallest().filter(Value::is_object)?);
        object[name] = inner;
    }
    // A rule names only what lies below the struct that holds it.
    let siblings = Vec::from_iter(nodes[..path.len()].iter().flat_map(Node::children));
    let stands_alone = nodes
        .iter()
        .chain(&siblings)
        .flat_map(Node::known_constraints)
        .all(|it| !it.reads(replicas) || reads_only(it, replicas));
    (stands_alone && !kind.has_hand_written_rules() && kind.deserialize(&object).is_ok())
        .then_some(object)
}

fn reads_only(constraint: &Constraint, place: &Place) -> bool {
    let allowances =
        constraint.conditions.iter().filter_map(Guard::allowance).map(|(it, _)| &it.place);
    matches!(constraint.test, Test::Nothing)
        || constraint.places().into_iter().chain(allowances).all(|read| read.is_within(place))
}
