//! The tests that search a list.

use validation_runtime::describe::KeyPart;

use super::Value;
use crate::export::Obstacle;
use crate::export::cel::{Expr, Infix, Macro, Op, TRUE, all, constant, function, word};
use crate::model::{Identity, Kind, Place, Scalar};

/// Whether two items of `list` are copies of each other.
fn are_copies<'a>(a: &Value<'a>, b: &Value<'a>, list: &Value, identity: &Identity) -> Expr {
    let agree = |KeyPart { path, caseless }: &KeyPart| match caseless {
        true => a.at(path).both(&b.at(path), |a, b| {
            a.text().call("lowerAscii", []).equals(b.text().call("lowerAscii", []))
        }),
        false => a.at(path).equals(&b.at(path)),
    };
    match (identity, list.shape.list()) {
        (Identity::By(parts), _) => all(parts.iter().map(agree)),
        (_, Some(list)) => a.identifies(b, list),
        (_, None) => Obstacle::Unsupported.into(),
    }
}

fn is_single<'a>(item: &Value<'a>, list: &Value<'a>, identity: &Identity) -> Expr {
    let is_copy = |other: &Value<'a>| are_copies(item, other, list, identity);
    match list.shape.list() {
        // A Rust set keeps one of several equal items.
        Some(set) if set.is_rust_set => {
            list.each(Macro::All, |other| !is_copy(&other) | item.equals(&other))
        }
        _ => list.each(Macro::ExistsOne, |other| is_copy(&other)),
    }
}

/// Whether each item has one copy, or is `allowed` its others.
fn has_no_repeats<'a>(
    list: &Value<'a>,
    identity: &Identity,
    allowed: impl Fn(&Value<'a>, &Value<'a>) -> Expr,
) -> Expr {
    // Repeats vanish when a Rust set is read.
    if list.shape.list().is_some_and(|it| it.is_rust_set && it.keys.is_empty())
        && !matches!(identity, Identity::By(_))
    {
        return TRUE;
    }
    Value { reached: TRUE, ..list.clone() }.read(|list| {
        list.each(Macro::All, |item| is_single(&item, list, identity) | allowed(list, &item))
    })
}

pub(super) fn is_unique(list: &Value, identity: &Identity) -> Expr {
    has_no_repeats(list, identity, |_, _| false.into())
}

pub(super) fn has_no_new_repeats<'a>(
    new: &Value<'a>,
    old: &Value<'a>,
    identity: &Identity,
) -> Expr {
    let copies = |list: &Value<'a>, item: &Value<'a>| {
        list.count(|other| are_copies(item, &other, list, identity))
    };
    has_no_repeats(new, identity, |new, item| {
        copies(new, item).infix(Infix::LessOrEqual, copies(old, item))
    })
}

/// The message, and what the first repeated item has in common with its copy.
pub(super) fn naming_repeat(message: &str, list: &Value, identity: &Identity) -> Option<Expr> {
    let paths = match (identity, list.shape.list()?.keys.as_slice()) {
        (Identity::By(parts), _) => parts.iter().map(|part| part.path.clone()).collect(),
        (_, []) => vec![Vec::new()],
        (_, keys) => Vec::from_iter(keys.iter().map(|key| vec![key.clone()])),
    };
    let (list, shape) = (Value { present: TRUE, ..list.clone() }, list.shape.element()?);
    let is_shown = |path: &Vec<String>| {
        let part = Place::root(shape.clone()).field(path).filter(|it| !it.is_sensitive());
        part.is_some_and(|it| it.shape().scalar().is_some() || it.shape().names().is_some())
    };
    let template = format!(
        "{}, but {} repeats",
        message.replace('%', "%%"),
        vec!["%s"; paths.len()].join("/")
    );
    let worded = |item: Expr| {
        let parts = paths.iter().map(|path| {
            let part = list.element(shape, item.clone()).at(path);
            // After `filter` the estimator knows no bound, and would price `string` on a string by that.
            let is_text = part.schema.type_name() == "string";
            let text = |it: &Value| if is_text { it.text() } else { it.text().through("string") };
            part.is_some().choose(part.read(text), constant("unset"))
        });
        constant(template.as_str()).call("format", [Op::List.of(parts)])
    };
    let repeats = list.each(Macro::Filter, |item| !is_single(&item, &list, identity));
    paths.iter().all(is_shown).then(|| repeats.each(Macro::Map, worded).index(constant(0)))
}

/// What an item of a list is known by, if that is one value.
fn name_of<'a>(item: &Value<'a>, list: &Value) -> Option<Value<'a>> {
    match list.shape.list()?.keys.as_slice() {
        [] => Some(item.clone()),
        [key] => Some(Value { reached: TRUE, ..item.clone() }.member(key)),
        _ => None,
    }
}

/// The names of a list's items, if each has one that `==` compares as the runtime does.
fn plain_names(list: &Value) -> Option<Expr> {
    let sample = name_of(&list.element(list.shape.element()?, word("item")), list)?;
    let is_plain = sample.shape.scalar().is_some_and(|it| it != Scalar::Float)
        && sample.is_plain()
        && !sample.shape.optional;
    let of_item = |item| {
        name_of(&item, list).map_or(Obstacle::Unsupported.into(), |name| name.read(Value::parsed))
    };
    is_plain.then(|| {
        if list.shape.list().is_some_and(|it| it.keys.is_empty()) {
            list.read(|it| it.wire.clone())
        } else {
            list.each(Macro::Map, of_item)
        }
    })
}

pub(super) fn names_an_item<'a>(name: &Value<'a>, holder: &Value<'a>) -> Expr {
    name.read(|name| match &holder.shape.kind {
        Kind::List(list)
            if list.keys.is_empty() && name.is_plain() && plain_names(holder).is_some() =>
        {
            holder.holds(name.parsed())
        }
        Kind::List(_) => holder.each(Macro::Exists, |item| {
            name_of(&item, holder).map_or(Obstacle::Unsupported.into(), |it| name.equals(&it))
        }),
        _ if name.shape.unit().is_some() => Obstacle::Unsupported.into(),
        _ if name.shape.scalar() == Some(Scalar::Integer) => {
            holder.holds(name.parsed().through("string"))
        }
        _ => holder.holds(name.parsed()),
    })
}

/// Whether `those` has the identity of each of `these`, leaving out the malformed if it `repairs`.
pub(super) fn is_subset<'a>(these: &Value<'a>, those: &Value<'a>, repairs: bool) -> Expr {
    let Some(list) = these.shape.list() else {
        return these.read(|map| map.wire.clone().each(Macro::All, |key| those.holds(key)));
    };
    let is_exact = !list.item.has_spellings();
    if is_exact && these.is_identified_by_server() {
        // The server adds such lists by their items' identity, in linear time.
        return these.read(|a| {
            those.read(|b| {
                b.wire
                    .clone()
                    .infix(Infix::Add, a.wire.clone())
                    .size()
                    .equals(b.wire.clone().size())
            })
        });
    }
    match plain_names(those).zip(plain_names(these)).filter(|_| is_exact) {
        Some(names) => function("sets.contains", <[_; 2]>::from(names)),
        None => these.each(Macro::All, |item| {
            those.each(Macro::Exists, |other| item.identifies(&other, list))
                | if repairs { item.is_malformed() } else { false.into() }
        }),
    }
}

impl Value<'_> {
    /// Whether the API server tells this list's items apart as we do.
    pub fn is_identified_by_server(&self) -> bool {
        let (Some(list), schema) = (self.shape.list().filter(|_| self.dialect.is_crd), self.schema)
        else {
            return false;
        };
        match schema.list_type() {
            "set" => list.keys.is_empty() && self.element(&list.item, TRUE).is_plain(),
            "map" => {
                schema.list_map_keys().count() == list.keys.len()
                    && schema.list_map_keys().all(|key| list.keys.iter().any(|ours| ours == key))
            }
            _ => false,
        }
    }
}
