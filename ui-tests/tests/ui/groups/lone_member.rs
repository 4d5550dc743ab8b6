use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(zero_or_one_of_member)]
    git: Option<String>,
}

fn main() {}
