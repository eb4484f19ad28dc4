//! Whether a declaration holds for the whole page, and if so, under which theme or breakpoint.

use crate::knobs::cascade::{self, Declared};

/// A class or an attribute with one of these words in it switches a theme.
const SWITCHES: [&str; 4] = ["theme", "mode", "scheme", "palette"];
const LOOKS: [&str; 4] = ["dark", "light", "night", "day"];

pub(super) struct Scope {
    /// For people: `dark`, `from 768px`. `None` for the base value.
    pub label: Option<String>,
    /// Its conditions and selector without their spaces and quotes. Empty for the base value.
    pub rule: String,
}

impl Scope {
    /// `None` for a component's own property, and for one that no screen shows.
    pub fn of(declared: Declared) -> Option<Self> {
        let (mut labels, mut rule) = (Vec::new(), String::new());
        for condition in cascade::conditions(declared).filter(|it| !cascade::always_holds(it)) {
            labels.push(condition_label(&condition.to_ascii_lowercase())?);
            rule += condition;
        }
        if cascade::root_weight(declared.1).is_none() {
            let (outer, inner) = declared.1.selectors.split_first()?;
            let selector = match inner {
                [] => outer.clone(),
                [inner] if inner.contains('&') => inner.replace('&', outer.split(',').next()?),
                _ => return None,
            };
            let theme = selector.split(',').find_map(|selector| theme_label(selector.trim()))?;
            // `:root:not(.light)` inside a dark-mode query adds nothing to the query's own name.
            if labels.is_empty() || !theme.starts_with("not ") {
                labels.insert(0, theme.replace("not dark", "light").replace("not light", "dark"));
            }
            rule += &selector;
        }
        Some(Self { label: Some(labels.join(", ")).filter(|_| !labels.is_empty()), rule: bare(&rule) })
    }

    pub fn name(&self) -> &str {
        self.label.as_deref().unwrap_or("default")
    }

    /// How well a person's words fit it; higher is better. `None` where they do not.
    pub fn likeness(&self, wanted: &str) -> Option<u8> {
        let wanted = bare(wanted).to_lowercase();
        let [name, rule] = [self.name(), &self.rule].map(|text| bare(text).to_lowercase());
        let is_base = self.label.is_none() && ["base", "light", "root", ":root"].contains(&wanted.as_str());
        let fits =
            [rule.contains(&wanted), is_base, name.contains(&wanted), name == wanted || rule == wanted];
        (0..).zip(fits).filter(|(_, fits)| *fits && !wanted.is_empty()).map(|(rank, _)| rank).max()
    }
}

fn bare(text: &str) -> String {
    text.replace([' ', '"', '\''], "")
}

fn condition_label(condition: &str) -> Option<String> {
    let (name, query) = condition.split_once(' ')?;
    match name {
        "@variant" => return Some(query.to_owned()),
        "@supports" => return Some("where supported".to_owned()),
        "@media" if !query.starts_with("print") && query != "not all" => {}
        _ => return None,
    }
    let features = query.split('(').skip(1).filter_map(|feature| feature.split(')').next());
    let labels: Vec<String> =
        features.filter(|it| !it.trim().is_empty()).map(|it| feature_label(&bare(it))).collect();
    let label = if labels.is_empty() { query.to_owned() } else { labels.join(", ") };
    Some(if query.starts_with("not ") { format!("not {label}") } else { label })
}

fn feature_label(feature: &str) -> String {
    const WORDINGS: [(&str, &str); 8] = [
        ("prefers-color-scheme:", "system "),
        ("min-width:", "from "),
        ("width>=", "from "),
        ("width>", "over "),
        ("max-width:", "up to "),
        ("width<=", "up to "),
        ("width<", "under "),
        ("orientation:", ""),
    ];
    let worded =
        WORDINGS.iter().find_map(|(start, words)| Some(format!("{words}{}", feature.strip_prefix(start)?)));
    worded.unwrap_or_else(|| feature.trim_start_matches("prefers-").replace([':', '-'], " "))
}

/// The theme that a selector such as `html.dark` or `[data-theme="sepia"]` switches on.
fn theme_label(selector: &str) -> Option<String> {
    let lower = selector.to_ascii_lowercase().replace(":where(", "").replace(":is(", "");
    let mut rest = lower.as_str();
    for root in ["html", ":root", ":host", " body", "body"] {
        rest = rest.strip_prefix(root).unwrap_or(rest);
    }
    // `:root .card` is on the card.
    let is_on_root =
        rest.len() < lower.len() && (rest.is_empty() || rest.starts_with(['.', '#', '[', ':', ')']));
    let rest = rest.trim_start();
    let rest = rest.strip_suffix(" body").unwrap_or(rest).replace(['"', '\''], "");
    let is_one_element = !rest.contains([' ', '>', '+', '~']) && !rest.contains("::");
    let is_switch = |part: &str| {
        let words: Vec<&str> =
            part.split(|letter: char| !letter.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
        words.iter().any(|word| SWITCHES.contains(word))
            || words.iter().all(|word| LOOKS.contains(word) || ["is", "data", "not"].contains(word))
    };
    let parts: Vec<&str> = rest.split(['.', '[', ':']).collect();
    let is_theme = parts[0].trim_matches(['(', ')']).is_empty() && parts.iter().all(|part| is_switch(part));
    if !is_one_element || !(is_on_root || is_theme) {
        return None;
    }
    let named = parts.iter().rev().find(|part| part.contains(char::is_alphanumeric));
    let Some(name) = named.map(|part| part.trim_matches([']', ')', '('])) else {
        return Some(selector.to_owned());
    };
    let name = match name.split_once('=') {
        Some((attribute, "true")) => attribute,
        Some((_, value)) => value,
        None => name,
    };
    let is_telling = |word: &&str| !SWITCHES.contains(word) && !["data", "is"].contains(word);
    let words: Vec<&str> = name.split(['-', '_']).filter(is_telling).collect();
    let name = if words.is_empty() { "themed".to_owned() } else { words.join(" ") };
    Some(if rest.contains(":not(") { format!("not {name}") } else { name })
}
