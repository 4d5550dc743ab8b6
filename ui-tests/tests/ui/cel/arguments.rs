use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(cel = "self > 0")]
    no_brackets: i32,
    #[k8s(cel("self > 0"))]
    unnamed: i32,
    #[k8s(cel(rule = "self > 0", mesage = "must be positive"))]
    misspelt: i32,
    #[k8s(cel(rule = "self > 0", message = "must be\npositive"))]
    two_lines: i32,
}

fn main() {}
