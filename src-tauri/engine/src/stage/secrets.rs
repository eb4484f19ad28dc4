//! Keeps the values in a project's env files out of what an agent may come to read.

/// A shorter value, such as a port or `true`, is no secret and would be found everywhere.
const SHORTEST: usize = 8;

/// Longest first, since one may begin with another.
#[derive(Default)]
pub struct Secrets(Vec<String>);

impl Secrets {
    /// Tools disagree on comments and quotes, so every reading of a line counts. A line with no name may be part of
    /// a value that has several.
    pub fn in_env_files(texts: impl Iterator<Item = String>) -> Self {
        let mut values = Vec::new();
        for text in texts {
            for line in text.lines().filter(|line| !line.trim_start().starts_with('#')) {
                let named =
                    line.split_once('=').filter(|(_, value)| !value.trim_matches(['=', '"']).is_empty());
                let value = named.map_or(line, |(_, value)| value);
                let readings = [value, value.split(" #").next().unwrap_or(value)];
                values.extend(readings.map(|it| it.trim().trim_matches(['"', '\'']).to_owned()));
            }
        }
        values.retain(|value| value.len() >= SHORTEST);
        values.sort_by_key(|value| std::cmp::Reverse(value.len()));
        Self(values)
    }

    pub fn mask(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, value| {
            // A quotation that was cut short ends in the middle of a value.
            let ends = (SHORTEST..value.len()).rev().filter(|&end| value.is_char_boundary(end));
            let cut = ends.filter(|_| text.contains('…')).map(|end| format!("{}…", &value[..end]));
            cut.fold(text.replace(value, "•••"), |text, start| text.replace(&start, "•••"))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_masked_however_they_are_written() {
        let env = "URL=https://a.test\r\nHOOK=https://a.test/hush\nPW=\"abc #hushhush\"\nPORT=3000 # web\n\
                   KEY=\"-----BEGIN\nhushAAAAAA\nhushBBBB==\n\"";
        let secrets = Secrets::in_env_files([env.to_owned()].into_iter());
        let masked = secrets.mask("https://a.test/hush, abc #hushhush, hushAAAAAA, hushBBBB== on 3000");
        assert_eq!(masked, "•••, •••, •••, ••• on 3000");
        assert_eq!(secrets.mask("was “https://a.test/hu…”"), "was “•••”");
    }
}
