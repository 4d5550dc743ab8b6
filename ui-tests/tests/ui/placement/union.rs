use validation_runtime::Validate;

#[derive(Validate)]
union Bits {
    int: u32,
}

fn main() {}
