use validation_runtime::Validate;

#[derive(PartialEq)]
struct Foreign;

#[derive(Validate)]
struct Spec {
    #[k8s(opaque, cel(rule = "self != null"))]
    foreign: Foreign,
}

fn main() {}
