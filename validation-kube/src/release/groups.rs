//! Unions and their kin, as claims of the struct or list that holds the members.

use validation_runtime::describe::{GroupKind, Rule};

use super::claim::{Claim, Reader, merge};
use super::demand::Demand;
use crate::rules::{Declared, Place, Wrapper};

impl<'a> Reader<'_, 'a> {
    /// The groups among the fields of `parent`, or among its items.
    ///
    /// `others` are the same fields in the other release. Objects that pass between the two never
    /// set a field that only one of them knows, so such a member conflicts with nothing.
    pub fn groups(&self, parent: &Place<'a>, others: &[Place<'a>]) -> Vec<Claim<'a>> {
        let mut claims = Vec::new();
        for declared in parent.rules.iter().filter(|declared| declared.is_about_one_item()) {
            let (item, wrappers): (Vec<Wrapper>, _) =
                declared.wrappers.iter().partition(|wrapper| wrapper.picks_one_item());
            let member = item.iter().map(|wrapper| wrapper.around("")).collect();
            self.join(&mut claims, &Declared { tag: declared.tag, wrappers }, member, true);
        }
        for field in self.fields {
            let shared = others.iter().any(|other| other.step == field.step);
            let forbidden =
                || self.claims(field).iter().any(|c| c.always_demands(&Rule::Forbidden));
            if shared || !forbidden() {
                for declared in field.rules.iter().filter(|declared| !declared.is_about_one_item())
                {
                    self.join(&mut claims, declared, field.path.clone(), shared);
                }
            }
        }
        claims
    }

    fn join(&self, claims: &mut Vec<Claim<'a>>, tag: &Declared<'a>, member: String, shared: bool) {
        let Rule::Member { kind, union, name } = tag.rule() else { return };
        let discriminator = self.discriminator(&Rule::UnionDiscriminator { union: union.clone() });
        let mut add = |demand| {
            let (topic, text) = (format!("{kind:?} {union}"), format!("{member}: {tag}"));
            merge(claims, Claim { topic, text, ..self.claim(tag, demand) });
        };
        if let Some(discriminator) = discriminator.filter(|_| *kind == GroupKind::Union) {
            if shared {
                add(Demand::Selected {
                    member: member.clone(),
                    discriminator: discriminator.into(),
                    name,
                });
            }
            return;
        }
        if *kind != GroupKind::ZeroOrOneOf {
            add(Demand::AtLeastOne([member.clone()].into()));
        }
        if *kind != GroupKind::AtLeastOneOf && shared {
            add(Demand::AtMostOne([member.clone()].into()));
        }
    }
}
