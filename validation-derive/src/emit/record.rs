//! The impls of a struct or an enum.

use proc_macro2::{Span, TokenStream};
use quote::format_ident;
use syn::ext::IdentExt;
use validation_language::name_id;

use super::{Emitter, code, field, option, view};
use crate::hoist::plan::Plan;
use crate::model::{Field, PathStep, Representation, Style, Variant};

impl<'a> Emitter<'a> {
    pub(super) fn record(&self, plan: &Plan) -> TokenStream {
        let lens = self.lens;
        let (peel, record) = (self.header(code!(Peel<#lens>)), self.header(code!(Record<#lens>)));
        let traits = Some(self.traits(&[])).filter(|it| !it.is_empty()).into_iter();
        let has_rules = self.item.may_omit_parts()
            || self.item.bodies().any(|body| !body.tags.is_empty() || !body.fields.is_empty());
        let (labels, bind_labels, checks) =
            (self.labels(), self.bind_labels(), self.generic_checks());
        let (zip, rules, (zip_others, check_others)) =
            (self.zip(), self.record_plan(plan), self.unlisted_parts());
        let (variants, names) = match &self.item.variants {
            Some(variants) => (Some(self.variant_labels(variants)), self.variant_names(variants)),
            None => (None, self.field_names()),
        };
        code! {
            #labels

            #peel {
                type Kind = __rt::Fields<Self, #lens>;
                type Presence = __rt::Always;
                #(const TRAITS: __rt::Traits = __rt::Traits::NONE #traits;)*

                #[inline]
                fn leaf(this: &Self) -> __rt::Option<&Self> {
                    __rt::Some(this)
                }
            }

            #record {
                const HAS_RULES: __rt::bool = #has_rules;
                const LABELS: &'static [__rt::Label] = __LABELS;

                #[inline]
                fn zip<__Visitor: __rt::Visitor>(a: &Self, b: &Self, visitor: &mut __Visitor) -> __rt::bool {
                    #bind_labels
                    (#zip) #zip_others
                }

                #[inline]
                fn check<__Mode: __rt::Mode>(parent: __rt::Parent<'_, __Mode>, new: &Self, old: &Self) {
                    #bind_labels
                    #checks
                    #rules
                    #check_others
                }

                #variants
            }

            #names
        }
    }

    pub(super) fn in_variant(&self, variant: &'a Variant) -> Self {
        Self { holder: &variant.body, variant: Some(&variant.ident), on_holder: true, ..*self }
    }

    fn visit(&self, field: &Field, a: &TokenStream, b: &TokenStream) -> TokenStream {
        let (value, label) = (self.as_trait(field, "Value"), field::label(field));
        let (lens, position) = (self.lens, field.position);
        code!((__rt::Skips::<__Visitor, Self, #lens, #position>::YES || #value::visit(visitor, #label, #a, #b)))
    }

    fn zip(&self) -> TokenStream {
        let Some(variants) = &self.item.variants else {
            let visits = self.holder.fields.iter().map(|field| {
                let member = &field.name.0;
                self.visit(field, &code!(&a.#member), &code!(&b.#member))
            });
            return code!(true #(&& #visits)*);
        };
        let arms = variants.iter().filter(|variant| !variant.body.fields.is_empty()).map(|variant| {
            let (ident, fields) = (&variant.ident, &variant.body.fields);
            let members: Vec<_> = fields.iter().map(|field| &field.name.0).collect();
            let bind = |side| Vec::from_iter((0..fields.len()).map(|index| super::ident(&format!("{side}{index}"), ident.span())));
            let (a, b, inside) = (bind("a"), bind("b"), self.in_variant(variant));
            let visits = fields.iter().zip(a.iter().zip(&b)).map(|(field, (a, b))| inside.visit(field, &code!(#a), &code!(#b)));
            code!((Self::#ident { #(#members: #a,)* .. }, Self::#ident { #(#members: #b,)* .. }) => #(#visits)&&*,)
        });
        code! {
            match (a, b) {
                #(#arms)*
                _ => ::core::mem::discriminant(a) == ::core::mem::discriminant(b),
            }
        }
    }

    /// Lets other types' tags name this struct's fields.
    fn field_names(&self) -> TokenStream {
        let fields = &self.holder.fields;
        // One impl is enough when all fields are alike, since tags also name them in a closure.
        if self.item.generics.params.is_empty()
            && !self.holder.skips_fields
            && !self.item.may_omit_parts()
            && fields.iter().all(|it| view::is_plain(&it.tags))
        {
            let subject = self.subject;
            return code!(impl<const ID: __rt::u64> __rt::Field<ID> for #subject {});
        }
        let impls = fields.iter().map(|field| {
            let (id, lens, view) = (field.name.id(), self.lens, self.view(field));
            let header = self.header(code!(Field<#id, #lens, #view>));
            code!(#header {})
        });
        impls.collect()
    }

    /// Lets tags name this enum's variants. Where two names meet, serde's wins.
    fn variant_names(&self, variants: &[Variant]) -> TokenStream {
        let lens = self.lens;
        let wire = variants.iter().map(|variant| (variant.wire_name.clone(), &variant.wire_name));
        let rust =
            variants.iter().map(|variant| (variant.ident.unraw().to_string(), &variant.wire_name));
        let mut seen = std::collections::HashSet::new();
        let impls = wire.chain(rust).filter(|(name, _)| seen.insert(name.clone())).map(
            |(name, wire_name)| {
                let id = name_id(&name);
                let header = self.header(code!(Variant<#id, __Names, #lens>));
                code!(#header { const WIRE_NAME: &'static __rt::str = #wire_name; })
            },
        );
        let idents: Vec<_> = variants
            .iter()
            .map(|variant| format_ident!("r#{}", variant.ident, span = Span::mixed_site()))
            .collect();
        let header = self.header(code!(Enum<#lens>));
        let units = self
            .item
            .fields()
            .next()
            .is_none()
            .then(|| self.header(code!(UnitEnum<#lens>)))
            .map(|header| code!(#header {}));
        code! {
            mod __names { #(pub enum #idents {})* }
            type __Names = (#(__names::#idents,)*);
            #header { type Names = __Names; }
            #units
            #(#impls)*
        }
    }

    fn variant_labels(&self, variants: &[Variant]) -> TokenStream {
        let labels = variants.iter().map(variant_label);
        let arms = variants.iter().enumerate().map(|(position, Variant { ident, .. })| code!(Self::#ident { .. } => __rt::Some(#position),));
        let others = self.item.may_omit_parts().then(|| code!(_ => __rt::None,));
        code! {
            const VARIANTS: &'static [__rt::VariantLabel] = &[#(#labels),*];

            #[inline]
            fn variant(this: &Self) -> __rt::Option<__rt::usize> {
                match *this { #(#arms)* #others }
            }
        }
    }
}

fn variant_label(variant: &Variant) -> TokenStream {
    let field = |step| option(if let PathStep::Field(name) = step { Some(name) } else { None });
    let (rust_name, name) = (variant.ident.unraw().to_string(), &variant.wire_name);
    let (tag, content) = (field(variant.name_step()), field(variant.content_step()));
    let contents = match (variant.body.style, &variant.representation) {
        (Style::Unit, Representation::External) if variant.other => code!(AnyName),
        (Style::Unit, Representation::External) => code!(Name),
        (Style::Unit, _) => code!(Null),
        (Style::Newtype, _) => code!(Newtype),
        (Style::Tuple | Style::Named, _) => code!(Fields),
    };
    code!(__rt::VariantLabel { rust_name: #rust_name, name: #name, tag: #tag, content: #content, contents: __rt::Contents::#contents })
}
