//! From a custom property's name to words that a person reads.

const SHORT_FORMS: [(&str, &str); 7] = [
    ("bg", "background"),
    ("fg", "foreground"),
    ("clr", "color"),
    ("ff", "font"),
    ("fs", "font size"),
    ("fw", "font weight"),
    ("lh", "line height"),
];

/// Fewer tokens than this may share a first word by chance.
const LEAST_IN_A_NAMESPACE: usize = 8;

/// `--card-bg` and `--cardBg` both give "Card background".
pub(super) fn label(property: &str, namespace: Option<&str>) -> String {
    let words = words(property);
    let is_namespaced = words.len() > 1 && words.first().map(String::as_str) == namespace;
    let mut label = String::new();
    for word in words.iter().skip(usize::from(is_namespaced)) {
        // `--space-2-5` is two and a half.
        let is_fraction = label.ends_with(char::is_numeric) && word.chars().all(char::is_numeric);
        label.push(if is_fraction { '.' } else { ' ' });
        label += SHORT_FORMS.iter().find(|(short, _)| short == word).map_or(word, |(_, long)| long);
    }
    let mut letters = label.chars().skip(1);
    letters.next().map_or_else(|| property.to_owned(), |first| first.to_uppercase().chain(letters).collect())
}

/// The first word that most of a page's tokens share, such as a framework's `bs`. It tells them apart no more.
pub(super) fn namespace<'a>(properties: impl Iterator<Item = &'a str>) -> Option<String> {
    let mut firsts: Vec<String> =
        properties.filter_map(|property| words(property).into_iter().next()).collect();
    firsts.sort();
    let middle = firsts.get(firsts.len() / 2)?;
    let sharers = firsts.iter().filter(|first| *first == middle).count();
    (sharers >= LEAST_IN_A_NAMESPACE && sharers * 5 >= firsts.len() * 4).then(|| middle.clone())
}

/// A name's words in lower case, whether hyphens or capitals part them.
pub(super) fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push('-');
        }
        spaced.push(letter);
    }
    spaced.split(['-', '_']).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}
