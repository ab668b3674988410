//! What a number field needs to know about each number type.

use std::fmt::Display;

use super::arithmetic::{Amount, evaluate};

/// A number that a [`super::NumberField`] edits without loss: any primitive integer or float.
pub trait Scalar: Copy + PartialOrd + Display + Send + Sync + 'static {
    /// Whether it has no fraction.
    const WHOLE: bool;

    /// The nearest double.
    fn to_f64(self) -> f64;

    /// The nearest value of this type.
    fn from_f64(value: f64) -> Self;

    /// `self + amount`, stopping at the ends of the type.
    fn offset(self, amount: f64) -> Self;

    /// The value of a number or of arithmetic, stopping at the ends of the type.
    fn evaluate(text: &str) -> Option<Self>;
}

macro_rules! whole {
    ($($type:ty),*) => {$(
        impl Scalar for $type {
            const WHOLE: bool = true;

            fn to_f64(self) -> f64 {
                self as f64
            }

            fn from_f64(value: f64) -> Self {
                value.round() as Self
            }

            fn offset(self, amount: f64) -> Self {
                let sum = format!("{self}+{:.0}", amount.round());
                Self::evaluate(&sum).unwrap_or(self)
            }

            fn evaluate(text: &str) -> Option<Self> {
                Some(match evaluate(text)? {
                    Amount::Real(real) => Self::from_f64(real),
                    Amount::Whole { negative: false, size } => Self::try_from(size).unwrap_or(Self::MAX),
                    Amount::Whole { negative: true, size } => 0_i128
                        .checked_sub_unsigned(size)
                        .and_then(|value| Self::try_from(value).ok())
                        .unwrap_or(Self::MIN),
                })
            }
        }
    )*};
}

whole!(
    i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize
);

macro_rules! real {
    ($($type:ty),*) => {$(
        impl Scalar for $type {
            const WHOLE: bool = false;

            fn to_f64(self) -> f64 {
                self.into()
            }

            fn from_f64(value: f64) -> Self {
                value as Self
            }

            fn offset(self, amount: f64) -> Self {
                Self::from_f64(self.to_f64() + amount).clamp(Self::MIN, Self::MAX)
            }

            fn evaluate(text: &str) -> Option<Self> {
                // A plain number is read directly, so that it is rounded only once.
                let plain = text.trim().replace(',', ".").parse::<Self>().ok();
                let wants_infinity = text.to_lowercase().contains("inf");
                if let Some(plain) = plain.filter(|n| n.is_finite() || wants_infinity) {
                    return Some(plain);
                }
                let value = match evaluate(text)? {
                    Amount::Whole { negative: true, size } => 0.0 - size as Self,
                    Amount::Whole { size, .. } => size as Self,
                    // The last digits are the noise of binary fractions: 0.1 + 0.2 is meant as 0.3.
                    Amount::Real(real) => format!("{real:.14e}").parse().ok()?,
                };
                Some(value.clamp(Self::MIN, Self::MAX))
            }
        }
    )*};
}

real!(f32, f64);
