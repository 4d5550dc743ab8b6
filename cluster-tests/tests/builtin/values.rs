//! Single values, on both sides of many rules.

use fastrand::Rng;
use serde_json::{Value, json};

const NUMBERS: &[i64] = &[
    -1,
    0,
    0,
    1,
    1,
    2,
    3,
    30,
    31,
    80,
    100,
    101,
    255,
    256,
    511,
    512,
    599,
    600,
    1800,
    1801,
    3600,
    3601,
    10_001,
    30_080,
    65_535,
    65_536,
    86_401,
    100_001,
    2_147_483_647,
    2_147_483_648,
    4_294_967_297,
];

const WORDS: &str = "||a|web|Web|a_b|_a.b|a.b|a.b.|-a|a-|1a|80|a b| a|é|.|..|..a|a/b|/a|/a/|//a|../a|a/../b|/a/./b|a%b|\
    a:b|a=b|*|*.a.b|a.*|example.com/a|Example.com/A|a/b/c|None|v1|apps/v1|0%|50%|100%|101%|10.0.0.9|010.0.0.9|\
    10.0.0.0/8|10.1.0.1/16|10.0.0.0/33|127.0.0.1|::1|2001:db8::1|2001:db8::/32|::ffff:10.0.0.9|a\\b|0,2-3|3-1|\
    * * * * *|@hourly|TZ=UTC * * * * *|UTC|Local|localhost/a|unconfined|orphan|foregroundDeletion|CAP_SYS_ADMIN|\
    net.core.somaxconn|kernel/shmmax|metadata.labels|metadata.labels['a']|metadata.annotations['A b']|spec.host|\
    status.phase|limits.cpu|requests.hugepages-2Mi|{}|Always|Never";

const KEYS: &str = "cpu|memory|storage|ephemeral-storage|hugepages-2Mi|hugepages-x|example.com/gpu|kubernetes.io/a|\
    requests.example.com/a|pods|app|job-name|controller-uid|tls.key|password|kubernetes.io/ingress.class|\
    controller.kubernetes.io/pod-deletion-cost|container.apparmor.security.beta.kubernetes.io/web|\
    seccomp.security.alpha.kubernetes.io/pod|service.beta.kubernetes.io/load-balancer-source-ranges";

const QUANTITIES: &str =
    "0|1|-1|2|1m|100m|1500m|0.0001|1k|1000|1024|2Mi|3Mi|1Gi|1024Mi|100Gi|1e3|1GB|lots";

fn pick(choices: &str, random: &mut Rng) -> String {
    random.choice(Vec::from_iter(choices.split('|'))).unwrap().into()
}

fn word(random: &mut Rng) -> String {
    match random.u8(..10) {
        0 => "a".repeat(random.choice([15, 16, 52, 53, 63, 64, 253, 254]).unwrap()),
        _ => pick(WORDS, random),
    }
}

pub fn key(random: &mut Rng) -> String {
    if random.bool() { pick(KEYS, random) } else { word(random) }
}

/// A slip in typing `text`.
pub fn tweak(text: &str, random: &mut Rng) -> String {
    let sign = random.choice(['-', '_', '.', '/', ' ', '0', 'x', 'X', ':', '%']).unwrap();
    match random.u8(..6) {
        0 => text.to_uppercase(),
        1 => text.to_lowercase(),
        2 => text.chars().skip(1).collect(),
        3 => format!("{sign}{text}"),
        _ => format!("{text}{sign}"),
    }
}

pub fn scalar(schema: &Value, random: &mut Rng) -> Value {
    let number = json!(random.choice(NUMBERS));
    if let Some(choices) = schema["enum"].as_array().filter(|_| random.u8(..4) > 0) {
        return random.choice(choices).unwrap().clone();
    }
    match (schema["type"].as_str(), schema["format"].as_str()) {
        (Some("boolean"), _) => random.bool().into(),
        (Some("integer"), _) => number,
        (_, Some("int-or-string")) if random.bool() => number,
        (_, Some("int-or-string")) => pick("|http|Http|80|0%|5%|100%|101%|-5%|a--b", random).into(),
        (_, Some("byte")) => pick("|YQ==|e30=|W10=|not base64", random).into(),
        (_, Some("date-time")) => pick("2024-01-01T00:00:00Z|today", random).into(),
        (None, _) if schema["oneOf"].is_array() => pick(QUANTITIES, random).into(),
        _ => word(random).into(),
    }
}
