use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(zero_is_none)]
    bare: String,
    #[k8s(zero_is_none)]
    list: Option<Vec<i32>>,
    #[k8s(each_val(zero_is_none))]
    items: Vec<Option<i32>>,
}

fn main() {}
