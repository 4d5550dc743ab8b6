//! Regular expressions as the API server reads them.

use std::convert::Infallible;

pub use regex::Regex;
use regex_syntax::ast::{self, AssertionKind, Ast, ClassPerl, ClassPerlKind, ClassSetItem, Span};

/// Compiles a pattern, or says what is wrong with it. It limits `\d`, `\s`, `\w` and `\b` to ASCII. Go's are, and Rust's match all of Unicode.
pub fn compile(pattern: &str) -> Result<Regex, String> {
    let invalid =
        |cause: &dyn std::fmt::Display| format!("this is not a valid regular expression: {cause}");
    let parsed = ast::parse::Parser::new().parse(pattern).map_err(|error| invalid(error.kind()))?;
    let Ok(replacements) = ast::visit(&parsed, Replacements::default());
    let mut ascii = pattern.to_owned();
    for (span, replacement) in replacements.iter().rev() {
        ascii.replace_range(span.start.offset..span.end.offset, replacement);
    }
    Regex::new(&ascii).map_err(|error| invalid(&error))
}

#[derive(Default)]
struct Replacements(Vec<(Span, String)>);

impl Replacements {
    fn class(&mut self, class: &ClassPerl) {
        let members = match class.kind {
            ClassPerlKind::Digit => "0-9",
            ClassPerlKind::Space => r"\t\n\f\r\x20",
            ClassPerlKind::Word => "0-9A-Za-z_",
        };
        self.0.push((class.span, format!("[{}{members}]", if class.negated { "^" } else { "" })));
    }
}

impl ast::Visitor for Replacements {
    type Output = Vec<(Span, String)>;
    type Err = Infallible;

    fn finish(self) -> Result<Self::Output, Infallible> {
        Ok(self.0)
    }

    fn visit_pre(&mut self, ast: &Ast) -> Result<(), Infallible> {
        match ast {
            Ast::ClassPerl(class) => self.class(class),
            Ast::Assertion(at) if at.kind == AssertionKind::WordBoundary => {
                self.0.push((at.span, r"(?-u:\b)".into()))
            }
            Ast::Assertion(at) if at.kind == AssertionKind::NotWordBoundary => {
                self.0.push((at.span, r"(?-u:\B)".into()))
            }
            _ => {}
        }
        Ok(())
    }

    fn visit_class_set_item_pre(&mut self, item: &ClassSetItem) -> Result<(), Infallible> {
        if let ClassSetItem::Perl(class) = item {
            self.class(class);
        }
        Ok(())
    }
}
