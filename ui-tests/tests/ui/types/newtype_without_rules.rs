use validation_runtime::Validate;

#[derive(Validate)]
struct Wrapper(Foreign);

struct Foreign;

fn main() {}
