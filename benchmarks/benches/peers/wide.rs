//! Lengths and ranges again, on types that are used in several places, so that the optimiser
//! cannot fold everything into one loop.

use validator::Validate as _;

macro_rules! limited {
    ($name:ident { $($text:ident)*; $($number:ident)*; $($nested:ident: $type:ty),* }) => {
        #[derive(Clone, Default, garde::Validate, validation_runtime::Validate, validator::Validate)]
        struct $name {
            $(
                #[k8s(optional, min_length = 2, max_length = 63)]
                #[garde(length(chars, min = 2, max = 63))]
                #[validate(length(min = 2, max = 63))]
                $text: Option<String>,
            )*
            $(
                #[k8s(minimum = 0, maximum = 1000)]
                #[garde(range(min = 0, max = 1000))]
                #[validate(range(min = 0, max = 1000))]
                $number: i32,
            )*
            $(
                #[garde(dive)]
                #[validate(nested)]
                $nested: $type,
            )*
        }

        impl $name {
            fn filled(self) -> Self {
                Self { $($text: Some(stringify!($text).repeat(2)),)* ..self }
            }
        }
    };
}

limited!(Probe { path scheme; delay period timeout; });
limited!(Port { name; number; });
limited!(Container { name image user; cpu memory; liveness: Probe, readiness: Probe, ports: Vec<Port> });
limited!(Pod { name; grace; containers: Vec<Container>, sidecars: Vec<Container>, ports: Vec<Port> });

fn pod(containers: usize) -> Pod {
    let (probe, ports) = (Probe::default().filled(), vec![Port::default().filled(); 3]);
    let container = Container {
        liveness: probe.clone(),
        readiness: probe,
        ports: ports.clone(),
        ..Container::default()
    }
    .filled();
    let half = vec![container; containers / 2];
    Pod { containers: half.clone(), sidecars: half, ports, ..Pod::default() }.filled()
}

crate::race!(create, [4, 1000], pod, valid = true);
