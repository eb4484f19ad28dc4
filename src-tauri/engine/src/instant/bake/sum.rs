//! The arithmetic of `calc()`, on amounts of units that cannot be converted into each other.

use crate::instant::terms::{Form, Term, decimal};

/// Such as `2rem + 3vw`.
#[derive(Clone)]
pub struct Sum(Vec<(f64, Unit)>);

#[derive(Clone, PartialEq)]
enum Unit {
    /// Empty for a plain number.
    Suffix(String),
    /// A relative colour's channel, such as `h`.
    Word(String),
}

impl Sum {
    /// `None` where the terms hold anything but numbers, words, the four operations, brackets, and `min()`,
    /// `max()` or `round()` of plain numbers. `known` gives the values of some words.
    pub fn of(terms: &[Term], known: &[(&str, f32)]) -> Option<Self> {
        let is_among = |signs: [char; 2]| move |term: &Term| signs.iter().any(|sign| term.is_sign(*sign));
        let operator = terms.iter().rposition(is_among(['+', '-']));
        if let Some(at) = operator.or_else(|| terms.iter().rposition(is_among(['*', '/']))) {
            let (left, right) = (Self::of(&terms[..at], known)?, Self::of(&terms[at + 1..], known)?);
            return match terms[at].form {
                Form::Sign('+') => Some(left.plus(right)),
                Form::Sign('-') => Some(left.plus(right.times(-1.0))),
                Form::Sign('/') => right.number().filter(|it| *it != 0.0).map(|it| left.times(1.0 / it)),
                _ => match right.number() {
                    Some(factor) => Some(left.times(factor)),
                    None => Some(right.times(left.number()?)),
                },
            };
        }
        let [only] = terms else { return None };
        match &only.form {
            Form::Number(number, unit) => Some(Self(vec![(*number, Unit::Suffix(unit.clone()))])),
            // Longer words, such as `pi`, mean nothing outside `calc()`.
            Form::Word(word) if word.len() == 1 && word != "e" => {
                let value = known.iter().find(|(name, _)| name == word).map(|it| Self::plain(it.1.into()));
                value.or_else(|| Some(Self(vec![(1.0, Unit::Word(word.clone()))])))
            }
            Form::Function(name, inside) if name.is_empty() || name == "calc" => Self::of(inside, known),
            Form::Function(name, inside) => {
                let arguments = inside.split(|term| term.is_sign(','));
                let numbers: Vec<f64> =
                    arguments.map(|it| Self::of(it, known)?.number()).collect::<Option<_>>()?;
                let result = match (name.as_str(), &numbers[..]) {
                    ("min", _) => numbers.into_iter().reduce(f64::min),
                    ("max", _) => numbers.into_iter().reduce(f64::max),
                    ("round", [number]) => Some((number + 0.5).floor()),
                    ("round", [number, step]) if *step > 0.0 => Some((number / step + 0.5).floor() * step),
                    _ => None,
                };
                result.map(Self::plain)
            }
            _ => None,
        }
    }

    /// The amount, where the sum can be written without `calc()`.
    pub fn single(&self) -> Option<f64> {
        match self.0[..] {
            [(amount, Unit::Suffix(_))] | [(amount @ 1.0, Unit::Word(_))] => Some(amount),
            _ => None,
        }
    }

    /// The amount, where it has no unit.
    pub fn number(&self) -> Option<f64> {
        self.0.iter().map(|(amount, unit)| (*unit == Unit::Suffix(String::new())).then_some(*amount)).sum()
    }

    fn plain(number: f64) -> Self {
        Self(vec![(number, Unit::Suffix(String::new()))])
    }

    fn times(self, factor: f64) -> Self {
        Self(self.0.into_iter().map(|(amount, unit)| (amount * factor, unit)).collect())
    }

    fn plus(mut self, other: Self) -> Self {
        for (amount, unit) in other.0 {
            match self.0.iter_mut().find(|(_, own)| *own == unit) {
                Some((own, _)) => *own += amount,
                None => self.0.push((amount, unit)),
            }
        }
        if self.0.iter().any(|(amount, _)| *amount != 0.0) {
            self.0.retain(|(amount, _)| *amount != 0.0);
        }
        self
    }
}

impl std::fmt::Display for Sum {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (index, (amount, unit)) in self.0.iter().enumerate() {
            if index > 0 {
                f.write_str(if *amount < 0.0 { " - " } else { " + " })?;
            }
            let amount = decimal(if index > 0 { amount.abs() } else { *amount }, 8);
            match unit {
                Unit::Suffix(suffix) => write!(f, "{amount}{suffix}")?,
                Unit::Word(word) if amount == "1" => f.write_str(word)?,
                Unit::Word(word) => write!(f, "{word} * {amount}")?,
            }
        }
        Ok(())
    }
}
