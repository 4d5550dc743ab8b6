use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(max_lenght = 3)]
    name: String,
}

fn main() {}
