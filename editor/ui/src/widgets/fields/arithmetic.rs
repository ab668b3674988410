//! Works out what was typed in a number field, such as `2*16` or `(1,5 + 2) / 4`.

use std::{iter::Peekable, str::Chars};

const MAX_NESTING: usize = 64;

/// A result. Whole numbers stay exact over the range of both `i128` and `u128`.
#[derive(Clone, Copy, Debug)]
pub(super) enum Amount {
    Whole { negative: bool, size: u128 },
    Real(f64),
}

impl Amount {
    fn real(self) -> f64 {
        match self {
            Self::Whole {
                negative: true,
                size,
            } if size > 0 => -(size as f64),
            Self::Whole { size, .. } => size as f64,
            Self::Real(real) => real,
        }
    }

    fn negated(self) -> Self {
        match self {
            Self::Whole { negative, size } => Self::Whole {
                negative: !negative,
                size,
            },
            Self::Real(real) => Self::Real(-real),
        }
    }

    fn exactly(self, operator: char, other: Self) -> Option<Self> {
        let (
            Self::Whole {
                negative: a_sign,
                size: a,
            },
            Self::Whole {
                negative: b_sign,
                size: b,
            },
        ) = (self, other)
        else {
            return None;
        };
        let (negative, size) = match operator {
            '+' if a_sign == b_sign => (a_sign, a.checked_add(b)?),
            '+' => (if a >= b { a_sign } else { b_sign }, a.abs_diff(b)),
            '*' => (a_sign != b_sign, a.checked_mul(b)?),
            '/' if a.checked_rem(b)? == 0 => (a_sign != b_sign, a / b),
            '%' => (a_sign, a.checked_rem(b)?),
            '^' if !b_sign => (a_sign && b % 2 == 1, a.checked_pow(b.try_into().ok()?)?),
            _ => return None,
        };
        Some(Self::Whole { negative, size })
    }

    fn apply(self, operator: char, other: Self) -> Self {
        let (a, b) = (self.real(), other.real());
        self.exactly(operator, other)
            .unwrap_or(Self::Real(match operator {
                '+' => a + b,
                '*' => a * b,
                '/' => a / b,
                '%' => a % b,
                _ => a.powf(b),
            }))
    }
}

/// The value of `text`, or `None` if it is not arithmetic or has no finite result.
pub(super) fn evaluate(text: &str) -> Option<Amount> {
    let mut reader = Reader {
        rest: text.chars().peekable(),
        depth: 0,
    };
    let amount = reader.sum()?;
    (reader.peek().is_none() && amount.real().is_finite()).then_some(amount)
}

struct Reader<'a> {
    rest: Peekable<Chars<'a>>,
    depth: usize,
}

impl Reader<'_> {
    fn peek(&mut self) -> Option<char> {
        while self.rest.next_if(|c| c.is_whitespace()).is_some() {}
        self.rest.peek().copied()
    }

    fn take(&mut self, one_of: &str) -> Option<char> {
        self.peek()?;
        self.rest.next_if(|c| one_of.contains(*c))
    }

    fn sum(&mut self) -> Option<Amount> {
        let mut total = self.product()?;
        while let Some(sign) = self.take("+-−") {
            let term = self.product()?;
            total = total.apply('+', if sign == '+' { term } else { term.negated() });
        }
        Some(total)
    }

    fn product(&mut self) -> Option<Amount> {
        let mut total = self.signed()?;
        while let Some(operator) = self.take("*/%") {
            total = total.apply(operator, self.signed()?);
        }
        Some(total)
    }

    fn signed(&mut self) -> Option<Amount> {
        if self.depth == MAX_NESTING {
            return None;
        }
        self.depth += 1;
        let amount = match self.take("+-−") {
            Some('+') => self.signed(),
            Some(_) => self.signed().map(Amount::negated),
            None => self.power(),
        };
        self.depth -= 1;
        amount
    }

    fn power(&mut self) -> Option<Amount> {
        let base = self.atom()?;
        Some(match self.take("^") {
            Some(operator) => base.apply(operator, self.signed()?),
            None => base,
        })
    }

    fn atom(&mut self) -> Option<Amount> {
        if self.take("(").is_some() {
            let inner = self.sum()?;
            return self.take(")").map(|_| inner);
        }
        let mut word = String::new();
        loop {
            let exponent = word.ends_with('e') && !word.starts_with("0x");
            let belongs = |c: &char| {
                c.is_ascii_alphanumeric() || ".,_".contains(*c) || (exponent && "+-".contains(*c))
            };
            match self.rest.next_if(belongs) {
                Some(',') => word.push('.'),
                Some('_') => {}
                Some(c) => word.push(c.to_ascii_lowercase()),
                None => return literal(&word),
            }
        }
    }
}

fn literal(word: &str) -> Option<Amount> {
    let whole = match word.strip_prefix("0x") {
        Some(digits) => u128::from_str_radix(digits, 16),
        None => word.parse(),
    };
    match (whole, word) {
        (Ok(size), _) => Some(Amount::Whole {
            negative: false,
            size,
        }),
        (_, "pi") => Some(Amount::Real(std::f64::consts::PI)),
        (_, "tau") => Some(Amount::Real(std::f64::consts::TAU)),
        _ => word.parse().ok().map(Amount::Real),
    }
}
