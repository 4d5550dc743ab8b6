use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(maximum = field(name))]
    replicas: i32,
    name: String,
}

fn main() {}
