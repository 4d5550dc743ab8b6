//! Groups and modes, whose tags are spread over several fields.

use super::{Checker, List};
use validation_language::tags::Quorum;

use crate::model::{Kind, Tag, any, beside};

/// A tag on one part of a struct or list, with the wrappers and conditions around it.
struct Found<'a> {
    tag: &'a Tag,
    around: Vec<&'a Tag>,
}

impl Checker<'_> {
    pub(super) fn groups_of_fields(&self) {
        let mut found = Vec::new();
        self.body.fields.iter().for_each(|field| on_part(&field.tags, &[], &mut found));
        on_parts(&self.body.tags, &[], &mut found);
        self.groups(&found, self.body.has(Tag::is_refused));
    }

    pub(super) fn groups_of_parts(&self, list: &List) {
        let is_top_of_holder = list.field.is_none() && list.around.is_empty();
        if list.is_outermost() && !is_top_of_holder {
            let mut found = Vec::new();
            on_parts(list.tags, &[], &mut found);
            self.groups(&found, any(list.tags, &Tag::is_refused));
        }
    }

    fn groups(&self, found: &[Found], excused: bool) {
        for (position, own) in found.iter().enumerate() {
            match &own.tag.kind {
                Kind::Member { quorum, union, .. } => {
                    let members = members(found, *quorum, union);
                    if *quorum == Quorum::AtMostOne && members.len() == 1 {
                        self.miss(own.tag, excused, "this group has one member, so it can never fail: tag the others, with the same `union`");
                    }
                    let conditional =
                        |member: &Found| member.around.iter().any(|tag| tag.is_conditional());
                    if conditional(own) && !members.iter().all(|member| conditional(member)) {
                        self.refuse(own.tag, "only some members of this group are inside `when` or `if_mode`: put all of them there, or none");
                    }
                }
                Kind::UnionDiscriminator { union } => {
                    let members = members(found, Quorum::ExactlyOne, union);
                    if found[..position].iter().any(|other| other.tag.kind == own.tag.kind) {
                        self.refuse(own.tag, "this union already has a discriminator: tell unions apart with `(union = \"name\")`");
                    } else if members.is_empty() {
                        self.miss(own.tag, excused, "this discriminator has no members: put `union_member`, with the same `union`, on each");
                    } else if !members.iter().all(|member| {
                        own.around
                            .iter()
                            .all(|it| member.around.iter().any(|other| other.kind == it.kind))
                    }) {
                        self.refuse(own.tag, "a discriminator's wrappers must also be around each member: add them there, or remove them here");
                    }
                }
                _ => {}
            }
        }
    }

    pub(super) fn modes(&self) {
        let excused = self.body.has(Tag::is_refused);
        let mut modalities = Vec::new();
        for tag in self.body.fields.iter().flat_map(|field| beside(&field.tags)) {
            let Kind::ModeDiscriminator { modality } = &tag.kind else { continue };
            if modalities.contains(&modality) {
                self.refuse(tag, "there is already a `mode_discriminator`: tell them apart with `modality = \"name\"`");
            } else if !self.body.has(
                |tag| matches!(&tag.kind, Kind::IfMode { modality: own, .. } if own == modality),
            ) {
                self.miss(tag, excused, "no field depends on this mode: add `if_mode(\"Mode\", tags…)`, with the same `modality`, to one");
            }
            modalities.push(modality);
        }
        self.body.has(|tag| {
            if matches!(&tag.kind, Kind::IfMode { modality, .. } if !modalities.contains(&modality)) {
                self.miss(tag, excused, "`if_mode` needs a discriminator: put `mode_discriminator`, with the same `modality`, on a field of this struct");
            }
            false
        });
    }
}

fn members<'a, 'b>(found: &'a [Found<'b>], quorum: Quorum, union: &str) -> Vec<&'a Found<'b>> {
    let belongs = |tag: &Tag| matches!(&tag.kind, Kind::Member { quorum: own, union: name, .. } if *own == quorum && name == union);
    found.iter().filter(|found| belongs(found.tag)).collect()
}

/// Collects the tags on the parts that `tags` reach.
fn on_parts<'a>(tags: &'a [Tag], around: &[&'a Tag], found: &mut Vec<Found<'a>>) {
    let mut own = Vec::new();
    on_part(tags, around, &mut own);
    for Found { tag, around } in own {
        if matches!(&tag.kind, Kind::Reach(reach) if reach.can_be_unset()) {
            on_part(&tag.tags, &around, found);
        }
    }
}

fn on_part<'a>(tags: &'a [Tag], around: &[&'a Tag], found: &mut Vec<Found<'a>>) {
    for tag in tags {
        if tag.is_wrapper() || tag.is_conditional() {
            on_part(&tag.tags, &[around, &[tag]].concat(), found);
        } else {
            found.push(Found { tag, around: around.to_vec() });
        }
    }
}
