use validation_runtime::Validate;

#[derive(Validate)]
struct Spec {
    #[k8s(dependent_required(tlsKey))]
    cert: Option<String>,
    #[serde(rename = "tlsKey")]
    key: Option<String>,
}

fn main() {}
