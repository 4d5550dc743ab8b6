use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(mode_discriminator)]
    kind: String,
}

fn main() {}
