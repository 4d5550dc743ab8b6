//! List identity, and the tags that depend on it.

use super::{Checker, List};
use crate::model::{Kind, ListType, Name, Reach, Tag, beside};
use validation_language::spelling::unknown;

impl Checker<'_> {
    pub(super) fn identity(&self, list: &List) {
        let visible: Vec<&Tag> = list.enclosing().into_iter().flatten().collect();
        let excused = visible.iter().any(|tag| tag.is_refused());
        let keys: Vec<&Name> = visible.iter().filter_map(|tag| tag.list_map_key()).collect();
        let has = |tags: &[&Tag], wanted: &[ListType]| {
            tags.iter().any(|tag| tag.list_type().is_some_and(|own| wanted.contains(&own)))
        };
        for (position, tag) in list.tags.iter().enumerate() {
            let earlier = &list.tags[..position];
            match &tag.kind {
                Kind::ListType(_) | Kind::Unique(_)
                    if earlier.iter().any(|other| conflicts(tag, other)) =>
                {
                    let message = "this list already has an identity: write one `list_type`, and `unique` only on an atomic list";
                    self.refuse(tag, message);
                }
                Kind::ListType(ListType::Map) | Kind::Unique(ListType::Map) if keys.is_empty() => {
                    self.miss(
                        tag,
                        excused,
                        "a map list needs a key: add `list_map_key = field_name`",
                    );
                }
                Kind::ListMapKey(key) if earlier.iter().any(|other| other.kind == tag.kind) => {
                    self.refuse(
                        tag,
                        format!(
                            "`{}` is already a key of this list: remove the repeat",
                            key.text()
                        ),
                    );
                }
                Kind::ListMapKey(_) if !has(&beside(list.tags), &[ListType::Map]) => {
                    self.miss(tag, excused, "`list_map_key` needs `list_type = \"map\"` or `unique = \"map\"` beside it");
                }
                Kind::CustomUnique
                    if !has(&Vec::from_iter(list.tags), &[ListType::Set, ListType::Map]) =>
                {
                    self.miss(tag, excused, "`custom_unique` drops the check of a `list_type` or `unique` beside it: add one");
                }
                Kind::Reach(Reach::Item(_))
                    if visible.iter().any(|other| other.kind == Kind::CustomUnique) =>
                {
                    self.refuse(tag, "`item` needs unique keys, which `custom_unique` does not ensure: remove one of them");
                }
                Kind::Reach(Reach::Item(given)) if !keys.is_empty() => {
                    self.item_keys(
                        tag,
                        &given.iter().map(|(name, _)| name).collect::<Vec<_>>(),
                        &keys,
                        excused,
                    );
                }
                _ => {}
            }
        }
    }

    fn item_keys(&self, tag: &Tag, given: &[&Name], keys: &[&Name], excused: bool) {
        if let Some(stranger) = given.iter().find(|name| !keys.contains(name)) {
            let known: Vec<String> = keys.iter().map(|key| key.text()).collect();
            let message = unknown(
                "key",
                &stranger.text(),
                &known.iter().map(String::as_str).collect::<Vec<_>>(),
            );
            if excused {
                self.miss(tag, true, message)
            } else {
                self.refuse_at(tag, stranger.span(), message)
            }
        } else if let Some(missing) = keys.iter().find(|key| !given.contains(key)) {
            self.refuse(
                tag,
                format!(
                    "`item` must name every key of its list: add `{} = …` to `key(…)`",
                    missing.text()
                ),
            );
        } else if given.windows(2).any(|pair| pair[0] == pair[1]) {
            self.refuse(tag, "`item` names a key twice: remove the repeat");
        }
    }
}

/// Only `list_type = "atomic"` and one `unique` go together.
fn conflicts(a: &Tag, b: &Tag) -> bool {
    let atomic_and_unique = |a: &Tag, b: &Tag| {
        a.kind == Kind::ListType(ListType::Atomic) && matches!(b.kind, Kind::Unique(_))
    };
    b.list_type().is_some() && !atomic_and_unique(a, b) && !atomic_and_unique(b, a)
}
