//! `check` against a real API server and the real kubectl, on mutated manifests. Run under
//! `scripts/apiserver.sh`. `SEED` picks other mutations.

use std::collections::HashMap;
use std::process::Command;
use std::time::Duration;

use axum::http;
use fastrand::Rng;
use serde_json::{Value as Json, json};
use validation_runtime::Operation;

use super::api::{samples, scheme};
use super::{Format, printed};
use crate::export::Exporter;
use crate::manifest::Documents;
use crate::webhook::{Endpoint, Server, Webhook, configuration};

const CRDS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const WEBHOOKS: &str = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations";
const STORED: usize = 100;
const TRIALS: usize = 1000;

const KEYS: &str = "name namespace generateName generation token user password until image net host \
    zones class weight a a/b/c";
const VALUES: &str = r#"[null, null, null, true, 0, 1, 2, 9, -1, 49, 64, 65, 101, 256, 0.5, 0.25, 5000000000,
    9223372036854775808, "", "a", "A_b", "abcdefghijkl", "ééééé", "500", "Cold", "Warm", "GET", "1d",
    "3 days", "49h", "1y", "192.000.2.1", "192.0.2.1/24", "::1", "https://example.com/a",
    "2024-01-01t00:00:00z", "2024-01-01", "123E4567E89B12D3A456426614174000", "foregroundDeletion",
    "apps/", "a/b/c", "Event", "kube-public", [], {}, ["a"], [null], {"a": 1}, {"name": "c"}]"#;

fn random() -> Rng {
    Rng::with_seed(std::env::var("SEED").map_or(1, |it| it.parse().unwrap()))
}

/// Changes, removes, adds or repeats one value.
fn mutate(value: &mut Json, random: &mut Rng) {
    let any = |random: &mut Rng| random.choice(serde_json::from_str::<Vec<Json>>(VALUES).unwrap());
    match (value, random.u8(..10)) {
        (Json::Object(fields), 0) => {
            let key = random.choice(Vec::from_iter(KEYS.split(' '))).unwrap();
            fields.insert(key.into(), any(random).unwrap());
        }
        (Json::Object(fields), turn @ 1..9) if !fields.is_empty() => {
            let key = random.choice(fields.keys()).unwrap().clone();
            if turn == 1 { drop(fields.remove(&key)) } else { mutate(&mut fields[&key], random) }
        }
        (Json::Array(items), turn @ ..9) if !items.is_empty() => {
            let index = random.usize(..items.len());
            match turn {
                0 => items.push(items[index].clone()),
                1 => items.rotate_left(1),
                2 => drop(items.remove(index)),
                _ => mutate(&mut items[index], random),
            }
        }
        (value, _) => {
            // Most slips keep the type.
            let is_alike = |it: &Json| std::mem::discriminant(it) == std::mem::discriminant(value);
            let mut tries = Vec::from_iter((0..random.usize(1..6)).filter_map(|_| any(random)));
            *value = tries.swap_remove(tries.iter().position(is_alike).unwrap_or(0));
        }
    }
}

fn mutant(object: &Json, random: &mut Rng) -> Json {
    let mut object = object.clone();
    for _ in 0..random.usize(1..3) {
        let part = random.choice(["metadata", "spec", "spec", "spec", "spec", "status"]).unwrap();
        object.get_mut(part).into_iter().for_each(|it| mutate(it, random));
    }
    object
}

struct Cluster(kube::Client);

impl Cluster {
    /// What the API server answers, as `Err` if it refuses.
    async fn send(&self, method: &str, url: &str, body: &Json) -> Result<Json, Json> {
        let media = if method == "PATCH" { "apply-patch+yaml" } else { "json" };
        let request = http::Request::builder().method(method).uri(url);
        let request = request.header("content-type", format!("application/{media}"));
        let request = request.body(body.to_string().into_bytes().into()).unwrap();
        let (head, body) = self.0.send(request).await.unwrap().into_parts();
        let body = serde_json::from_slice(&body.collect_bytes().await.unwrap()).unwrap_or_default();
        if head.status.is_success() { Ok(body) } else { Err(body) }
    }

    async fn apply(&self, collection: &str, object: Json) {
        let name = object["metadata"]["name"].as_str().unwrap();
        let url = format!("{collection}/{name}?fieldManager=check&force=true");
        self.send("PATCH", &url, &object).await.unwrap();
    }

    async fn try_create(&self, object: &Json) -> Result<Json, Json> {
        self.send("POST", &(url(object) + "?dryRun=All&fieldValidation=Strict"), object).await
    }

    /// The API server takes up new rules in the background.
    async fn await_verdict(&self, object: &Json, is_valid: bool) {
        for _ in 0..600 {
            if self.try_create(object).await.is_ok() == is_valid {
                return;
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        panic!("{:?}", self.try_create(object).await);
    }

    /// Stores mutants under schemas that take anything, and gives their addresses.
    async fn store(&self, random: &mut Rng) -> Vec<String> {
        let mut stored = Vec::new();
        for (crd, sample) in scheme().crds().iter().map(|it| json!(it)).zip(samples()) {
            let mut crd = crd;
            crd["spec"]["versions"][0] = json!({"name": "v1", "served": true, "storage": true, "schema":
                {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}});
            self.apply(CRDS, crd).await;
            self.await_verdict(&sample, true).await;
            for number in 0..STORED {
                let mut object = mutant(&sample, random);
                object["metadata"] = sample["metadata"].clone();
                object["metadata"]["name"] = format!("stored-{number}").into();
                self.send("POST", &url(&sample), &object).await.unwrap();
                stored.push(format!("{}/stored-{number}", url(&sample)));
            }
        }
        stored
    }

    /// Installs the exported CRDs and the webhook.
    async fn enforce(&self) {
        for exporter in Exporter::all(&scheme(), &Operation::new()) {
            self.apply(CRDS, json!(exporter.crd().unwrap().manifest)).await;
        }
        let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let (certificate, key) = (folder.path().join("tls.crt"), folder.path().join("tls.key"));
        std::fs::write(&certificate, identity.cert.pem()).unwrap();
        std::fs::write(&key, identity.signing_key.serialize_pem()).unwrap();
        let server = Server::bind(([127, 0, 0, 1], 0).into(), certificate, key).await.unwrap();
        let endpoint = Endpoint::Url(format!("https://{}", server.address()));
        let ca_bundle = Some(identity.cert.pem().into());
        self.apply(WEBHOOKS, json!(configuration(&scheme(), "check", endpoint, ca_bundle))).await;
        tokio::spawn(async move {
            let _certificates = folder;
            server.run(Webhook::new(scheme()), std::future::pending()).await
        });
        // Only the CRDs refuse the first of each, and only the webhook the last.
        let probes =
            [(0, "/spec/replicas"), (1, "/spec/backends/0/weight"), (1, "/spec/window/to")];
        for (sample, pointer) in probes {
            let mut probe = samples()[sample].clone();
            *probe.pointer_mut(pointer).unwrap() = 101.into();
            self.await_verdict(&probe, false).await;
        }
    }
}

fn url(object: &Json) -> String {
    let is_known = |it: &&str| it.starts_with("kube-");
    let namespace = object["metadata"]["namespace"].as_str().filter(is_known).unwrap_or("default");
    match object["kind"].as_str() {
        Some("Broker") => format!("/apis/check.example.com/v1/namespaces/{namespace}/brokers"),
        _ => "/apis/check.example.com/v1/routes".into(),
    }
}

#[tokio::test]
#[ignore = "needs an API server"]
async fn check_gives_the_verdict_of_the_cluster() {
    let (cluster, random) = (Cluster(kube::Client::try_default().await.unwrap()), &mut random());
    let stored = cluster.store(random).await;
    cluster.enforce().await;
    let (scheme, mut verdicts, mut differences) = (scheme(), HashMap::new(), Vec::new());
    for _ in 0..TRIALS {
        let old = cluster.send("GET", random.choice(&stored).unwrap(), &Json::Null).await.unwrap();
        let request = random.choice(["create", "create", "/", "/", "/status"]).unwrap();
        let request = if old["kind"] == "Route" && request == "/status" { "/" } else { request };
        let (new, theirs) = if request == "create" {
            let mut new = mutant(&random.choice(samples()).unwrap(), random);
            // Whether a namespace exists is not for `check` to know.
            if new["metadata"]["namespace"].as_str().is_some_and(|it| !it.starts_with("kube-")) {
                new["metadata"]["namespace"] = "".into();
            }
            let answer = cluster.try_create(&new).await;
            (new, answer)
        } else {
            let mut new = old.clone();
            new["metadata"] = samples()[0]["metadata"].clone();
            new = mutant(&new, random);
            let Some(metadata) = new["metadata"].as_object_mut() else { continue };
            for field in ["name", "namespace", "generation", "resourceVersion"] {
                metadata.insert(field.into(), old["metadata"][field].clone());
            }
            let (name, suffix) =
                (old["metadata"]["name"].as_str().unwrap(), request.trim_end_matches('/'));
            let url = format!("{}/{name}{suffix}?dryRun=All&fieldValidation=Strict", url(&old));
            let answer = cluster.send("PUT", &url, &new).await;
            (new, answer)
        };
        let old = Some(old.to_string()).filter(|_| request != "create");
        let operation = Operation::new().subresource(if old.is_some() { request } else { "/" });
        let ours = printed(&scheme, operation, old.as_deref(), &new.to_string(), Format::Github);
        *verdicts.entry((request, theirs.is_ok())).or_insert(0) += 1;
        // The API server does not ratchet a rule that it cannot run on a stored value of another type.
        let is_mistyped = |it: &Json| it["message"].to_string().contains("invalid data, expected");
        let is_excused = old.is_some() && theirs.as_ref().is_err_and(is_mistyped);
        if ours.contains(" 0 invalid") != theirs.is_ok() && !is_excused {
            let theirs = theirs.err().map(|it| it["message"].clone());
            differences
                .push(format!("{request} {new}\nstored: {old:?}\n{ours}cluster: {theirs:?}\n"));
        }
    }
    println!("{verdicts:?}");
    assert!(differences.is_empty(), "{} differ:\n{}", differences.len(), differences.join("\n"));
    assert!(verdicts.len() == 6 && verdicts.values().all(|count| *count > 20), "{verdicts:?}");
}

const YAML: &str = "plain: a b\nlist:\n- one\n- key: 1\n  other: 'x y'\n-   \"q\"\nflow: [a, {b: c, d: [e]}, \"f\"]\n\
    # note\nblock: |\n  text\n  more\nbase: &base\n  k: v\ncopy: *base\nlong: a\n  b\nlines: [\n  a,\n  b\n  ]\n";
const JSON: &str = r#""data": {"a": "b c", "list": [1, "x", {"k": "v"}]}}"#;
const SLIPS: [&str; 30] = [
    "\t",
    "\t",
    "\n\t\n",
    "\n  \t\n",
    " ",
    "\n",
    "\r\n",
    "?",
    ":",
    ": ",
    "-",
    "- ",
    ",",
    " #",
    "\\/",
    "\\\\/",
    "\\n",
    "\\ud83d\\ude00",
    "\u{92}",
    "\u{7f}",
    "\u{a0}",
    "é",
    ".",
    "%",
    "@",
    "*",
    "=",
    "http://a.test/x?y=1",
    "\u{2028}",
    "\u{feff}",
];

#[test]
#[ignore = "needs kubectl"]
fn files_are_read_as_kubectl_reads_them() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), random());
    let text = |number| {
        let head = json!({"apiVersion": "example.com/v1", "kind": "Text", "metadata": {"name": format!("t{number}")}});
        let (head, mut body) = match number % 5 {
            0 => (head.to_string().replace("}}", "}, "), JSON.to_owned()),
            _ => (serde_saphyr::to_string(&head).unwrap(), YAML.to_owned()),
        };
        body.insert_str(random.usize(..body.len()), random.choice(SLIPS).unwrap());
        std::fs::write(folder.path().join(format!("t{number}.yaml")), head.clone() + &body)
            .unwrap();
        head + &body
    };
    let texts = Vec::from_iter((0..3000).map(text));
    let mut kubectl = Command::new("kubectl");
    kubectl.args(["label", "--local", "a=b", "-o", "json", "-f"]).arg(folder.path());
    let output = kubectl.output().unwrap().stdout;
    let comparable = |mut it: Json| (it["metadata"].take()["name"].clone(), it);
    let objects = serde_json::Deserializer::from_slice(&output).into_iter();
    let theirs: HashMap<_, _> = objects.map(|it| comparable(it.unwrap())).collect();
    assert!((1000..2500).contains(&theirs.len()), "kubectl read {}", theirs.len());

    let differs = |(number, text): (usize, &String)| {
        let document = Documents::new(text.as_bytes()).next().unwrap().unwrap();
        let ours = document.parse().map(|it| comparable(it.to_json()).1).map_err(|it| it.message);
        let theirs = theirs.get(&json!(format!("t{number}")));
        // The manual lists these as the ways in which `check` is stricter.
        let is_odd = ["\n|", "[\n\t", "?", ":,", ":]", ":}"].iter().any(|it| text.contains(it));
        let is_stricter = is_odd && ours.is_err() && !text.contains("a.test");
        let breaks_line = text.contains('\u{2028}') && theirs.is_some();
        (ours.as_ref().ok() != theirs && !is_stricter && !breaks_line)
            .then(|| format!("{text:?}\n  ours: {ours:?}\n  kubectl: {theirs:?}"))
    };
    let differences = Vec::from_iter(texts.iter().enumerate().filter_map(differs));
    assert!(differences.is_empty(), "{} differ:\n{}", differences.len(), differences.join("\n"));
}
