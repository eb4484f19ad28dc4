//! Lets Fettle's window frame a page that forbids framing. For everyone else the page's rule stands.

use axum::http::header::{CONTENT_SECURITY_POLICY, X_FRAME_OPTIONS};
use axum::http::{HeaderMap, HeaderValue};

/// The window's origin, on each system.
const WINDOW: &str = "tauri: http://tauri.localhost";
const DIRECTIVE: &str = "frame-ancestors";

pub fn admit_window(headers: &mut HeaderMap) {
    let given = headers.get_all(CONTENT_SECURITY_POLICY).iter().map(HeaderValue::as_bytes);
    let given: Vec<_> = given.map(|policies| String::from_utf8_lossy(policies).into_owned()).collect();
    let mut policies: Vec<_> = given.iter().map(|policies| widen(policies)).collect();
    // The older header cannot name an exception. Browsers pass over it where a policy has the directive.
    if let Some(options) = headers.remove(X_FRAME_OPTIONS)
        && policies == given
    {
        let own = if options.as_bytes().eq_ignore_ascii_case(b"deny") { "" } else { "'self' " };
        policies.push(format!("{DIRECTIVE} {own}{WINDOW}"));
    }
    headers.remove(CONTENT_SECURITY_POLICY);
    for policy in policies.into_iter().flat_map(HeaderValue::try_from) {
        headers.append(CONTENT_SECURITY_POLICY, policy);
    }
}

/// One header may hold several policies, with commas between them.
fn widen(policies: &str) -> String {
    let widen_directive = |text: &str| {
        let directive = text.trim_end_matches([';', ',']);
        let words = directive.split_whitespace().filter(|word| !word.eq_ignore_ascii_case("'none'"));
        match words.collect::<Vec<_>>() {
            words if words.first().is_some_and(|name| name.eq_ignore_ascii_case(DIRECTIVE)) => {
                format!("{} {WINDOW}{}", words.join(" "), &text[directive.len()..])
            }
            _ => text.to_owned(),
        }
    };
    policies.split_inclusive([';', ',']).map(widen_directive).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_window_is_added_to_those_who_may_frame() {
        let cases: [(_, &[&str], &[&str]); 5] = [
            (None, &[], &[]),
            (Some("DENY"), &[], &["frame-ancestors WINDOW"]),
            (Some("sameorigin"), &["img-src 'none'"], &["img-src 'none'", "frame-ancestors 'self' WINDOW"]),
            (
                Some("DENY"),
                &["img-src 'none'; Frame-Ancestors 'none'; base-uri 'self'"],
                &["img-src 'none';Frame-Ancestors WINDOW; base-uri 'self'"],
            ),
            (
                None,
                &["frame-ancestors a.test, frame-ancestors 'self'"],
                &["frame-ancestors a.test WINDOW,frame-ancestors 'self' WINDOW"],
            ),
        ];
        for (options, policies, wanted) in cases {
            let options = options.map(|options| (X_FRAME_OPTIONS, options));
            let given = policies.iter().map(|policy| (CONTENT_SECURITY_POLICY, *policy)).chain(options);
            let mut headers = given.map(|(name, value)| (name, HeaderValue::from_static(value))).collect();
            admit_window(&mut headers);
            let left = headers.values().map(|value| value.to_str().unwrap().replace(WINDOW, "WINDOW"));
            assert_eq!(left.collect::<Vec<_>>(), wanted);
        }
    }
}
