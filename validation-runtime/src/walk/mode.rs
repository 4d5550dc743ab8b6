//! The three walks that one set of rules is compiled to.

/// A `bool` that is known from types.
pub trait Flag {
    const IS_ON: bool;

    /// Runs `work` if the flag is on. Otherwise the compiler never looks at what `work` calls,
    /// which a plain `if` does not spare it.
    fn then<T>(work: impl FnOnce() -> T) -> Option<T>;
}

pub struct Yes;
pub struct No;

impl Flag for Yes {
    const IS_ON: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn then<T>(work: impl FnOnce() -> T) -> Option<T> {
        Some(work())
    }
}

impl Flag for No {
    const IS_ON: bool = false;

    fn then<T>(_: impl FnOnce() -> T) -> Option<T> {
        None
    }
}

/// `Some` of the expression if the flag is on.
macro_rules! when {
    ($flag:ty, $work:expr) => {
        if <$flag as $crate::walk::Flag>::IS_ON {
            <$flag as $crate::walk::Flag>::then(
                #[cfg_attr(not(debug_assertions), inline(always))]
                || $work,
            )
        } else {
            None
        }
    };
}

pub(crate) use when;

pub trait Mode {
    /// Whether there is a stored value. Without one, no equality or pairing is compiled.
    type Update: Flag;

    const UPDATE: bool = <Self::Update>::IS_ON;
    /// Whether it keeps paths and writes errors.
    const EXPLAINS: bool = true;
    /// Whether it runs only after a failure, so that small code matters more than fast code.
    const IS_RARE: bool = Self::EXPLAINS && !Self::UPDATE;
}

/// A create that only asks whether there is anything to report. Most objects need no other walk.
#[cfg_attr(debug_assertions, allow(dead_code))]
pub struct Quick;
pub struct Create;
pub struct Update;

impl Mode for Quick {
    type Update = No;

    const EXPLAINS: bool = false;
}

impl Mode for Create {
    type Update = No;
}

impl Mode for Update {
    type Update = Yes;
}
