//! The calls for groups, dependencies and unlisted modes.

use heck::ToUpperCamelCase;
use proc_macro2::{Span, TokenStream};

use super::{Emitter, code, code_at, condition, constant, ident};
use crate::hoist::plan::{Access, Group, Guard, Member};
use crate::model::{Condition, Constant, Field, Kind, Literal, Name, PathStep, Reach, Tag};

impl Emitter<'_> {
    pub(super) fn group(&self, slot: &TokenStream, group: &Group, span: Span) -> TokenStream {
        let members = group.members.iter().map(|member| self.member(member));
        let Some(discriminator) = group.discriminator else {
            let quorum = ident(&format!("{:?}", group.quorum), span);
            return code_at!(span => #slot.group(__rt::Quorum::#quorum, &[#(#members),*]));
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
            Access::Field(field) if field.step == PathStep::Stay => {
                let name = field.wire_name();
                Some(code!(.called(#name)))
            }
            Access::Reach(reach) => part_name(reach).map(|name| code!(.sought(#name))),
            _ => None,
        };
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
        let trigger = self.part(trigger, span);
        code_at!(span => { let trigger = #trigger; #other #slot.dependency(#required, trigger, other) })
    }

    pub(super) fn unlisted(
        &self,
        slot: &TokenStream,
        discriminator: &Field,
        modes: &[(&Constant, Vec<Guard>)],
    ) -> TokenStream {
        let values = modes.iter().map(|(mode, _)| Constant::clone(mode)).collect();
        let listed = self.condition(&Condition::Is(vec![discriminator.name.clone()], values));
        let modes = modes.iter().map(|(mode, guards)| {
            let (is_current, guards) =
                (condition::is(&code_at!(mode.span => input), mode), self.guards(guards));
            code!(slot.mode(#is_current, #guards))
        });
        code!({ let teller = __rt::Teller::SILENT; #slot.forbid_outside(input, &[#(#modes),*], &#listed, &holder) })
    }
}

/// What a discriminator calls the member that `tag` makes of `field`.
pub(super) fn member_name(tag: &Tag, field: Option<&Name>) -> String {
    match &tag.kind {
        Kind::Member { name: Some(name), .. } => name.clone(),
        _ => field.map(|field| field.text().to_upper_camel_case()).unwrap_or_default(),
    }
}

/// A function that gives what messages call an `item` or an `entry`.
pub(super) fn part_name(reach: &Reach) -> Option<TokenStream> {
    let values = match reach {
        Reach::Item(keys) => keys.iter().map(|(_, value)| value).collect(),
        Reach::Entry(key) => vec![key],
        _ => return None,
    };
    let values = values.into_iter().map(constant::operand);
    Some(code!(|| __rt::item_name(&[#(&#values),*])))
}
