use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(union_member(unoin = "a"))]
    a: bool,
    #[k8s(update(no_change), list_type = "sett")]
    b: Vec<String>,
}

fn main() {}
