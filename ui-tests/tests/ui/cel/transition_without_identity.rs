use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(each_val(cel(rule = "self >= oldSelf")))]
    counts: Vec<i32>,
}

fn main() {}
