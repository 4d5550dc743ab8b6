use std::time::Duration;

use serde::Deserialize;
use validation_runtime::Validate;
use validation_tests::{OK, brief, create, update};

/// A newtype with these tags accepts the first values and refuses the second.
macro_rules! judges {
    ($($name:ident: $type:ty, ($($tags:tt)*), [$($good:expr),*], [$($bad:expr),*];)*) => {$(
        #[test]
        fn $name() {
            #[derive(Deserialize, Validate)]
            struct Value(#[k8s($($tags)*)] $type);
            $(assert_eq!(create::<Value>($good), OK, "{}", $good);)*
            $(assert_eq!(create::<Value>($bad).len(), 1, "{}", $bad);)*
        }
    )*};
}

const MOST: usize = 2;
const HOUR: Duration = Duration::from_hours(1);

judges! {
    lengths_count_characters: String, (min_length = 3, max_length = 3), [r#""ééé""#, r#""😀😀😀""#], [r#""😀😀""#, r#""éééé""#];
    bytes_count_bytes: String, (max_bytes = 3), [r#""abc""#], [r#""ééé""#];
    exclusive_bounds: i8, (exclusive_minimum = -128, exclusive_maximum = 127), ["-127", "126"], ["-128", "127"];
    unsigned_extremes: u64, (minimum = 18_446_744_073_709_551_615), ["18446744073709551615"], ["18446744073709551614"];
    beyond_i128: u128, (maximum = 5), ["5"], ["340282366920938463463374607431768211455"];
    constants: Vec<u8>, (max_items = MOST, each_val(maximum = MOST * 2)), ["[4,4]"], ["[5]", "[1,1,1]"];
    floats_take_integers: f64, (minimum = 0, exclusive_maximum = 1.5), ["0", "1.49"], ["-0.1", "1.5"];
    single_floats_round_the_bound: f32, (maximum = 0.1), ["0.1"], ["0.1000001"];
    multiples: i32, (multiple_of = 5), ["0", "-10"], ["7"];
    float_multiples: f64, (multiple_of = 0.1), ["0.3", "12.7", "0"], ["0.35", "0.3000001"];
    characters: char, (neq = '/'), [r#""a""#], [r#""/""#];
    integer_choices: u16, (enum_values(80, 443)), ["443"], ["81"];
    required_number: u8, (required, minimum = 1), ["1"], ["0"];
    quantities: String, (format = "k8s-quantity", minimum = "100m", maximum = 2), [r#""0.1""#, r#""2000m""#], [r#""99m""#, r#""2001m""#, r#""junk""#, r#""1e999999999""#];
    quantity_multiples: String, (format = "k8s-quantity", multiple_of = "1Mi"), [r#""1Gi""#], [r#""1G""#];
    durations: String, (format = "duration", minimum = "1m", neq = "1h"), [r#""60s""#], [r#""59s""#, r#""60m""#];
    dates: String, (format = "date", minimum = "2024-02-29"), [r#""2024-02-29""#], [r#""2024-02-28""#, r#""2025-02-29""#];
    times: String, (format = "date-time", maximum = "2030-01-01T00:00:00Z"), [r#""2030-01-01T01:00:00+01:00""#], [r#""2030-01-01T00:00:00.1Z""#];
    std_durations: Duration, (minimum = "1s", maximum = HOUR), [r#"{"secs":3600,"nanos":0}"#], [r#"{"secs":0,"nanos":9}"#, r#"{"secs":3600,"nanos":1}"#];
    jiff_times: jiff::Timestamp, (minimum = "2024-01-01T00:00:00Z"), [r#""2024-01-01T00:00:00Z""#], [r#""2023-12-31T23:59:59Z""#];
    jiff_dates: jiff::civil::Date, (minimum = "2024-01-01"), [r#""2024-01-01""#], [r#""2023-12-31""#];
    jiff_durations: jiff::SignedDuration, (maximum = "1h"), [r#""PT1H""#], [r#""PT61M""#];
    chrono_times: chrono::DateTime<chrono::Utc>, (minimum = "2024-01-01T00:00:00Z"), [r#""2024-01-01T00:00:00Z""#], [r#""2023-12-31T23:59:59Z""#];
    chrono_dates: chrono::NaiveDate, (maximum = "2024-01-01"), [r#""2024-01-01""#], [r#""2024-01-02""#];
    urls: url::Url, (pattern = "^https:"), [r#""https://a.example""#], [r#""http://a.example""#];
    uuids: Vec<uuid::Uuid>, (list_type = "set"), ["[]"], [r#"["00000000-0000-0000-0000-00000000000a","00000000-0000-0000-0000-00000000000A"]"#];
    addresses: Vec<std::net::IpAddr>, (list_type = "set"), [r#"["::1","::2"]"#], [r#"["::1","0::1"]"#];
    patterns_are_unanchored: String, (pattern = "b+", not_pattern = "^x"), [r#""abc""#], [r#""ac""#, r#""xb""#];
    classes_are_ascii_as_in_go: String, (pattern = r"^\d[\w-]\S\b"), [r#""1-a""#], [r#""٣-a""#, r#""1éa""#];
    ip_versions: (String, String), (subfield(0, format = "ipv4"), subfield(1, format = "ipv6")), [r#"["1.2.3.4","::1"]"#], [r#"["::1","::1"]"#];
    base64: String, (format = "byte"), [r#""YWI=""#], [r#""YWI""#];
}

#[test]
fn nan_fails_every_bound() {
    #[derive(Validate)]
    struct Ratio(#[k8s(minimum = 0, maximum = 1, multiple_of = 0.5, monotonic)] f64);
    let errors = Ratio(f64::NAN).validate_update(&Ratio(0.0)).unwrap_err();
    assert_eq!(brief(&errors), [": minimum", ": maximum", ": multipleOf", ": monotonic"]);
    assert!(Ratio(0.5).validate_update(&Ratio(f64::NAN)).is_ok());
}

#[test]
fn a_newtypes_format_types_the_fields_that_hold_it() {
    #[derive(Deserialize, Validate)]
    #[k8s(format = "k8s-quantity")]
    struct Size(String);
    #[derive(Deserialize, Validate)]
    struct Disk(#[k8s(monotonic, minimum = "1Mi")] Size);
    assert_eq!(update::<Disk>(r#""1Gi""#, r#""1024Mi""#), OK);
    assert_eq!(update::<Disk>(r#""1Gi""#, r#""1G""#), [": monotonic"]);
    assert_eq!(create::<Disk>(r#""1M""#), [": minimum"]);
}

#[test]
fn limits_that_meet_leave_one_value() {
    #[derive(Deserialize, Validate)]
    struct Exact(
        #[k8s(format = "k8s-quantity", minimum = "1Gi", maximum = "1024Mi")] String,
        #[k8s(format = "duration", minimum = "1h", maximum = "60m")] String,
    );
    assert_eq!(create::<Exact>(r#"["1Gi","3600s"]"#), OK);
}

#[test]
fn max_bytes_counts_what_base64_stands_for() {
    #[derive(Validate)]
    struct Key(#[k8s(format = "byte", max_bytes = 4)] &'static str);
    let verdicts = ["", "YWJj", "YWJjZA==", "YWJjZGU="].map(|it| Key(it).validate().is_ok());
    assert_eq!(verdicts, [true, true, true, false]);
}
