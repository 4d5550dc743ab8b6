//! Lengths and ranges.

use validator::Validate as _;

#[derive(garde::Validate, validation_runtime::Validate, validator::Validate)]
struct Pool {
    #[k8s(min_length = 1, max_length = 63)]
    #[garde(length(chars, min = 1, max = 63))]
    #[validate(length(min = 1, max = 63))]
    name: String,
    #[k8s(minimum = 0, maximum = 1000)]
    #[garde(range(min = 0, max = 1000))]
    #[validate(range(min = 0, max = 1000))]
    replicas: Option<i32>,
    #[k8s(max_items = 10_000)]
    #[garde(dive, length(max = 10_000))]
    #[validate(nested)]
    backends: Vec<Backend>,
}

#[derive(garde::Validate, validation_runtime::Validate, validator::Validate)]
struct Backend {
    #[k8s(min_length = 1, max_length = 253)]
    #[garde(length(chars, min = 1, max = 253))]
    #[validate(length(min = 1, max = 253))]
    host: String,
    #[k8s(minimum = 1, maximum = 65_535)]
    #[garde(range(min = 1, max = 65_535))]
    #[validate(range(min = 1, max = 65_535))]
    port: i32,
    #[k8s(minimum = 0, maximum = 100)]
    #[garde(range(min = 0, max = 100))]
    #[validate(range(min = 0, max = 100))]
    weight: Option<i32>,
}

fn pool(items: usize) -> Pool {
    let backend = |index| Backend {
        host: format!("backend-{index}.example"),
        port: 8080,
        weight: (index % 3 > 0).then_some(50),
    };
    Pool { name: "frontend".into(), replicas: Some(3), backends: (0..items).map(backend).collect() }
}

fn check(pool: &Pool) -> bool {
    let fits =
        |text: &str, most| !text.is_empty() && (text.len() <= most || text.chars().count() <= most);
    fits(&pool.name, 63)
        && pool.replicas.is_none_or(|replicas| (0..=1000).contains(&replicas))
        && pool.backends.len() <= 10_000
        && pool.backends.iter().all(|backend| {
            fits(&backend.host, 253)
                && (1..=65_535).contains(&backend.port)
                && backend.weight.is_none_or(|weight| (0..=100).contains(&weight))
        })
}

crate::race!(create, [20, 5000], pool, valid = true, check);
