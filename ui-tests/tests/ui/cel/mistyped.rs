use validation_runtime::Validate;

#[derive(Validate)]
#[k8s(cel(rule = "self.port != '0'"))]
struct Compared {
    port: i32,
}

#[derive(Validate)]
struct NoBool(#[k8s(cel(rule = "size(self)"))] String);

#[derive(Validate)]
struct NoText(#[k8s(cel(rule = "self > 0", message_expression = "self + 1"))] i32);

#[derive(Validate)]
#[k8s(cel(rule = "self.port > 0", field_path = prot))]
struct NoSuchField {
    port: i32,
}

#[derive(Validate)]
struct NoSuchReason(#[k8s(cel(rule = "self > 0", reason = TooLong))] i32);

#[derive(Validate)]
struct NoOldSelf(#[k8s(cel(rule = "self > 0", optional_old_self))] i32);

fn main() {}
