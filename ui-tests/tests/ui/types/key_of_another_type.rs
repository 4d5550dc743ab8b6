use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(key_of = field(ports))]
    main: String,
    ports: std::collections::BTreeSet<u16>,
}

fn main() {}
