//! The calls for groups, dependencies and unlisted modes.

use heck::ToUpperCamelCase;
use proc_macro2::{Span, TokenStream};

use super::{Emitter, code, code_at, constant, hoisted, ident, rule};
use crate::hoist::plan::{Access, Group, Guard, Member};
use crate::model::{Constant, Field, GroupKind, Kind, Literal, Name, PathStep, Reach, Tag};

impl Emitter<'_> {
    pub(super) fn group(&self, slot: &TokenStream, group: &Group, span: Span) -> TokenStream {
        let members = group.members.iter().map(|member| self.member(member));
        let Some(discriminator) = group.discriminator else {
            let method = match group.kind {
                GroupKind::Union => "union",
                GroupKind::ZeroOrOneOf => "zero_or_one_of",
                GroupKind::AtLeastOneOf => "at_least_one_of",
            };
            let method = ident(method, span);
            return code_at!(span => #slot.#method(&[#(#members),*]));
        };
        let discriminator = self.part(discriminator, span);
        let members = members.zip(&group.members).map(|(tokens, Member { tag, access, .. })| {
            let field = match access {
                Access::Field(field) => Some(&field.name),
                Access::Reach(Reach::Subfield(name)) => Some(name),
                _ => None,
            };
            let name = constant::operand(&Constant {
                value: Literal::String(member_name(tag, field)),
                span: tag.span,
            });
            code_at!(tag.span => discriminator.selects(#tokens, &#name))
        });
        code_at!(span => { let discriminator = #discriminator; #slot.discriminated_union(discriminator, &[#(#members),*]); })
    }

    fn member(&self, Member { tag, access, guards }: &Member) -> TokenStream {
        let (part, guards) = (self.part(*access, tag.span), self.guards(guards));
        let label = match access {
            Access::Field(field) if field.step == PathStep::Stay => Some(field.wire_name()),
            Access::Reach(reach) => part_name(reach),
            _ => None,
        };
        let label = label.map(|label| code!(.called(#label)));
        code_at!(tag.span => #part.member(#guards)#label)
    }

    pub(super) fn dependency(
        &self,
        slot: &TokenStream,
        trigger: Access,
        other: &[Name],
        required: bool,
        span: Span,
    ) -> TokenStream {
        let other =
            self.bind_path(&code!(other), &code!(slot), matches!(trigger, Access::Field(_)), other);
        let (trigger, method) = (
            self.part(trigger, span),
            ident(if required { "dependent_required" } else { "dependent_forbidden" }, span),
        );
        code_at!(span => { let trigger = #trigger; #other #slot.#method(trigger, other) })
    }

    pub(super) fn unlisted(
        &self,
        slot: &TokenStream,
        discriminator: &Field,
        modes: &[(&Constant, Vec<Guard>)],
    ) -> TokenStream {
        let listed = rule::alternatives(modes.iter().map(|(mode, _)| *mode));
        let detail = format!("may be set only when {} is {listed}", discriminator.wire_name());
        let modes = modes.iter().map(|(mode, guards)| {
            let (is_current, guards) =
                (hoisted::is(&code_at!(mode.span => input), mode), self.guards(guards));
            code!(slot.mode(#is_current, #guards))
        });
        code!(#slot.forbid_outside(&[#(#modes),*], #detail))
    }
}

/// What a discriminator calls the member that `tag` makes of `field`.
pub(super) fn member_name(tag: &Tag, field: Option<&Name>) -> String {
    match &tag.kind {
        Kind::Member { name: Some(name), .. } => name.clone(),
        _ => field.map(|field| field.text().to_upper_camel_case()).unwrap_or_default(),
    }
}

/// What messages call an `item` or an `entry`.
pub(super) fn part_name(reach: &Reach) -> Option<String> {
    match reach {
        Reach::Item(keys) => {
            Some(keys.iter().map(|(_, value)| value.to_string()).collect::<Vec<_>>().join("/"))
        }
        Reach::Entry(key) => Some(key.to_string()),
        _ => None,
    }
}
