//! Random tags that suit a type. A function gives `None` where its choice does not suit.

use crate::leaves::{INTEGER, TEXT, TIER};
use crate::types::{At, Field, Identity, Shape, Type, Writer};

/// Two of these on one value may contradict each other, which does not compile.
const ON_PRESENCE: [&str; 5] = ["required", "optional", "forbidden", "min_items", "min_properties"];

impl Writer {
    pub fn field_tags(&mut self, ty: &Type, at: At) -> Vec<String> {
        let mut tags = Vec::<String>::new();
        for _ in 0..self.rng.u8(1..3) {
            let tag = match self.rng.u8(..24) {
                0 => Some("sensitive".into()),
                1 => self.one_in(3).then(|| "custom = unlucky".into()),
                2..5 => ty.can_be_unset().then(|| "required".into()),
                5..7 if ty.can_be_unset() && !ty.is_collection() => {
                    self.rule(ty, at).map(|rule| format!("optional, {rule}"))
                }
                _ => self.rule(ty, at).map(|rule| self.wrapped(rule)),
            };
            let on_presence = |tag: &String| ON_PRESENCE.iter().any(|word| tag.contains(word));
            let clashes = |tag: &String| {
                tags.iter().any(|it| it == tag || (on_presence(it) && on_presence(tag)))
            };
            tags.extend(tag.filter(|tag| !clashes(tag)));
        }
        tags
    }

    fn wrapped(&mut self, tag: String) -> String {
        match self.rng.u8(..36) {
            0..3 => format!(r#"message("is not 100% right", {tag})"#),
            3 => format!("warn({tag})"),
            4 => format!("beta({tag})"),
            5 => format!(r#"if_disabled("Gate", {tag})"#),
            6 if !is_transition(&tag) => format!("tightened({tag})"),
            7 if !is_transition(&tag) => format!(r#"relaxed("Gate", from({tag}), to())"#),
            _ => tag,
        }
    }

    /// A rule on the value alone.
    pub fn rule(&mut self, ty: &Type, at: At) -> Option<String> {
        if at.is_paired && self.one_in(5) {
            return self.transition(ty);
        }
        match &ty.shape {
            Shape::Leaf(leaf) if !leaf.cel.is_empty() && self.one_in(6) => {
                Some(self.cel(&leaf.cel.replace('$', "self"), ""))
            }
            Shape::Leaf(leaf) => self.rng.choice(leaf.rules).map(|it| it.to_string()),
            Shape::List(item, identity) => self.on_list(item, *identity, at),
            Shape::Map(value) => Some(match self.rng.u8(..6) {
                0 => "min_properties = 1".into(),
                1 => format!("each_key({})", self.pick(TEXT.rules)),
                2 => r#"entry("ab", required)"#.into(),
                3 => format!(r#"entry("ab", {})"#, self.rule(value, at)?),
                4 => self.cel("self.all(k, k != 'b')", ""),
                _ => format!("each_val({})", self.rule(value, at)?),
            }),
            Shape::Struct(fields) => {
                let field = self.field_where(fields, |_| true)?;
                Some(format!("subfield({}, {})", field.name, self.rule(&field.ty, at)?))
            }
            Shape::Closed => None,
        }
    }

    fn transition(&mut self, ty: &Type) -> Option<String> {
        let mut tags = vec!["immutable", r#"cel(rule = "self == oldSelf")"#];
        if ty.can_be_unset() {
            tags.extend(["update(no_set)", "update(no_unset)"]);
        }
        match ty.shape {
            Shape::Leaf(leaf) if leaf.relations.contains(&"minimum") => {
                tags.extend(["monotonic"; 3])
            }
            Shape::Map(_) => tags.extend(["update(no_add_item)", "update(no_remove_item)"]),
            Shape::List(_, Identity::Key | Identity::Whole) => tags.extend([
                "update(no_add_item)",
                "update(no_remove_item)",
                r#"cel(rule = "oldSelf.all(x, x in self)")"#,
                r#"cel(rule = "size(oldSelf + self) <= size(oldSelf) + 1")"#,
            ]),
            Shape::List(..) => {}
            _ => tags.push("update(no_modify)"),
        }
        Some(self.pick(&tags).to_string())
    }

    fn on_list(&mut self, item: &Type, identity: Identity, at: At) -> Option<String> {
        let (fields, mut inside) = (item.fields(), at);
        inside.is_paired &= identity == Identity::Key;
        Some(match self.rng.u8(..if fields.is_empty() { 4 } else { 12 }) {
            0 => (*self.pick(&["min_items = 1", "optional, min_items = 2"])).into(),
            1 if item.is(&TEXT) => "unique_by(caseless)".into(),
            2 if let Some(leaf) =
                item.leaf().filter(|it| !it.cel.is_empty() && !item.is_optional) =>
            {
                self.cel(&format!("self.all(x, {})", leaf.cel.replace('$', "x")), "")
            }
            1..4 => format!("each_val({})", self.rule(item, inside)?),
            4 if identity == Identity::Key => {
                let key = format!("key({} = {})", fields[0].name, fields[0].ty.leaf()?.literals[0]);
                let rule =
                    if self.one_in(3) { "required".into() } else { self.rule(item, inside)? };
                format!("item({key}, {rule})")
            }
            4..8 => self.across_items(fields)?,
            _ => {
                let condition = self.condition(fields)?;
                let rule = match self.rng.u8(..8) {
                    0..3 => {
                        (*self.pick(&["max_items = 1", "min_items = 1", "required", "forbidden"]))
                            .into()
                    }
                    3..5 => self.across_items(fields)?,
                    5 => {
                        let other = self.condition(fields).filter(|it| *it != condition)?;
                        format!("zero_or_one_of_member), matching({other}, zero_or_one_of_member")
                    }
                    _ => format!("each_val({})", self.rule(item, inside)?),
                };
                format!("matching({condition}, {rule})")
            }
        })
    }

    fn across_items(&mut self, fields: &[Field]) -> Option<String> {
        let Field { name, ty, .. } =
            self.field_where(fields, |it| it.leaf().is_some() || it.is_collection())?;
        let other = &self.field_where(fields, |it| it.leaf().is_some())?.name;
        Some(match ty.leaf() {
            None if matches!(ty.shape, Shape::List(..)) => format!("total({name}, maximum = 3)"),
            None => return None,
            Some(leaf) if !leaf.total.is_empty() && !self.one_in(3) => {
                format!("total({name}, {})", leaf.total)
            }
            Some(_) if ty.is(&TEXT) && self.rng.bool() => format!("unique_by(caseless({name}))"),
            Some(_) if name != other => format!("unique_by({name}, {other})"),
            Some(_) => format!("unique_by({name})"),
        })
    }

    fn condition(&mut self, fields: &[Field]) -> Option<String> {
        let Field { name, ty, .. } = self.field_where(fields, |_| true)?;
        let literal = |ty: &Type| ty.leaf()?.literals.first();
        Some(match (self.rng.u8(..16), &ty.shape) {
            (0, _) => format!("not({})", self.condition(fields)?),
            (1, _) => format!("all({}, {})", self.condition(fields)?, self.condition(fields)?),
            (2, _) => format!("any({}, {})", self.condition(fields)?, self.condition(fields)?),
            (4.., Shape::List(item, _)) if let Some(value) = literal(item) => {
                format!("contains({name}, {value})")
            }
            (4.., Shape::List(item, _)) => {
                format!("some({name}, {})", self.condition(item.fields())?)
            }
            (4.., _) if let Some(value) = literal(ty) => format!("is({name}, {value})"),
            _ => ty.can_be_unset().then(|| format!("set({name})"))?,
        })
    }

    fn cel(&mut self, rule: &str, more: &str) -> String {
        let options = [
            "",
            r#", message = "is wrong""#,
            r#", message_expression = "'is ' + 'wrong'""#,
            ", reason = Forbidden",
            ", reason = Duplicate",
        ];
        format!("cel(rule = {rule:?}{}{more})", self.pick(&options))
    }

    fn field_where<'f>(
        &mut self,
        fields: &'f [Field],
        suits: impl Fn(&Type) -> bool,
    ) -> Option<&'f Field> {
        self.rng
            .choice(Vec::from_iter(fields.iter().filter(|it| !it.is_flattened && suits(&it.ty))))
    }

    /// Adds rules over several fields to those fields, and gives the ones for their struct.
    pub fn relate(&mut self, fields: &mut [Field], at: At) -> Vec<String> {
        let mut on_struct = Vec::new();
        for round in 0..fields.len() {
            for (name, tag) in self.relation(fields, round, at).unwrap_or_default() {
                let field = fields.iter_mut().find(|it| it.name == name);
                field.map_or(&mut on_struct, |it| &mut it.tags).push(tag);
            }
        }
        on_struct
    }

    /// Tags, each with the name of its field.
    fn relation(
        &mut self,
        fields: &[Field],
        round: usize,
        at: At,
    ) -> Option<Vec<(String, String)>> {
        let own = self.field_where(fields, |_| true)?;
        let others = Vec::from_iter(fields.iter().filter(|it| it.name != own.name).cloned());
        let on = |field: &Field, tag: String| (field.name.clone(), tag);
        let is_free = |it: &Field| {
            it.ty.can_be_unset() && !it.tags.iter().any(|tag| tag.contains("required"))
        };
        let free =
            self.field_where(&others, Type::can_be_unset).filter(|it| is_free(it) && is_free(own));
        let group = format!(r#""g{round}""#);
        let tag = match self.rng.u8(..14) {
            0..3 => {
                let leaf = own.ty.leaf()?;
                let other = self.field_where(&others, |it| it.is(leaf))?;
                let or = if own.ty.is(&INTEGER) && other.ty.is_optional && self.rng.bool() {
                    ", or = 4"
                } else {
                    ""
                };
                format!("{} = field({}{or})", self.rng.choice(leaf.relations)?, other.name)
            }
            3..5 if own.ty.is(&TEXT) => {
                let holder = self.field_where(&others, |it| match &it.shape {
                    Shape::List(item, Identity::Whole) => item.is(&TEXT),
                    Shape::List(item, Identity::Key) => item.fields()[0].ty.is(&TEXT),
                    shape => matches!(shape, Shape::Map(_)),
                })?;
                format!("{} = field({})", self.pick(&["key_of", "not_key_of"]), holder.name)
            }
            3..7 => {
                let rule = match self.rng.u8(..4) {
                    0 if is_free(own) => (*self.pick(&["required", "forbidden"])).into(),
                    _ => self.rule(&own.ty, at)?,
                };
                format!("when({}, {rule})", self.condition(&others)?)
            }
            7 => format!(
                "{}({})",
                self.pick(&["dependent_required", "dependent_forbidden"]),
                free?.name
            ),
            8 => {
                let tag =
                    self.pick(&["union_member", "zero_or_one_of_member", "at_least_one_of_member"]);
                return Some(
                    [own, free?].map(|it| on(it, format!("{tag}(union = {group})"))).into(),
                );
            }
            9 => {
                let member =
                    |name| format!(r#"union_member(union = {group}, member_name = "{name}")"#);
                let discriminator = self.field_where(&others, |it| it.is(&TIER))?;
                return Some(vec![
                    on(discriminator, format!("union_discriminator(union = {group})")),
                    on(own, member("Hot")),
                    on(free.filter(|it| it.name != discriminator.name)?, member("Warm")),
                ]);
            }
            10 if is_free(own) => {
                let mode = self.field_where(&others, |it| it.is(&TIER) || it.is(&TEXT))?;
                let name = if mode.ty.is(&TIER) { "Hot" } else { "ab" };
                let rule = self.rule(&own.ty, at).unwrap_or("required".into());
                return Some(vec![
                    on(mode, format!("mode_discriminator(modality = {group})")),
                    on(own, format!(r#"if_mode("{name}", modality = {group}, {rule})"#)),
                ]);
            }
            _ => return Some(vec![(String::new(), self.cel_on_struct(own, &others, at)?)]),
        };
        Some(vec![on(own, self.wrapped(tag))])
    }

    fn cel_on_struct(&mut self, own: &Field, others: &[Field], at: At) -> Option<String> {
        let read = |field: &Field| format!("self.{}", field.wire.replace('-', "__dash__"));
        let (value, other) = (read(own), read(self.field_where(others, |_| true)?));
        let test = own.ty.leaf().filter(|it| !it.cel.is_empty())?.cel.replace('$', &value);
        let path = format!(", field_path = {}", own.name);
        Some(match self.rng.u8(..4) {
            0 if at.is_paired => {
                let stored = value.replace("self", "oldSelf.value()");
                let rule =
                    format!("!has({value}) || {test} || (oldSelf.hasValue() && has({stored}))");
                self.cel(&rule, ", optional_old_self")
            }
            1 => self.cel(&format!("!has({value}) || !has({other}) || ({test})"), &path),
            2 if own.ty.is(&INTEGER) => format!(
                r#"cel(rule = "{}.orValue(0) != 3", message_expression = "'is %d'.format([{value}])")"#,
                value.replace('.', ".?")
            ),
            _ => self.cel(&format!("has({value}) ? {test} : !has({other})"), ""),
        })
    }
}

fn is_transition(tag: &str) -> bool {
    ["immutable", "update", "monotonic", "oldSelf"].iter().any(|word| tag.contains(word))
}
