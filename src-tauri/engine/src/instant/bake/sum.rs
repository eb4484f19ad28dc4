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
    /// `None` where the terms hold anything but numbers, words, the four operations, brackets, and the
    /// least or the greatest of some numbers.
    pub fn of(terms: &[Term]) -> Option<Self> {
        let is_among = |signs: [char; 2]| move |term: &Term| signs.iter().any(|sign| term.is_sign(*sign));
        let operator = terms.iter().rposition(is_among(['+', '-']));
        if let Some(at) = operator.or_else(|| terms.iter().rposition(is_among(['*', '/']))) {
            let (left, right) = (Self::of(&terms[..at])?, Self::of(&terms[at + 1..])?);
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
                Some(Self(vec![(1.0, Unit::Word(word.clone()))]))
            }
            Form::Function(name, inside) if name.is_empty() || name == "calc" => Self::of(inside),
            Form::Function(name, inside) if name == "min" || name == "max" => {
                let choices = inside.split(|term| term.is_sign(',')).map(|terms| Self::of(terms)?.number());
                let choices = choices.collect::<Option<Vec<f64>>>()?.into_iter();
                let chosen = choices.reduce(if name == "min" { f64::min } else { f64::max })?;
                Some(Self(vec![(chosen, Unit::Suffix(String::new()))]))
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

    /// The number that it comes to once each word has a value.
    pub fn given(&self, value_of: impl Fn(&str) -> Option<f64>) -> Option<f64> {
        let parts = self.0.iter().map(|(amount, unit)| match unit {
            Unit::Word(word) => Some(amount * value_of(word)?),
            Unit::Suffix(suffix) => suffix.is_empty().then_some(*amount),
        });
        parts.sum()
    }

    fn number(&self) -> Option<f64> {
        self.given(|_| None)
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
