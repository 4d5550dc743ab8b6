//! The whole derive, on tags that the input builds piece by piece. It must write Rust.

#![no_main]

#[path = "../../validation-derive/src/check/mod.rs"]
mod check;
#[path = "../../validation-derive/src/emit/mod.rs"]
mod emit;
#[path = "../../validation-derive/src/errors.rs"]
mod errors;
#[path = "../../validation-derive/src/expand.rs"]
mod expand;
#[path = "../../validation-derive/src/hoist/mod.rs"]
mod hoist;
#[path = "../../validation-derive/src/model/mod.rs"]
mod model;
#[path = "../../validation-derive/src/parse/mod.rs"]
mod parse;

/// `$` ends a list of tags, and `@` takes the rest of the input as a string.
const PIECES: &str = r#"
    $ $ $ ) ) ) ) required, optional, forbidden, immutable, monotonic, opaque, sensitive, enum_exclude,
    minimum=1, maximum=-1.5, neq="1m", multiple_of=N, maximum=field(a), minimum=field(b.c,or=2), minimum=field(0),
    min_items=1, max_items=0, max_length=N, format="duration", format="ipv4", pattern=@, format=@, enum_values("A",1),
    list_type="map", list_type="set", list_type="atomic", unique="map", list_map_key=a, list_map_key=0, custom_unique,
    update(no_set,no_add_item), union_member, union_member(union="u",member_name=@), zero_or_one_of_member,
    at_least_one_of_member, union_discriminator, mode_discriminator, mode_discriminator(modality="m"),
    dependent_required(a), dependent_forbidden(b.0), key_of=field(b), custom=f, custom(f,fields(a,z)),
    cel(rule="self.a<oldSelf.b"), cel(rule=@), each_val( each_key( subfield(a, subfield(r#type, item(key(a=1), entry("k",
    if_int( if_string( if_mode("A", if_mode(M::A,true,modality="m", when(set(a), when(not(is(b,M::A,"x")),
    if_enabled("G", if_disabled(G, if_subresource("/s", alpha(since="1", beta( warn( tightened( relaxed("G",from( ),to(
    message(@, matching(is(a,1), when(all(some(a,set(b)),contains(b,1)), unique_by(a,caseless(b)), total(a.b, partial,
    not_key_of=field(a), zero_is_none, with=W, remote=a::R,
    crate=a, bound=@, 1, "s", a.b, - = , @
"#;

const SHAPES: [&str; 4] = [
    "#[k8s($)] struct S { #[k8s($)] a: A, #[k8s($)] b: B, #[k8s($)] r#type: C }",
    "#[k8s($)] struct S<'a, T, const N: usize>(#[k8s($)] Vec<&'a T>);",
    "struct S<T: Tr>(#[k8s($)] T, #[k8s($)] Option<T::A>, #[k8s($)] Box<Self>);",
    "#[k8s($)] enum E { #[k8s($)] A, #[k8s($)] B(#[k8s($)] B), #[k8s($)] C { #[k8s($)] a: A, #[k8s($)] b: B } }",
];

fn source(shape: u8, mut bytes: std::slice::Iter<u8>) -> String {
    let pieces: Vec<&str> = PIECES.split_whitespace().collect();
    let mut parts = SHAPES[usize::from(shape) % SHAPES.len()].split('$');
    let mut source = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let mut tags = String::new();
        while let Some(piece) = bytes.next().map(|byte| pieces[usize::from(*byte) % pieces.len()]) {
            let open = tags.matches('(').count().saturating_sub(tags.matches(')').count());
            match piece {
                "$" => break,
                ")" => tags += if open > 0 { ")," } else { "" },
                _ if piece.contains('@') => {
                    let text: Vec<u8> = bytes.by_ref().copied().take_while(|byte| *byte != 0).collect();
                    source += &std::mem::take(&mut tags);
                    source += &piece.replace('@', &format!("{:?}", String::from_utf8_lossy(&text)));
                    source += &"),".repeat(open);
                }
                _ if open < 6 => tags += piece,
                _ => {}
            }
        }
        source += &tags;
        source += &")".repeat(tags.matches('(').count().saturating_sub(tags.matches(')').count()));
        source += part;
    }
    source
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((shape, rest)) = bytes.split_first() else { return };
    let source = source(*shape, rest.iter());
    if let Ok(input) = syn::parse_str(&source) {
        let output = expand::expand(&input);
        assert!(syn::parse2::<syn::File>(output.clone()).is_ok(), "{source}\n{output}");
    }
});
