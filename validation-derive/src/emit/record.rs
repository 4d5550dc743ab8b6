//! The impls of a struct or an enum.

use proc_macro2::{Span, TokenStream};
use quote::format_ident;
use syn::ext::IdentExt;

use super::{Emitter, code, field};
use crate::hoist::plan::Plan;
use crate::model::{Representation, Style, Tag, Variant, any, name_id};

impl<'a> Emitter<'a> {
    pub(super) fn record(&self, plan: &Plan) -> TokenStream {
        let (peel, record) = (self.header(code!(Peel)), self.header(code!(Record)));
        let sensitive = any(&self.holder.tags, &Tag::is_sensitive).then(|| {
            code!(
                const SENSITIVE: __rt::bool = true;
            )
        });
        let has_rules =
            self.item.bodies().any(|body| !body.tags.is_empty() || !body.fields.is_empty());
        let labels = self.labels();
        let (zip, rules) = (self.zip(), self.holder_plan(plan));
        let (cel_outline, cel_checks) = (self.cel_outline(), self.cel_checks(true));
        let (variant, names) = match &self.item.variants {
            Some(variants) => (Some(variant_fn(variants)), self.variant_names(variants)),
            None => (None, self.field_names()),
        };
        code! {
            #labels

            #peel {
                type Kind = __rt::Fields<Self>;
                type Presence = __rt::Always;
                #sensitive

                #[inline]
                fn leaf(this: &Self) -> __rt::Option<&Self> {
                    __rt::Some(this)
                }
            }

            #record {
                const HAS_RULES: __rt::bool = #has_rules;
                const LABELS: &'static [__rt::Label] = __LABELS;

                #[inline]
                fn zip(a: &Self, b: &Self, visitor: &mut impl __rt::Visitor) -> __rt::bool {
                    #zip
                }

                #[inline]
                fn check<__Mode: __rt::Mode>(slot: __rt::This<'_, Self, __Mode>) {

                    #cel_checks
                    #rules
                }

                #variant
                #cel_outline
            }

            #names
        }
    }

    pub(super) fn in_variant(&self, variant: &'a Variant) -> Self {
        Self { holder: &variant.body, variant: Some(&variant.ident), on_holder: true, ..*self }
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
            && fields.iter().all(|it| field::shaped(&it.tags).is_none())
        {
            let ident = &self.item.ident;
            return code!(impl<const ID: ::core::primitive::u64> __rt::Field<ID> for #ident { type View = __Plain; });
        }
        let impls = fields.iter().map(|field| {
            let id = field.name.id();
            let (header, view) = (self.header(code!(Field<#id>)), self.view(field));
            code!(#header { type View = #view; })
        });
        impls.collect()
    }

    /// Lets tags name this enum's variants. Where two names meet, serde's wins.
    fn variant_names(&self, variants: &[Variant]) -> TokenStream {
        let wire = variants.iter().map(|variant| (variant.wire_name.clone(), &variant.wire_name));
        let rust =
            variants.iter().map(|variant| (variant.ident.unraw().to_string(), &variant.wire_name));
        let mut seen = std::collections::HashSet::new();
        let impls = wire.chain(rust).filter(|(name, _)| seen.insert(name.clone())).map(
            |(name, wire_name)| {
                let id = name_id(&name);
                let header = self.header(code!(Variant<#id, __Names>));
                code!(#header { const WIRE_NAME: &'static __rt::str = #wire_name; })
            },
        );
        let idents: Vec<_> = variants
            .iter()
            .map(|variant| format_ident!("r#{}", variant.ident, span = Span::mixed_site()))
            .collect();
        let header = self.header(code!(Enum));
        let units = self
            .item
            .fields()
            .next()
            .is_none()
            .then(|| self.header(code!(UnitEnum)))
            .map(|header| code!(#header {}));
        code! {
            mod __names { #(pub enum #idents {})* }
            type __Names = (#(__names::#idents,)*);
            #header { type Names = __Names; }
            #units
            #(#impls)*
        }
    }
}

fn variant_fn(variants: &[Variant]) -> TokenStream {
    let arms =
        variants.iter().map(|Variant { ident, wire_name, representation, other, body, .. }| {
            let is_whole = body.style == Style::Unit
                && !other
                && matches!(representation, Representation::External);
            code!(Self::#ident { .. } => __rt::Some((#wire_name, #is_whole)),)
        });
    code! {
        #[inline]
        fn variant(this: &Self) -> __rt::Option<(&'static __rt::str, __rt::bool)> {
            match *this { #(#arms)* }
        }
    }
}
