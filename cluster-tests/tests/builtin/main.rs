//! Compares `validation-builtin` with dry runs on a real API server, on seeded mutations.
//!
//! | Variable | Sets |
//! |---|---|
//! | `BUILTIN_SEED`, `BUILTIN_CASES` | The seed, and how many mutations are tried |
//! | `BUILTIN_OBJECTS` | A file of more objects to start from: one `{"object": …}` a line |

mod kinds;
mod mutate;
mod server;
mod tally;
mod values;

use std::env;

use fastrand::Rng;
use serde_json::{Value, json};

use kinds::Kind;
use mutate::Mutator;
use server::{Server, Verdict};
use tally::{Tally, has_image_volume};

/// Mutations of one object, before the next is taken.
const ROUND: u64 = 20;

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |it| it.parse().expect("a number"))
}

fn starting_objects() -> Vec<Value> {
    let mut objects: Vec<Value> =
        serde_saphyr::from_multiple(include_str!("objects.yaml")).unwrap();
    let more = env::var("BUILTIN_OBJECTS").map(|path| std::fs::read_to_string(path).unwrap());
    let lines = more.as_deref().unwrap_or_default().lines();
    objects.extend(lines.map(|line| line.parse::<Value>().unwrap()["object"].take()));
    objects
        .iter_mut()
        .for_each(|it| _ = it["metadata"].as_object_mut().unwrap().remove("namespace"));
    objects
}

/// However wrong the object is, it can be given a label.
fn assert_ratchets(kind: &Kind, stored: &Value) {
    if kind.can_read(stored) {
        let mut labelled = stored.clone();
        labelled["metadata"]["labels"]["touched"] = json!("yes");
        assert_eq!(kind.validate(&labelled, Some(stored)).to_string(), "", "{stored}");
    }
}

#[tokio::test]
#[ignore = "needs scripts/apiserver.sh"]
async fn the_verdicts_are_the_api_servers() {
    let seed = setting("BUILTIN_SEED", 1);
    let (server, mut random) = (Server::connect().await, Rng::with_seed(seed));
    let mut objects = starting_objects();
    let mut mutator = Mutator::new(server.schemas().await, &objects, random.fork());
    let mut tally = Tally::default();

    for object in &objects {
        let kind = Kind::of(object);
        let verdict = server.try_create(kind, object).await;
        assert!(verdict == Verdict::Accepted, "{object}: {verdict:?}");
        tally.add("as it is", object, &verdict, &kind.validate(object, None));
    }
    let starts = objects.len();
    for round in 0..setting("BUILTIN_CASES", 4000) / ROUND {
        // Mutants that were accepted lead further from where the objects started.
        let choice = if random.bool() { ..starts } else { ..objects.len() };
        let mut object = objects[random.usize(choice)].clone();
        let kind = Kind::of(&object);
        if random.u8(..3) > 0 || kind.name == "Pod" {
            for _ in 0..ROUND {
                let (new, edits) = mutator.mutate(&object);
                let verdict = server.try_create(kind, &new).await;
                let errors = kind.validate(&new, None);
                tally.add(&format!("create: {edits}"), &new, &verdict, &errors);
                assert_ratchets(kind, &new);
                if verdict == Verdict::Accepted && errors.is_empty() && !has_image_volume(&new) {
                    objects.push(new);
                }
            }
            continue;
        }
        object["metadata"]["name"] = json!(format!("stored-{round}"));
        let Some(stored) = server.store(kind, &object, random.bool()).await else { continue };
        for _ in 0..ROUND {
            let is_applied = random.u8(..3) == 0;
            let (mut new, edits) = mutator.mutate(if is_applied { &object } else { &stored });
            new["metadata"]["name"] = stored["metadata"]["name"].clone();
            let verdict = server.try_update(kind, &new, is_applied).await;
            let how = if is_applied { "apply" } else { "replace" };
            tally.add(
                &format!("{how}: {edits}"),
                &new,
                &verdict,
                &kind.validate(&new, Some(&stored)),
            );
        }
        server.delete(kind, &stored).await;
    }
    println!("seed {seed}: {tally}");
    tally.assert_agreement();
}
