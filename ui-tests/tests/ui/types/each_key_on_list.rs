use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(each_key(max_length = 1))]
    names: Vec<String>,
}

fn main() {}
