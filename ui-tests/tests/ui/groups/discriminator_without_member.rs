use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(union_discriminator)]
    kind: String,
}

fn main() {}
