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
            #[inline]
            fn is_valid(&self) -> bool {
                let fits = |text: &String| text.len() >= 2 && (2..=63).contains(&length(text));
                $(self.$text.as_ref().is_none_or(fits) &&)*
                $((0..=1000).contains(&self.$number) &&)*
                $(self.$nested.each().iter().all(|it| it.is_valid()) &&)*
                true
            }

            fn filled(self) -> Self {
                Self { $($text: Some(stringify!($text).repeat(2)),)* ..self }
            }
        }
    };
}

/// The number of characters, or a number that is on the same side of both limits.
fn length(text: &str) -> usize {
    if (8..=63).contains(&text.len()) { text.len() } else { text.chars().count() }
}

trait Each<T> {
    fn each(&self) -> &[T];
}

impl Each<Probe> for Probe {
    fn each(&self) -> &[Probe] {
        std::slice::from_ref(self)
    }
}

impl<T> Each<T> for Vec<T> {
    fn each(&self) -> &[T] {
        self
    }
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

fn check(pod: &Pod) -> bool {
    pod.is_valid()
}

crate::race!(create, [4, 1000], pod, valid = true, check);
