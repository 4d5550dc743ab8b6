//! Suggestions for misspelt names.

/// The known name that `written` is most likely a misspelling of.
pub fn closest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |name: &str| name.to_lowercase().replace(['_', '-'], "");
    let written = plain(written);
    let scored = known
        .into_iter()
        .map(|name| (strsim::normalized_damerau_levenshtein(&written, &plain(name)), name));
    scored
        .filter(|(score, _)| *score >= 0.6)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

/// "unknown WHAT `written`", and either the likely name or all of them.
pub fn unknown(what: &str, written: &str, known: &[&str]) -> String {
    let advice = match closest(written, known.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None if known.is_empty() => "there is none to name here".to_owned(),
        None => format!("write one of `{}`", known.join("`, `")),
    };
    format!("unknown {what} `{written}`: {advice}")
}
