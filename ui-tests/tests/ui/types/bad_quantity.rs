use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(format = "k8s-quantity", maximum = "1GB")]
    size: String,
}

fn main() {}
