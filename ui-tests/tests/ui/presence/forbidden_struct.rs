use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(forbidden)]
    legacy: Legacy,
}

#[derive(Validate)]
struct Legacy {}

fn main() {}
