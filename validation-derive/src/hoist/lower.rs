//! Turns lists of tags into blocks of tasks.

use std::cmp::Ordering;

use validation_language::tags::Takes;

use super::merge::merge;
use super::plan::{
    Access, Action, Block, Expectation, Guard, Plan, Probe, Refinement, Setting, Task,
};
use super::relations;
use crate::check::compare;
use crate::model::{
    Argument, Body, Condition, Constant, Field, Kind, ListType, Literal, Reach, Style, Tag,
    Wrapper, any, beside,
};

/// The block of a struct or variant: its own tags, then each field's.
pub fn body(body: &Body) -> Block<'_> {
    let own_list = |field, tags| {
        let mut block = Subject::new(body, tags, false).block(tags);
        // The field's view already says this.
        block.refinements.clear();
        block.tasks.push(Task::new(None, Action::Descend(field)));
        block
    };
    if body.style == Style::Newtype {
        return own_list(&body.fields[0], &body.tags);
    }
    let mut block = Subject::new(body, &body.tags, true).tasks(&body.tags);
    let into =
        |field| Task::new(None, Action::Into(Access::Field(field), own_list(field, &field.tags)));
    block.tasks.extend(body.fields.iter().map(into));
    relations::gather(&mut block);
    block
}

/// What `tags` say their value is. A map list may take its keys from the `outer` tags.
pub fn refinements<'a>(tags: &'a [Tag], outer: &[&'a Tag]) -> Vec<Refinement<'a>> {
    let mut keys: Vec<_> =
        tags.iter().chain(outer.iter().copied()).filter_map(Tag::list_map_key).collect();
    keys.sort_by_key(|key| key.id());
    keys.dedup();
    let unique = tags.iter().find(|tag| matches!(tag.kind, Kind::Unique(_)));
    let ordered = unique.is_some();
    let identity =
        unique.into_iter().chain(tags).find_map(Tag::list_type).map(|list_type| match list_type {
            ListType::Atomic => Refinement::Atomic,
            ListType::Set => Refinement::Set { ordered },
            ListType::Map => Refinement::Map { keys, ordered },
        });
    tags.iter().find_map(Tag::unit).map(Refinement::Reading).into_iter().chain(identity).collect()
}

/// A tagged value, and the wrappers and lists that lowering has entered on it.
#[derive(Clone)]
struct Subject<'a> {
    holder: &'a Body,
    is_holder: bool,
    setting: Setting,
    outer: Vec<&'a Tag>,
    guards: Vec<Guard<'a>>,
    refinements: Vec<Refinement<'a>>,
}

impl<'a> Subject<'a> {
    fn new(holder: &'a Body, tags: &'a [Tag], is_holder: bool) -> Self {
        let conditional_identity = tags.iter().any(|tag| {
            tag.is_wrapper() && beside(&tag.tags).iter().any(|it| it.list_type().is_some())
        });
        let identity_is_known = !conditional_identity && !tags.iter().any(Tag::is_refused);
        let setting = Setting { identity_is_known, ..Setting::default() };
        Self {
            holder,
            is_holder,
            setting,
            outer: Vec::new(),
            guards: Vec::new(),
            refinements: Vec::new(),
        }
    }

    fn block(self, tags: &'a [Tag]) -> Block<'a> {
        let mut block = self.tasks(tags);
        relations::gather(&mut block);
        block
    }

    fn tasks(mut self, tags: &'a [Tag]) -> Block<'a> {
        let all = beside(tags);
        let excused = all.iter().any(|tag| tag.is_refused());
        self.setting.excludes_zero |= excused || all.iter().any(|tag| excludes_zero(tag));
        self.setting.has_presence_tag |= excused || all.iter().any(|tag| tag.skips_unset());
        let mut block = Block { refinements: refinements(tags, &self.outer), ..Block::default() };
        self.lower(tags, &mut block);
        merge(&mut block);
        block
    }

    fn lower(&self, tags: &'a [Tag], block: &mut Block<'a>) {
        let mut within = self.clone();
        within.outer.extend(tags);
        for tag in tags {
            match &tag.kind {
                Kind::Wrapper(Wrapper::Tightened) => {
                    block.probes.push(Probe { id: tag.index, option: None, plan: Plan::default() });
                    within.wrapped(Guard::Tightened { probe: tag.index }, &tag.tags, block);
                }
                Kind::Wrapper(wrapper) => within.wrapped(Guard::Plain(wrapper), &tag.tags, block),
                Kind::Relaxed(option) => {
                    block.probes.push(Probe {
                        id: tag.index,
                        option: Some(option),
                        plan: Plan::default(),
                    });
                    for side in &tag.tags {
                        let loose = side.kind == Kind::Wrapper(Wrapper::To);
                        within.wrapped(
                            Guard::Relaxed { probe: tag.index, option, loose },
                            &side.tags,
                            block,
                        );
                    }
                }
                Kind::IfMode { modality, mode } => {
                    let Some((discriminator, guards)) = discriminator(self.holder, modality) else {
                        continue;
                    };
                    within.guards.splice(..0, guards.iter().cloned());
                    let is_mode =
                        Condition::Is(vec![discriminator.name.clone()], vec![mode.clone()]);
                    block.tasks.push(within.task(tag, within.when(is_mode, tag)));
                    list_mode(block, tag, discriminator, (mode, within.guards.clone()));
                    within.guards.drain(..guards.len());
                }
                _ => block.tasks.extend(
                    within.actions(tag, tags).into_iter().map(|action| within.task(tag, action)),
                ),
            }
        }
    }

    fn wrapped(&self, guard: Guard<'a>, tags: &'a [Tag], block: &mut Block<'a>) {
        let mut inside = self.clone();
        inside.guards.push(guard);
        for refinement in refinements(tags, &self.outer) {
            if matches!(refinement, Refinement::Map { .. }) {
                block.forks.push((inside.guards.clone(), refinement.clone()));
            }
            inside.refinements.push(refinement);
        }
        inside.lower(tags, block);
    }

    fn task(&self, tag: &'a Tag, action: Action<'a>) -> Task<'a> {
        Task {
            tag: Some(tag),
            guards: self.guards.clone(),
            refinements: self.refinements.clone(),
            action,
        }
    }

    fn when(&self, condition: Condition, tag: &'a Tag) -> Action<'a> {
        let inside = Self { guards: Vec::new(), refinements: Vec::new(), ..self.clone() };
        Action::When(condition, inside.tasks(&tag.tags))
    }

    fn actions(&self, tag: &'a Tag, siblings: &'a [Tag]) -> Vec<Action<'a>> {
        let unchecked = siblings.iter().any(|sibling| sibling.kind == Kind::CustomUnique);
        vec![match &tag.kind {
            Kind::Rule(..)
            | Kind::EnumExclude
            | Kind::KeyOf { .. }
            | Kind::UniqueBy(_)
            | Kind::Custom { .. } => Action::Rule(self.setting),
            #[cfg(feature = "cel")]
            Kind::Cel(_) => Action::Rule(self.setting),
            Kind::ListType(ListType::Atomic) => Action::Expect(Expectation::List),
            Kind::ListType(_) | Kind::Unique(_) if unchecked => Action::Expect(Expectation::List),
            Kind::ListType(_) | Kind::Unique(_) => Action::Unique,
            Kind::ZeroIsNone => Action::Expect(Expectation::Zero),
            Kind::ListMapKey(key) => Action::Expect(Expectation::Key(key)),
            Kind::When(condition) => self.when(condition.clone(), tag),
            Kind::Member { .. } | Kind::UnionDiscriminator { .. } | Kind::Dependent { .. } => {
                Action::Relation(None)
            }
            Kind::Reach(reach) => return self.reach(reach, tag),
            Kind::Wrapper(_)
            | Kind::Relaxed(_)
            | Kind::IfMode { .. }
            | Kind::ModeDiscriminator { .. } => return Vec::new(),
            Kind::CustomUnique
            | Kind::Opaque
            | Kind::Partial
            | Kind::With(_)
            | Kind::Sensitive
            | Kind::Refused => {
                return Vec::new();
            }
        }]
    }

    fn reach(&self, reach: &'a Reach, tag: &'a Tag) -> Vec<Action<'a>> {
        let own_field = match reach {
            Reach::Subfield(name) if self.is_holder => self.holder.field(name),
            _ => None,
        };
        let expectation = match reach {
            Reach::EachVal if any(&tag.tags, &Tag::is_transition) => Some(Expectation::Pairing),
            Reach::Item(keys) => {
                Some(Expectation::KeyedBy(keys.iter().map(|(name, _)| name).collect()))
            }
            _ => None,
        };
        let expect = expectation.filter(|_| self.setting.identity_is_known).map(Action::Expect);
        let mut inner = Subject::new(self.holder, &tag.tags, false);
        if matches!(reach, Reach::Matching(_)) {
            inner.setting.identity_is_known &= self.setting.identity_is_known;
        }
        let block = inner.block(&tag.tags);
        let stand_in = match reach {
            Reach::Subfield(name) => {
                tag.tags.iter().find_map(Tag::stand_in).map(|it| Action::With(name, it))
            }
            _ => None,
        };
        expect
            .into_iter()
            .chain(stand_in)
            .chain([Action::Into(own_field.map_or(Access::Reach(reach), Access::Field), block)])
            .collect()
    }
}

/// Adds a mode to the task that forbids the value in all other modes.
fn list_mode<'a>(
    block: &mut Block<'a>,
    tag: &'a Tag,
    field: &'a Field,
    mode: (&'a Constant, Vec<Guard<'a>>),
) {
    for task in &mut block.tasks {
        if let Action::Unlisted { discriminator, modes } = &mut task.action
            && discriminator.name == field.name
        {
            return modes.push(mode);
        }
    }
    block
        .tasks
        .push(Task::new(Some(tag), Action::Unlisted { discriminator: field, modes: vec![mode] }));
}

/// The field that holds a modality's mode, and the wrappers that switch the modality on.
fn discriminator<'a>(holder: &'a Body, modality: &str) -> Option<(&'a Field, Vec<Guard<'a>>)> {
    fn guards<'a>(tags: &'a [Tag], modality: &str) -> Option<Vec<Guard<'a>>> {
        tags.iter().find_map(|tag| match &tag.kind {
            Kind::ModeDiscriminator { modality: own } if own == modality => Some(Vec::new()),
            Kind::Wrapper(Wrapper::Tightened | Wrapper::From | Wrapper::To) | Kind::Relaxed(_) => {
                guards(&tag.tags, modality)
            }
            Kind::Wrapper(wrapper) => {
                Some([vec![Guard::Plain(wrapper)], guards(&tag.tags, modality)?].concat())
            }
            _ => None,
        })
    }
    holder.fields.iter().find_map(|field| Some((field, guards(&field.tags, modality)?)))
}

/// Whether a tag refuses 0. A constant whose value is unknown here gets the benefit of the doubt.
pub fn excludes_zero(tag: &Tag) -> bool {
    match &tag.kind {
        Kind::Rule(rule, Argument::Constant(bound)) => match rule.spec().takes {
            Takes::Operand(relation) => match compare(&Literal::Integer(0), &bound.value) {
                Some(order) => relation.holds(order) == Some(false),
                None => relation.holds(Ordering::Equal).is_some(),
            },
            _ => false,
        },
        Kind::Rule(_, Argument::Values(values)) => values
            .iter()
            .all(|it| compare(&it.value, &Literal::Integer(0)) != Some(Ordering::Equal)),
        _ => false,
    }
}
