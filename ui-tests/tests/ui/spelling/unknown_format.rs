use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(format = "k8s-shortname")]
    name: String,
}

fn main() {}
