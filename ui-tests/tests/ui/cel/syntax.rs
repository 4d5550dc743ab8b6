use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(cel(rule = "self >"))]
    unfinished: i32,
    #[k8s(cel(rule = "self = 1"))]
    assignment: i32,
    #[k8s(cel(rule = ""))]
    empty: i32,
    #[k8s(cel(rule = "self == 'a"))]
    unclosed: String,
    #[k8s(cel(rule = "!!self"))]
    negated_twice: bool,
    #[k8s(cel(rule = "self.matches('(')"))]
    pattern: String,
}

fn main() {}
