//! An error's detail. Formatting is a large part of an error's cost, and a caller that wants only
//! the verdict or the paths never reads it, so the common details are written on first use.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

#[derive(Clone)]
pub enum Detail {
    Ready(Cow<'static, str>),
    Later {
        words: Words,
        numbers: Numbers,
        write: fn(Words, Numbers) -> String,
        text: OnceLock<Box<str>>,
    },
}

type Words = [&'static str; 2];
type Numbers = [i64; 2];

impl Detail {
    #[inline]
    pub(crate) fn later(
        words: Words,
        numbers: Numbers,
        write: fn(Words, Numbers) -> String,
    ) -> Self {
        Self::Later { words, numbers, write, text: OnceLock::new() }
    }

    pub fn as_str(&self) -> &str {
        match self {
            Self::Ready(text) => text,
            Self::Later { words, numbers, write, text } => {
                text.get_or_init(|| write(*words, *numbers).into())
            }
        }
    }
}

impl From<&'static str> for Detail {
    #[inline]
    fn from(text: &'static str) -> Self {
        Self::Ready(text.into())
    }
}

impl From<fmt::Arguments<'_>> for Detail {
    fn from(words: fmt::Arguments) -> Self {
        if let Some(fixed) = words.as_str() {
            return fixed.into();
        }
        // Room for most details from the start saves growing the string, which cannot fail.
        let mut text = String::with_capacity(96);
        _ = text.write_fmt(words);
        Self::Ready(text.into())
    }
}

impl fmt::Debug for Detail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl PartialEq for Detail {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Detail {}

impl Hash for Detail {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}
